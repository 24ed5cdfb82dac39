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
from grantha_extractor.songs.assembly import assemble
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
    notated, coded, barren, firsts = [], [], [], []
    for passage in passages:
        if is_in_font_code(passage):
            coded.append(passage)
            continue
        if not (song := assemble(passage, origin)):
            if passage.is_composition and not any(line.marks for line in passage.lines):
                barren.append((max(0, len(reading.records) - 1), doubt("no-lyric", *passage.lines)))
            continue
        record = song.record
        refuse_past(settings, "max_composition_characters", _longest_text(record), "characters in one lyric")
        has_swaras = passage.has_swara_rows or any(closes_a_cycle(line.text) for line in passage.lines)
        if has_swaras and passage.reader.method not in ("OCR", "MANUAL"):
            notated.append(len(reading.records))
        reading.records.append(record)
        firsts.append(passage.lines[0])
    if coded and not reading.records:
        font = likely_font(" ".join(line.text for line in coded[0].lines if line.shows(FONT_CODE)))
        raise NoComposition(
            f"its lyric is not text but the code of a legacy font (it looks like {font}). Convert it to "
            "Unicode, or print it to PDF with that font installed, which is then read by OCR"
        )
    if not reading.records and draft.passages and (refusal := draft.passages[0].refusal):
        raise NoComposition(refusal)
    for at, warning in barren if reading.records else ():
        reading.records[at] = reading.records[at].but(warnings=(*reading.records[at].warnings, warning))
    for at, warning in about_book(reading.records, firsts).items():
        reading.records[at] = with_warnings(reading.records[at], [warning])
    for at in notated:
        if _has_its_own_pages(at, reading.records):
            from grantha_extractor.notation.reader import with_notation  # it brings PyMuPDF

            reading.records[at] = with_notation(reading.records[at], document)
    return reading


def _longest_text(record: ExtractionRecord) -> int:
    return max((sum(len(part.text) for part in each.sections) for each in record.lyric_variants), default=0)


def is_in_font_code(passage: Passage) -> bool:
    coded = sum(line.shows(FONT_CODE) and not line.marks for line in passage.lines)
    return coded > max(1, sum(line.role == "lyric" for line in passage.lines))


def _has_its_own_pages(at: int, records: list[ExtractionRecord]) -> bool:
    """Notation is read from whole pages, so it is left unread where two songs share a page."""
    own = Pages.parse(records[at].page_range)
    neighbours = [*records[max(0, at - 1) : at], *records[at + 1 : at + 2]]
    return not any(
        each.first_page in own or records[at].first_page in Pages.parse(each.page_range)
        for each in neighbours
    )
