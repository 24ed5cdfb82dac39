"""Tables whose rows are to be read across: notation, lists, and fields under their labels."""

from typing import Any

from parsel import Selector

from grantha_extractor.headers.fields import field_labelled
from grantha_extractor.sections.outline import aside_named

_SHORT = 45


def join_short_cells(page: Selector) -> None:
    """A row of many short cells becomes one line. Any other cell stays a block of its own."""
    for table in page.root.iter("table"):
        labels: list[str] = []
        for row in table.xpath("tr | */tr"):
            texts = [cell.xpath("normalize-space()") for cell in row]
            if len(texts) > 1 and all(map(aside_named, texts)):  # `Lyrics | Meaning` heads columns, not lines
                row.clear(keep_tail=True)
                break
            if sum(map(_is_label, texts)) > max(1, len(texts) / 2):
                labels = texts
                row.clear(keep_tail=True)
            elif len(labels) == len(texts):
                for label, cell in zip(labels, row, strict=True):
                    cell.text = f"{label}: {cell.text or ''}" if _is_label(label) else cell.text
            elif len(texts) > 2 and max(map(len, texts)) < _SHORT and not any(map(_is_label, texts)):
                _run_together(row)


def _is_label(text: str) -> bool:
    return len(text) > 2 and bool(field_labelled(text))


def _run_together(row: Any) -> None:
    if row.find(".//br") is None:
        for cell in row:
            cell.tag, cell.tail = "span", " "
