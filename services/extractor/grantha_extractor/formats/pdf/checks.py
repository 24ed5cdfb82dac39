"""Whether a page's text layer is what the page shows."""

from collections.abc import Callable, Sequence
from statistics import fmean

from rapidfuzz import fuzz

from grantha_carnatic.text.legibility import is_font_code, malformed_words
from grantha_carnatic.text.scripts import script_of
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.pages.house_style import HouseStyle
from grantha_extractor.formats.pages.page import PrintedPage, Row

_MOST_MALFORMED = 0.06
"""The share of a page's words that may be malformed before its text layer is distrusted."""
_SAMPLE_ROWS = 8
_AGREEMENT = 82
_LEAST_OCR = 0.5


def can_be_trusted(sample: Sequence[PrintedPage | None], style: HouseStyle) -> bool:
    """Whether a typeset book's text layer needs no check. An anthology's Indic glyphs have their names."""
    pages = [page for page in sample if page]
    return not any(map(is_illegible, pages)) and (style.repeats_titles or not any(map(is_indic, pages)))


def is_indic(page: PrintedPage) -> bool:
    return sum(map(_is_indic, page.rows)) > len(page.rows) / 4


def is_illegible(page: PrintedPage) -> bool:
    """Whether the page has many syllables that no script has, or is in a legacy font's code."""
    if _malformed(page) > max(2, _MOST_MALFORMED * sum(len(row.text.split()) for row in page.rows)):
        return True
    coded = sum(is_font_code(row.text) for row in page.rows if script_of(row.text) == "latin")
    return coded > max(1, len(page.rows) / 6)


def sample_of(pages: Sequence[PrintedPage]) -> list[Row]:
    rows = [
        row
        for page in pages
        for row in page.rows
        if _is_indic(row) and len(row.text) > 20 and "|" not in row.text
    ]
    return rows[:: max(1, len(rows) // _SAMPLE_ROWS)][:_SAMPLE_ROWS]


def disagree(rows: Sequence[Row], seen: Sequence[str]) -> bool:
    pairs = [
        (row.text.replace(" ", ""), text.replace(" ", ""))
        for row, text in zip(rows, seen, strict=True)
        if text
    ]
    return len(pairs) > 1 and fmean(fuzz.ratio(*pair) for pair in pairs) < _AGREEMENT


def better_of(layer: PrintedPage | None, scan: Callable[[int], PrintedPage], number: int) -> PrintedPage:
    """A poor layer is kept if OCR is worse or is not installed. Its faults are then the record's warnings."""
    try:
        scanned = scan(number)
    except Unreadable:
        if layer:
            return layer
        raise
    sureness = fmean([row.ocr_confidence or 0 for row in scanned.rows] or [0])
    is_worse = layer and 0 < _malformed(layer) <= _malformed(scanned)
    return layer if layer and (sureness < _LEAST_OCR or is_worse) else scanned


def _malformed(page: PrintedPage) -> int:
    return sum(len(malformed_words(row.text)) for row in page.rows if script_of(row.text))


def _is_indic(row: Row) -> bool:
    return script_of(row.text) not in (None, "latin")
