"""Makes passages of an entry, which is the stretch of a book from one title or ornament to the next."""

from dataclasses import dataclass, field
from statistics import fmean

from grantha_carnatic.music.labels import heading_of, short_heading_of
from grantha_contracts.record import ReadingWarning
from grantha_extractor.doubts.doubts import NOTATION_SKIPPED
from grantha_extractor.formats.pages.boxes import unboxed
from grantha_extractor.formats.pages.page import Row
from grantha_extractor.formats.pages.swara_tables import without_tables
from grantha_extractor.formats.pages.titles import SERIAL, Title, names_in
from grantha_extractor.formats.pages.wraps import unwrapped
from grantha_extractor.songs import segmenting
from grantha_extractor.text.lines import Footnote, Line, Passage, Reader
from grantha_extractor.text.swaras import closes_a_cycle

TEXT_LAYER = Reader("pdf", "1", "PDF_TEXT", 0.97, "HIGH")
_OCR = Reader("ocr", "1", "OCR", 0.8, "MEDIUM")
_FROM_TABLES = 0.9
"""The confidence in a lyric made of the syllables under swaras, which don't show where words end."""
_DEGRADED = 0.45
"""Tesseract's mean confidence, below which a scan is degraded."""


@dataclass(slots=True)
class BookEntry:
    title: Title | None = None
    """None where the layout shows none: in front matter, or in a document of plain type."""
    rows: list[Row] = field(default_factory=list)
    footnotes: list[tuple[Row, Footnote]] = field(default_factory=list)
    afterword: list[Row] = field(default_factory=list)
    """What follows its closing ornament on the same page, and is no composition."""

    def passages(self) -> list[Passage]:
        rows = self._from_title(self.title) if self.title else unboxed(unwrapped(self._from_first_header()))
        if not rows:
            return []
        reader = reader_of(rows)
        has_swara_rows = any(closes_a_cycle(row.text) for row in rows)
        rows, had_copy, is_rebuilt = without_tables(rows)
        if is_rebuilt:
            reader = reader._replace(confidence=min(reader.confidence, _FROM_TABLES))
        lines = lines_of(rows)
        found = segmenting.passages(lines, reader) if self._may_hold_several() else [Passage(reader, lines)]
        if not self.title:  # front matter has verses of its own
            found = [each for each in found if all(warning.code != "no-labels" for warning in each.warnings)]
        if not found:
            return []
        for passage in found:
            passage.has_swara_rows = has_swara_rows and reader.method != "OCR"
            passage.is_notated = bool(self.title) and (had_copy or is_rebuilt)
            passage.warnings = [NOTATION_SKIPPED] if had_copy else passage.warnings
        if self.footnotes:
            share_out(self.footnotes, found)
        if self.afterword:
            text = "\n".join(row.text for row in self.afterword)
            afterword = ReadingWarning(
                code="afterword", message="Lines after the closing ornament", text=text
            )
            found[-1].warnings = [*found[-1].warnings, afterword]
        return found

    def _from_title(self, title: Title) -> list[Row]:
        first, *rest = self.rows[title.is_repeated :]
        if serial := not title.is_repeated and SERIAL.match(first.text):
            first = first._replace(text=first.text[serial.end() :], cells=())
        return unboxed(unwrapped([first, *rest]))

    def _from_first_header(self) -> list[Row]:
        """The rows from the first page with a raga, a tala or a pallavi, which leaves out front matter."""
        at = next((at for at, row in enumerate(self.rows) if names_in(row) or _opens(row)), None)
        if at is None:
            return []
        page = self.rows[at].page
        return [row for row in self.rows if row.page >= page]

    def _may_hold_several(self) -> bool:
        """Whether the entry may hold several songs with plain titles, for the general reader to part."""
        if self.title and self.title.is_repeated:
            return False
        ragas = sum("raga" in names_in(row) for row in self.rows)
        return ragas > 1 or not (ragas or self.title)


def reader_of(rows: list[Row]) -> Reader:
    confidences = [row.ocr_confidence for row in rows if row.ocr_confidence is not None]
    if not confidences:
        return TEXT_LAYER
    mean = fmean(confidences)
    return _OCR._replace(confidence=min(mean, _OCR.confidence), level="LOW" if mean < _DEGRADED else "MEDIUM")


def lines_of(rows: list[Row]) -> list[Line]:
    steps = [row.baseline - above.baseline for above, row in zip(rows[:1] + rows, rows, strict=False)]
    close = sorted([step / row.size for step, row in zip(steps, rows, strict=True) if step > 0])
    gap = 1.5 * close[len(close) // 4] if close else 0
    return [
        Line(row.text, row.page, row.size, row.bold, step > gap * row.size or step < 0)
        for step, row in zip(steps, rows, strict=True)
    ]


def _opens(row: Row) -> bool:
    heading = heading_of(row.text, misread=row.misread) or short_heading_of(row.text)
    return bool(heading and heading.kind == "PALLAVI" and heading.style != "run-on")


def share_out(footnotes: list[tuple[Row, Footnote]], passages: list[Passage]) -> None:
    holders = {(line.page, line.text): passage for passage in passages for line in passage.lines}
    for row, note in footnotes:
        on_page = (passage for passage in reversed(passages) if (passage.lines[0].page or 0) <= row.page)
        passage = holders.get((row.page, row.text)) or next(on_page, passages[0])
        passage.footnotes = [*passage.footnotes, note]
