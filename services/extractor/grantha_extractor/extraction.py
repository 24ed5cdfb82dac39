"""Reads a document in this process. No model is asked."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.text.legibility import likely_font
from grantha_contracts.marks import Mark
from grantha_contracts.record import ExtractionRecord
from grantha_contracts.rules import Rules
from grantha_extractor.doubts.confidence import with_warnings
from grantha_extractor.doubts.doubts import doubt
from grantha_extractor.doubts.oddities import about_book
from grantha_extractor.draft import Draft, draft_of
from grantha_extractor.formats.document import Document, NoComposition, refuse_past
from grantha_extractor.marks.markable import MarkableDraft
from grantha_extractor.roles.weights import FONT_CODE
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.songs.assembly import Assembled, assemble
from grantha_extractor.songs.records import Origin
from grantha_extractor.text.lines import Passage
from grantha_extractor.text.swaras import closes_a_cycle

NO_COMPOSITION = "no composition was found: no lines of it are like the verse of a song"


class Extraction(NamedTuple):
    records: list[ExtractionRecord]
    lost_marks: list[Mark]


def read(
    document: Document,
    rules: Rules,
    settings: ExtractorSettings,
    draft: Draft | None = None,
    suggested: Sequence[Mark] = (),
) -> Extraction:
    """`suggested` are a model's marks."""
    draft = draft or draft_of(document, rules, settings)
    passages, lost = MarkableDraft(draft).passages(document.marking, suggested)
    origin = Origin(document.url, draft.source, hashlib.sha256(document.data).hexdigest(), datetime.now(UTC))
    reading = Extraction([], lost)
    songs = [song_in(passage, origin) for passage in passages]
    notated = []
    for passage, song in zip(passages, with_doubts_of_book(passages, songs), strict=True):
        if not song:
            continue
        record = song.record
        refuse_past(settings, "max_composition_characters", _longest_text(record), "characters in one lyric")
        has_swaras = passage.has_swara_rows or any(closes_a_cycle(line.text) for line in passage.lines)
        if has_swaras and passage.reader.method not in ("OCR", "MANUAL"):
            notated.append(len(reading.records))
        reading.records.append(record)
    if not reading.records and (coded := list(filter(is_in_font_code, passages))):
        font = likely_font(" ".join(line.text for line in coded[0].lines if line.shows(FONT_CODE)))
        raise NoComposition(
            f"its lyric is not text but the code of a legacy font (it looks like {font}). Convert it to "
            "Unicode, or print it to PDF with that font installed, which is then read by OCR"
        )
    if not reading.records and draft.passages and (refusal := draft.passages[0].refusal):
        raise NoComposition(refusal)
    for at in notated:
        if _has_its_own_pages(at, reading.records):
            from grantha_extractor.notation.reader import with_notation  # it brings PyMuPDF

            reading.records[at] = with_notation(reading.records[at], document)
    return reading


def is_in_font_code(passage: Passage) -> bool:
    coded = sum(line.shows(FONT_CODE) and not line.marks for line in passage.lines)
    return coded > max(1, sum(line.role == "lyric" for line in passage.lines))


def song_in(passage: Passage, origin: Origin) -> Assembled | None:
    return None if is_in_font_code(passage) else assemble(passage, origin)


def with_doubts_of_book(
    passages: Sequence[Passage], songs: Sequence[Assembled | None]
) -> list[Assembled | None]:
    """`songs` has the song of each passage. One that gains no warning is returned as it is."""
    found = {at: song for at, song in enumerate(songs) if song}
    places = list(found)
    for at, passage in enumerate(passages if found else ()):
        is_barren = passage.is_composition and at not in found and not is_in_font_code(passage)
        if is_barren and not any(line.marks for line in passage.lines):
            beside = max((each for each in places if each < at), default=places[0])
            record = with_warnings(found[beside].record, [doubt("no-lyric", *passage.lines)])
            found[beside] = found[beside]._replace(record=record)
    doubts = about_book([it.record for it in found.values()], [passages[at] for at in places])
    for nth, warning in doubts.items():
        song = found[places[nth]]
        found[places[nth]] = song._replace(record=with_warnings(song.record, [warning]))
    return [found.get(at) for at in range(len(songs))]


def _longest_text(record: ExtractionRecord) -> int:
    return max((sum(len(part.text) for part in each.sections) for each in record.lyric_variants), default=0)


def _has_its_own_pages(at: int, records: list[ExtractionRecord]) -> bool:
    """Notation is read from whole pages, so it is left unread where two songs share a page."""
    own = Pages.parse(records[at].page_range)
    neighbours = [*records[max(0, at - 1) : at], *records[at + 1 : at + 2]]
    return not any(
        each.first_page in own or records[at].first_page in Pages.parse(each.page_range)
        for each in neighbours
    )
