"""Writes down what the readers found as an extraction record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from grantha_carnatic.music.forms import form_shown, form_suggested
from grantha_carnatic.text.language import language_of
from grantha_contracts.record import (
    ExtractionRecord,
    LyricVariant,
    Raga,
    ReadingWarning,
    Section,
    SectionText,
)
from grantha_contracts.rules import Source
from grantha_extractor.doubts.confidence import with_warnings
from grantha_extractor.doubts.doubts import about_text, doubt
from grantha_extractor.doubts.oddities import about_record
from grantha_extractor.doubts.of_model import MODEL, is_by_model, left_out
from grantha_extractor.doubts.omissions import Omissions
from grantha_extractor.doubts.settling import about_marks, unsettled
from grantha_extractor.sections.alignment import Aligned
from grantha_extractor.sections.apparatus import placed
from grantha_extractor.sections.stanzas import Stanza
from grantha_extractor.text.cleaning import UNDECODED, clean
from grantha_extractor.text.lines import Footnote, Header, Line, Passage
from grantha_extractor.text.ragamalika import garland


@dataclass(frozen=True)
class Origin:
    """What all the records of one document share."""

    url: str
    source: Source
    checksum: str
    read_at: datetime


def record_of(passage: Passage, aligned: Aligned, origin: Origin) -> ExtractionRecord:
    """The record of a passage whose header is complete and whose lyric is `aligned`."""
    header, structure = passage.header, aligned.structure
    lyric = "\n".join([stanza.text for stanza in structure])
    language = header.language or language_of(lyric)
    marked = [line for line in passage.with_surroundings if line.marks]
    reader = MODEL if is_by_model(marked) else passage.reader
    source = origin.source
    sung = [(stanza.kind, stanza.text) for stanza in structure]
    likely = None if header.form else form_suggested(header.title or "", sung)
    footnotes = [Footnote(clean(note.text), note.line, _name(note.lemma)) for note in passage.footnotes]
    record = ExtractionRecord(
        title=_name(header.title),
        alternate_title=_name(header.alternate_title),
        composer=_name(header.composer) or source.composer,
        musical_form=header.form or likely or form_shown([kind for kind, _ in sung]),
        ragas=tuple(_ragas(header, structure)),
        tala=_name(header.tala),
        kalai=header.pace.kalai,
        nadai=header.pace.nadai,
        sections=tuple(_section(order, stanza) for order, stanza in enumerate(structure, 1)),
        lyric_variants=tuple(
            LyricVariant(language=language, script=script, sections=_texts(stanzas))
            for script, stanzas in aligned.scripts.items()
            if stanzas
        ),
        variant_readings=tuple(placed(footnotes, aligned)),
        meanings=tuple(passage.meanings),
        deity=_name(header.deity),
        temple=_name(header.temple),
        temple_location=_name(header.temple_location),
        school=_name(header.school),
        inferred=passage.inferred
        | ({"language": "lyric"} if language and not header.language else {})
        | ({"musicalForm": "lyric"} if likely else {})
        | ({"composer": "source"} if source.composer and not _name(header.composer) else {}),
        source_url=origin.url,
        source_name=source.name,
        source_tier=source.tier,
        extraction_method=reader.method,
        extraction_timestamp=origin.read_at,
        page_range=_page_range(passage.lines[0], passage.lines[-1]),
        citation=_name(passage.citation),
        checksum=origin.checksum,
        reader=reader.name,
        reader_version=reader.version,
        confidence=reader.confidence,
        confidence_level=reader.level,
    )
    found = (*passage.warnings, *aligned.warnings, *_doubts(structure, lyric), *checked(record, passage))
    found = (*unsettled(found, marked), *about_marks(marked, aligned)) if marked else found
    found = (*found, *left_out(marked)) if reader is MODEL else found
    return with_warnings(record, [_pointed(_storable(warning), passage.lines) for warning in found])


def checked(record: ExtractionRecord, passage: Passage) -> list[ReadingWarning]:
    """What is found by holding a record against its lines, unless a person has typed them."""
    if record.extraction_method == "MANUAL":
        return []
    return [*Omissions(record, passage).warnings(), *about_record(record, passage.lines)]


def _section(order: int, stanza: Stanza) -> Section:
    label = stanza.heading.label if stanza.heading else None
    return Section(type=stanza.kind, order=order, label=label or None)


def _doubts(structure: list[Stanza], lyric: str) -> Iterator[ReadingWarning]:
    only = structure[0]
    if len(structure) == 1 and not only.heading:
        gapped = [line for line in only.lines[1:] if line.after_gap]
        if 0 < len(gapped) < len(only.lines) - 1:  # a gap after every line parts nothing
            yield doubt("no-headings", gapped[0])
    if "\ufffd" in lyric:
        yield UNDECODED
    yield from about_text(structure, lyric)


def _pointed(warning: ReadingWarning, lines: Sequence[Line]) -> ReadingWarning:
    quoted = (warning.text or "").partition("\n")[0]
    at = next((at for at, line in enumerate(lines) if quoted in line.text), None) if quoted else None
    return warning if at is None else warning.but(line=at + 1, page=lines[at].page)


def _name(text: str | None) -> str | None:
    return clean(text or "") or None


def _storable(warning: ReadingWarning) -> ReadingWarning:
    text = warning.text and "\n".join(map(clean, warning.text.split("\n")))
    return warning if text == warning.text else warning.but(text=text)


def _texts(stanzas: dict[int, Stanza]) -> tuple[SectionText, ...]:
    return tuple(
        SectionText(section_order=order, text=stanza.text, madhyamakala_line=stanza.madhyamakala)
        for order, stanza in stanzas.items()
    )


def _ragas(header: Header, structure: list[Stanza]) -> list[Raga]:
    stated = [raga if raga.name.isprintable() else raga.but(name=clean(raga.name)) for raga in header.ragas]
    return garland(stated, [raga.but(section=at) for at, s in enumerate(structure, 1) for raga in s.ragas])


def _page_range(first: Line, last: Line) -> str | None:
    if not first.page:
        return None
    return f"{first.page}-{last.page}" if last.page and last.page > first.page else str(first.page)
