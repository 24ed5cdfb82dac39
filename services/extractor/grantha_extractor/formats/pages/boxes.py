"""Headers that are set in a box or at tab stops, as one row for each statement."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from grantha_extractor.formats.pages.page import Cell, Row
from grantha_extractor.headers.fields import stated_in

_HEADER_ROWS = 6
_NAMES = {"raga", "tala", "mela", "composer"}


def unboxed(rows: list[Row]) -> list[Row]:
    header = rows[:_HEADER_ROWS]
    for at, (upper, lower) in enumerate(pairwise(header)):
        if upper.cells and _is_box(upper, lower):
            return [*rows[:at], *_as_rows(_stacked(upper.cells, lower.cells), lower), *rows[at + 2 :]]
    parted = [_as_rows(_statements(row.cells), row) if _may_run_on(row) else [row] for row in header]
    return [row for rows in parted for row in rows] + rows[_HEADER_ROWS:]


def _is_box(upper: Row, lower: Row) -> bool:
    """Whether cells run down both rows, as `ārōhaṇam` over its scale, or `miśra jāti` over `ēka tāḷam`."""
    if len(upper.cells) < 2 or len(lower.cells) < 2 or lower.baseline - upper.baseline > 2 * lower.size:
        return False
    if any(map(_is_label, lower.cells[:-1])):
        return False  # each row has its own label, with the value at a tab stop
    own = {cell.text for cell in (*upper.cells, *lower.cells)}
    return any(stated_in(text).values for text in _stacked(upper.cells, lower.cells) if text not in own)


def _is_statement(cell: Cell) -> bool:
    return any(stated_in(cell.text).values.values())


def _is_label(cell: Cell) -> bool:
    return " " not in (word := cell.text.rstrip(" :")) and bool(stated_in(f"{word}: s r g m").values)


def _stacked(upper: tuple[Cell, ...], lower: tuple[Cell, ...]) -> Iterator[str]:
    left = list(lower)
    for cell in upper:
        under = [each for each in left if each.left < cell.right and cell.left < each.right]
        under = [each for each in under if not _is_statement(each)]
        if under and not _is_statement(cell):
            left = [each for each in left if each not in under]
            yield " ".join([_labelling(cell), *(each.text for each in under)])
        else:
            yield cell.text
    yield from _statements(left)


def _may_run_on(row: Row) -> bool:
    """Whether a later cell has no label, so that it could be mistaken for the rest of the name before it."""
    return any(":" not in cell.text for cell in row.cells[1:])


def _statements(cells: Iterable[Cell]) -> Iterator[str]:
    """The text of each field in the cells. A name ends with its cell, but may follow its label's cell."""
    text = ""
    for cell in cells:
        values = stated_in(text).values
        is_whole = any(values.get(field) for field in _NAMES) and all(values.values())
        is_whole = is_whole or bool(text and not values and not stated_in(cell.text).lead)
        if is_whole and not cell.text.startswith(("(", "[", "{")):
            yield text
            text = ""
        text = f"{text} {cell.text.removeprefix(':')}" if text else _labelling(cell)
    yield from [text] if text else []


def _labelling(cell: Cell) -> str:
    return cell.text.rstrip(" :") + ":" if _is_label(cell) else cell.text


def _as_rows(texts: Iterable[str], like: Row) -> list[Row]:
    return [like._replace(text=text, cells=()) for text in texts]
