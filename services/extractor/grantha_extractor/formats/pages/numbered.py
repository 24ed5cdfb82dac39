"""A numbered title may carry its raga and tala, or stand over them, with each label after its name."""

import re
from collections.abc import Iterator

from grantha_carnatic.text.scripts import romanised, sound
from grantha_extractor.formats.pages.page import Row
from grantha_extractor.formats.pages.titles import SERIAL
from grantha_extractor.headers.fields import stated_in, states_field

_PARTING = re.compile(r"\s+[—–-]\s+|\s*[()]\s*")
_MAY_LABEL = re.compile(r" (?:ra+g|th?a+l)am?\b")
_LABELS = {sound(word): field for field in ("raga", "tala") for word in (field, f"{field}m")}


def with_plain_headers(rows: list[Row]) -> list[Row]:
    """`1. title (ādi tāḷam)` becomes the two rows `1. title` and `tala: ādi`."""
    numbered = [at for at, row in enumerate(rows) if row.text[0].isdigit() and SERIAL.match(row.text)]
    rows = list(rows)
    for at in reversed(numbered):
        below = rows[at + 1 : at + 2]
        if not _MAY_LABEL.search(romanised(" ".join([row.text for row in (rows[at], *below)]))):
            continue
        rows[at : at + 2] = [*_title_and_header(rows[at]), *(_header(below[0]) if below else ())]
    return rows


def _title_and_header(row: Row) -> list[Row]:
    parts = list(_parts(row))
    statements = []
    while len(parts) > 1 and (statement := _labelled(parts[-1])):
        statements.append(row._replace(text=statement, cells=(), bold=False, marks=()))
        parts.pop()
    return [row._replace(text=" ".join(parts), cells=()), *statements[::-1]] if statements else [row]


def _header(row: Row) -> list[Row]:
    parts = list(_parts(row))
    if not (parts and all(map(_labelled, parts))):
        return [row]
    return [row._replace(text=_labelled(part) or part, cells=()) for part in parts]


def _parts(row: Row) -> Iterator[str]:
    for text in [cell.text for cell in row.cells] or [row.text]:
        yield from filter(None, [text] if states_field(text) else _PARTING.split(text))


def _labelled(text: str) -> str | None:
    name, _, last = text.rpartition(" ")
    if name and name.count(" ") < 3 and (label := _LABELS.get(sound(last))):
        return f"{label}: {name}"
    lead, values = stated_in(text)
    return text if not lead and any(values.get(field) for field in ("raga", "tala")) else None
