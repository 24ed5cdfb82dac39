"""A table as people save it: in any encoding and separator, with titles above it and gaps within."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

MOST_BYTES = 5 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_MOST_SHARED = 5000
_INVISIBLE = dict.fromkeys([0, 0x1A, 0x200B, 0xFEFF])
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_COMMENT = re.compile(r"#(?! ?\d|[A-Z/0]+[!?]?$)")
"""A row that starts with `#` is a comment, unless it is a number (`#12`) or an error (`#N/A`)."""

csv.field_size_limit(2**31 - 1)  # a file's size is limited, so a cell's need not be

Record = tuple[int, list[str]]


class NotATable(ValueError):
    """The message gives the cause and the remedy."""


class TableRow(NamedTuple):
    line: int
    cells: dict[str, str]
    """The cells that aren't blank, by field. If two columns hold one field, this has the first."""
    stray: list[str]
    """Cells under no heading, which an unquoted separator leaves."""
    more: dict[str, list[str]]
    """The cells of any further columns that hold the same field, such as `Alias 2` and `Alias 3`."""

    def every(self, name: str) -> list[str]:
        return [self.cells[name], *self.more.get(name, [])] if name in self.cells else []


class HeaderRow(NamedTuple):
    """A row that could be the header. These sort so that the one with most known columns is first."""

    rank: int
    line: int
    headings: list[str]


def read_table(path: Path, columns: Mapping[str, str], needed: str) -> tuple[list[str], list[TableRow]]:
    """Like `read_csv`, for a file on disk."""
    try:
        with path.open("rb") as file:
            return read_csv(file.read(MOST_BYTES + 1), columns, needed)
    except OSError as error:
        raise NotATable(error.strerror) from None


def read_csv(data: bytes, columns: Mapping[str, str], needed: str) -> tuple[list[str], list[TableRow]]:
    """The headings and the rows. `columns` maps each heading, in lower-case letters, to its field.

    The header is a row near the top that has a column for the field `needed`.
    """
    text = text_of(data)
    headers = [
        (header[:2], mark, header)
        for mark in SEPARATORS
        if (header := header_in(records_in(text, mark, strict=False), columns, needed))
    ]
    if not headers:
        raise no_header(columns, needed)
    _, separator, header = min(headers)
    return header.headings, rows_under(header, records_in(text, separator, strict=True), columns)


def text_of(data: bytes) -> str:
    refuse_large(data)
    if (decoded := from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()) is None:
        raise NotATable("it is not text. Save it as CSV, in UTF-8")
    return str(decoded).translate(_INVISIBLE)


def refuse_large(data: bytes) -> None:
    if len(data) > MOST_BYTES:
        raise NotATable(f"it is larger than {MOST_BYTES >> 20} MB")


def refuse_long_shared(values: Iterable[str]) -> None:
    """Refuses long values in an object around others, such as a book, since each entry gets a copy."""
    if sum(map(len, values)) > _MOST_SHARED:
        raise NotATable(f"the values that its entries share have more than {_MOST_SHARED:,} characters")


def header_in(records: Iterable[Record], columns: Mapping[str, str], needed: str) -> HeaderRow | None:
    possible = []
    for line, cells in takewhile(lambda record: record[0] <= _LINES_ABOVE_HEADER, records):
        headings = list(map(bare, cells))
        known = [columns[heading] for heading in headings if heading in columns]
        if needed in known:
            possible.append(HeaderRow(-len(known), line, headings))
    return min(possible, default=None)


def no_header(columns: Mapping[str, str], needed: str) -> NotATable:
    names = ", ".join(heading for heading, name in columns.items() if name == needed)
    return NotATable(f"it has no header row with one of these columns: {names}")


def rows_under(header: HeaderRow, records: Iterable[Record], columns: Mapping[str, str]) -> list[TableRow]:
    headings = header.headings
    return [
        _row(line, cells, headings, columns)
        for line, cells in records
        if line > header.line and any(cells)
        if not _COMMENT.match(cells[0]) and list(map(bare, cells)) != headings
    ]


def tidy(cell: str) -> str:
    if not cell:
        return cell
    cell = _COLOUR_CODE.sub("", cell)
    lines = unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip().split("\n")
    return "\n".join(" ".join(line.split()) for line in lines)


def bare(heading: str) -> str:
    return re.sub("[^a-z]", "", heading.lower()) if heading else ""


def records_in(text: str, separator: str, *, strict: bool) -> Iterator[Record]:
    trimmed = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', text)
    reader = csv.reader(io.StringIO(trimmed, None), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 0
    try:
        for cells in reader:
            yield (line := reader.line_num), list(map(tidy, cells))
    except csv.Error as error:
        cause = "a quotation mark is not closed, or text follows one"
        raise NotATable(f"{cause}, in the row that starts on line {line + 1} ({error})") from None


def _row(line: int, cells: list[str], headings: list[str], columns: Mapping[str, str]) -> TableRow:
    row = TableRow(line, {}, list(filter(None, cells[len(headings) :])), {})
    for heading, cell in zip(headings, cells, strict=False):
        if cell and (name := columns.get(heading)):
            if name in row.cells:
                row.more.setdefault(name, []).append(cell)
            row.cells.setdefault(name, cell)
    return row
