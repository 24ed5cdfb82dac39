"""Makes passages of an entry, which is the stretch of a book from one title or ornament to the next."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from grantha_carnatic.music.labels import heading_of, short_heading_of
from grantha_carnatic.text.scripts import script_of
from grantha_extractor.doubts.doubts import NOTATION_SKIPPED
from grantha_extractor.formats.pages.boxes import unboxed
from grantha_extractor.formats.pages.page import Row
from grantha_extractor.formats.pages.swara_tables import is_swara_row, without_tables
from grantha_extractor.formats.pages.titles import SERIAL, Title, names_in, style_of
from grantha_extractor.formats.pages.wraps import unwrapped
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles.signs import signs_in
from grantha_extractor.roles.weights import RECURS, VERSE
from grantha_extractor.songs import segmenting
from grantha_extractor.text.cleaning import clean_lines
from grantha_extractor.text.lines import Footnote, Line, Passage, Reader, Weighing
from grantha_extractor.text.swaras import closes_a_cycle

TEXT_LAYER = Reader("pdf", "3", "PDF_TEXT", 0.97, "HIGH")
_OCR = Reader("ocr", "3", "OCR", 0.8, "MEDIUM")
_FURNITURE = Weighing("furniture", frozenset({RECURS}))
_NOTATION = _FURNITURE._replace(role="swaras")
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
    is_listing: bool = False
    furniture: list[Row] = field(default_factory=list)

    def passages(self) -> list[Passage]:
        """At least one. Rows that are no song, such as a preface, make a passage that is no composition."""
        start = 0 if self.title else self._first_header_page()
        front, rest = self.rows[:start], self.rows[start:]
        found = (
            self._songs(self._from_title(self.title) if self.title else unboxed(unwrapped(rest)))
            if rest
            else []
        )
        found = [Passage(reader_of(front), lines_of(front), is_composition=False)] * bool(front) + found
        heading = self.rows[: bool(self.title and self.title.is_repeated)]
        keep_around(found, [*heading, *self.furniture])
        return found

    def _songs(self, rows: list[Row]) -> list[Passage]:
        reader = reader_of(rows)
        has_swara_rows = any(closes_a_cycle(row.text) for row in rows)
        rows, had_copy, is_rebuilt, tables = without_tables(rows)
        if is_rebuilt:
            reader = reader._replace(confidence=min(reader.confidence, _FROM_TABLES))
        is_notated = bool(self.title) and (had_copy or is_rebuilt)
        lines = lines_of(rows)
        found = (
            [Passage(reader, lines)]
            if self._is_one_song(rows, is_notated)
            else segmenting.passages(lines, reader)
        )
        for passage in found:
            if not self.title and any(warning.code == "no-labels" for warning in passage.warnings):
                passage.is_composition = False  # front matter has verses of its own
            passage.has_swara_rows = has_swara_rows and reader.method != "OCR"
            passage.is_notated = is_notated
            passage.warnings = [*passage.warnings, *[NOTATION_SKIPPED] * had_copy]
        if self.footnotes and found[0].lines:
            share_out(self.footnotes, found)
        keep_around(found, tables, _NOTATION)
        return found

    def _from_title(self, title: Title) -> list[Row]:
        first, *rest = self.rows[title.is_repeated :]
        if title.is_repeated:
            return unboxed(unwrapped([first, *rest]))
        if title.is_usual and rest and _is_wrapped(first, rest[0]):
            first = first._replace(text=f"{first.text} {rest.pop(0).text}", cells=())
        rows = unboxed(unwrapped([*_title_and_fields(first), *rest]))
        rows[1:3] = [plain for row in rows[1:3] for plain in _with_labels(row)]
        return _with_fields_first(rows) if title.is_usual else rows

    def _first_header_page(self) -> int:
        """The first row of the first page with a raga, a tala or a pallavi. Front matter comes before it."""
        pages = (row.page for row in self.rows if not self.is_listing and (names_in(row) or _opens(row)))
        page = next(pages, self.rows[-1].page + 1)
        return sum(row.page < page for row in self.rows)

    def _is_one_song(self, rows: list[Row], is_notated: bool) -> bool:
        """If not, the general reader must tell: it may be several songs, or exercises, or prose."""
        if self.title and self.title.is_repeated:
            return True
        ragas = sum("raga" in names_in(row) for row in rows)
        if ragas > 1 or not (ragas or self.title):
            return False
        if is_notated or any(map(_opens, rows)):
            return True
        swaras = sum(is_swara_row(row.text) for row in rows)
        verse = sum(not is_swara_row(row.text) and VERSE in signs_in(row.text) for row in rows[1:])
        return any(map(names_in, rows)) and verse >= swaras / 4


def _is_wrapped(title: Row, below: Row) -> bool:
    is_alike = (below.size, below.bold, script_of(below.text)) == (
        title.size,
        title.bold,
        script_of(title.text),
    )
    return is_alike and len(title.text) > 40 and below.right < title.right and bool(style_of(below))


def _title_and_fields(row: Row) -> list[Row]:
    """`1. title (ādi tāḷam)` becomes the two rows `title` and `tala: ādi`."""
    text = (
        " — ".join(cell.text for cell in row.cells[row.cells[0].text.isdigit() :]) if row.cells else row.text
    )
    text = text[serial.end() :] if (serial := SERIAL.match(text)) else text
    lead, values, _ = told_in(text.replace(" (", " — ").removesuffix(")") if " (" in text else text)
    if not (lead and values.keys() & {"raga", "tala"}):
        return [row._replace(text=text.replace(" — ", " ") if row.cells else text, cells=())]
    return [row._replace(text=lead.split(" - ")[0], cells=()), *_stating(values, row)]


def _with_labels(row: Row) -> list[Row]:
    """`tōḍi rāgam` and `tōḍi — ādi` are given their labels."""
    told = [told_in(text) for text in [cell.text for cell in row.cells] or [row.text]]
    values = {name: value for each in told for name, value in each.values.items()}
    is_header = values.keys() & {"raga", "tala"} and not any(each.lead for each in told)
    return _stating(values, row) if is_header and any(it.sureness != "labelled" for it in told) else [row]


def _stating(values: dict[str, str], like: Row) -> list[Row]:
    return [like._replace(text=f"{name}: {value}", cells=(), bold=False) for name, value in values.items()]


def _with_fields_first(rows: list[Row]) -> list[Row]:
    """Moves a header that stands below the verse up to the title, and drops its copies on later pages."""
    naming = [row for row in rows[1:] if names_in(row)]
    header = [
        row
        for row in naming
        if row.page == naming[0].page and row.baseline < naming[0].baseline + 4 * row.size
    ]
    texts = {row.text for row in header}
    return [rows[0], *header, *(row for row in rows[1:] if row.text not in texts)]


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


def keep_around(passages: list[Passage], rows: Sequence[Row], verdict: Weighing = _FURNITURE) -> None:
    """Puts rows that were left out of the reading beside the passage of their page, for checks and marks."""
    starts = [passage.lines[0].page or 0 if passage.lines else 0 for passage in passages]
    for line in clean_lines([Line(row.text, row.page, row.size, row.bold, verdict=verdict) for row in rows])[
        0
    ]:
        if at := bisect_right(starts, line.page or 0):
            passages[at - 1].after = [*passages[at - 1].after, line]
        else:
            passages[0].before = [*passages[0].before, line]


def share_out(footnotes: list[tuple[Row, Footnote]], passages: list[Passage]) -> None:
    holders = {(line.page, line.text): passage for passage in passages for line in passage.lines}
    for row, note in footnotes:
        on_page = (passage for passage in reversed(passages) if (passage.lines[0].page or 0) <= row.page)
        passage = holders.get((row.page, row.text)) or next(on_page, passages[0])
        passage.footnotes = [*passage.footnotes, note]
