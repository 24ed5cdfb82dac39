"""A CSV file as people save it: any encoding and separator, with titles above it and gaps within it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

_MOST_BYTES = 5 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20


class NotATable(ValueError):
    """The message gives the cause and the remedy."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """The cells that aren't blank, by their column's proper name. Of two such columns, the first."""
    stray: list[str]
    """Cells under no heading, which an unquoted separator leaves."""


def read_table(path: Path, columns: Mapping[str, str], needed: str) -> tuple[list[str], list[Row]]:
    """The headings and the rows. `columns` gives the proper name for each heading, in bare lower case.

    The header is the first row with a column whose proper name is `needed`.
    """
    text = _text(path)
    try:
        headers = [found for mark in _SEPARATORS if (found := _header(text, mark, columns, needed))]
        if not headers:
            names = ", ".join(heading for heading, name in columns.items() if name == needed)
            raise NotATable(f"it has no header row with one of these columns: {names}")
        _, line, separator, headings = min(headers)
        return headings, [
            Row(number, _named(cells, headings, columns), list(filter(None, cells[len(headings) :])))
            for number, cells in _records(text, separator, strict=True)
            if number > line and any(cells) and not cells[0].startswith("#") and _bare(cells) != headings
        ]
    except csv.Error as error:
        raise NotATable(f"a quotation mark is not closed, or text follows one ({error})") from None


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise NotATable(error.strerror) from None
    if len(data) > _MOST_BYTES:
        raise NotATable(f"it is larger than {_MOST_BYTES >> 20} MB")
    if (decoded := from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()) is None:
        raise NotATable("it is not text. Save it as CSV, in UTF-8")
    return unicodedata.normalize("NFC", str(decoded)).translate(dict.fromkeys([0, 0x1A, 0x200B, 0xFEFF]))


def _header(
    text: str, separator: str, columns: Mapping[str, str], needed: str
) -> tuple[int, int, str, list[str]] | None:
    """Of the rows that could be the header, the least has the most known columns."""
    possible = []
    for line, cells in _records(text, separator, strict=False):
        if line > _LINES_ABOVE_HEADER:
            break
        known = [columns[heading] for heading in _bare(cells) if heading in columns]
        if needed in known:
            possible.append((-len(known), line, separator, _bare(cells)))
    return min(possible, key=lambda found: found[:2], default=None)


def _records(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    trimmed = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', text)
    reader = csv.reader(io.StringIO(trimmed, None), delimiter=separator, skipinitialspace=True, strict=strict)
    for cells in reader:
        yield reader.line_num, ["\n".join(" ".join(n.split()) for n in c.strip().split("\n")) for c in cells]


def _bare(cells: list[str]) -> list[str]:
    return [re.sub("[^a-z]", "", cell.lower()) for cell in cells]


def _named(cells: list[str], headings: list[str], columns: Mapping[str, str]) -> dict[str, str]:
    filled = [(columns[h], cell) for h, cell in zip(headings, cells, strict=False) if cell and h in columns]
    return dict(reversed(filled))
