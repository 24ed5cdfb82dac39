"""Parts a page's body from its page number, running heads and footnotes."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from grantha_carnatic.music.labels import heading_of
from grantha_extractor.formats.pages.page import PrintedPage, Row
from grantha_extractor.headers.fields import stated_in
from grantha_extractor.roles.signs import serial_in

_FOLIO = re.compile(r"\W*(?:page\s*)?(?:\d{1,5}|[ivx]{1,6})(?:\s*(?:of|/)\s*\d+)?[^\w.)]*", re.IGNORECASE)
_NOTICE = re.compile(r"https?://|www\.|©|copyright", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_NOTE_SIGN = re.compile(r"(\d{1,3}|[*∗†‡§¶∥‖]+)[.)]?\s*(?=\D)")
_ENTRY = re.compile(r"(?:\. ?\. ?\.|[^\W\d_]\S{0,2},?\s)\s*\d{1,4}(?:[,–-] ?\d{1,4})*$")
_ENDS = (0, 1, slice(1, None)), (-1, -2, slice(-1))
"""For the head and the foot: the outermost row, the one next to it, and the rows without the outermost."""
_MARGIN = 0.12
"""The share of the page's height, at the top and at the foot, in which a running head may stand."""


class PageBody(NamedTuple):
    rows: list[Row]
    footnotes: dict[str, str]
    """Each footnote's text by its sign, such as `1` or `†`."""
    others: list[Row]
    """The page's other rows: its number, its running heads and its footnotes."""


def body_of(page: PrintedPage, neighbours: Callable[[], Iterable[PrintedPage]]) -> PageBody:
    """`neighbours` gives the pages nearby, and is called only if a row might be a running head."""
    rows = page.rows
    kept_ends = set()
    for outer, inner, rest in _ENDS * 2:
        if not rows or (outer in kept_ends and len(rows) > 1):
            continue
        if _is_furniture(rows[outer], rows[inner] if len(rows) > 1 else None, page, neighbours):
            rows = rows[rest]
        else:
            kept_ends.add(outer)
    rows, footnotes = _without_footnotes(rows)
    kept = set(map(id, rows))
    return PageBody(rows, footnotes, [row for row in page.rows if id(row) not in kept])


def is_listing(rows: list[Row]) -> bool:
    """Whether the rows are a table of contents or an index, in which most rows end in a page number."""
    numbered = [row for row in rows if row.text[-1].isdigit()]
    if len(numbered) <= max(2, half := len(rows) // 2):
        return False
    entries = (row for row in numbered if _ENTRY.search(row.text[-80:]) and not heading_of(row.text))
    return any(islice(entries, half, None))


def _is_furniture(
    row: Row, inner: Row | None, page: PrintedPage, neighbours: Callable[[], Iterable[PrintedPage]]
) -> bool:
    is_at_head = row.baseline < _MARGIN * page.height
    if not (is_at_head or row.baseline > (1 - _MARGIN) * page.height):
        is_centred = abs(row.left + row.right - page.width) < 0.1 * page.width
        return is_centred and row is page.rows[-1] and row.text.isdigit()
    is_apart = not inner or abs(row.baseline - inner.baseline) > 1.5 * row.size
    if _FOLIO.fullmatch(row.text):
        return is_apart or row.left > page.width / 3
    if not (is_apart or _NOTICE.search(row.text)) or row.marks or (inner and row.size > 1.1 * inner.size):
        return False
    if (
        row.size > median_low([each.size for each in page.rows])
        or heading_of(row.text)
        or serial_in(row.text)
        or (row.bold and row.text[0].isdigit())
    ):
        return False
    level = [
        other
        for near in neighbours()
        for other in near.rows[:2] + near.rows[-2:]
        if abs(other.baseline - row.baseline) < row.size / 2
    ]
    if inner and row.size < inner.size and any(_folios(other) & _folios(row) for other in level):
        return True
    if is_at_head and inner and (stated_in(inner.text).values or _words(inner) == _words(row)):
        return False  # a title, which the next composition may share
    return any(_words(other) == _words(row) for other in level) or (
        len(row.cells) > 1 and row.cells[-1].text.isdigit() and not stated_in(row.text).values
    )


def _folios(row: Row) -> set[int]:
    """How far each number in the row is from its page's. For a page number, that is the same on each page."""
    return {int(number[:6]) - row.page for number in _DIGITS.findall(row.text)}


def _words(row: Row) -> str:
    return _DIGITS.sub("", row.text).strip()


def _without_footnotes(rows: list[Row]) -> tuple[list[Row], dict[str, str]]:
    """Splits off the footnotes: the last rows in smaller type, from the first that opens with a sign."""
    if not (marked := [row for row in rows if row.marks]):
        return rows, {}
    called = {mark.sign: row.size for row in marked for mark in row.marks if mark.lemma}
    usual = max(called.values(), default=0) or median_low([row.size for row in rows])
    small = len(rows)
    while small and rows[small - 1].size < 0.95 * usual:
        small -= 1
    notes: dict[str, str] = {}
    sign = None
    kept = rows[:small]
    for row in rows[small:]:
        text = row.text
        if row.marks and not row.marks[0].lemma:
            sign = row.marks[0].sign
        elif (found := _NOTE_SIGN.match(text)) and (found[1] in called or not found[1].isdigit()):
            sign, text = found[1], text[found.end() :]
        if sign:
            notes[sign] = f"{notes.get(sign, '')} {text}".strip()
        else:
            kept.append(row)
    return kept, notes
