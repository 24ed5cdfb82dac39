"""The tables in an XLSX workbook.

Only the cells that the file holds are read. openpyxl's own sheets make an object for each cell of a merged
or linked range, which is three million for `F1:H1048576`, so its parser is used without them.
"""

import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from grantha_tables.spreadsheet import (
    NotATable,
    Record,
    TableRow,
    header_in,
    no_header,
    refuse_large,
    rows_under,
    tidy,
)

_MOST_UNZIPPED = 40 * 2**20
_MOST_ROWS = 100_000
_MOST_CELLS = 5_000_000
"""The limit on rows times columns in all sheets together. Empty rows and columns don't count."""
_MOST_CHARACTERS = 40_000_000
"""A workbook stores a repeated text once, so its cells can hold far more than it unzips to."""
_LONGEST_NAME = 200
_LINK_FORMULA = re.compile(r'\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


class _Sheet(NamedTuple):
    title: str
    texts: dict[int, dict[int, str]]
    """By row, then by column. A cell that holds nothing is absent."""
    links: dict[tuple[int, int], str]
    """Where the cell in a row and column leads."""
    columns: list[int]
    """The numbers of the first column and of every other that is not empty."""

    def records(self, linked: frozenset[int] = frozenset()) -> Iterator[Record]:
        """In the columns `linked`, a cell gives its link instead of its label."""
        for line, row in sorted(self.texts.items()):
            texts = [row.get(column, "") for column in self.columns]
            for at in linked:
                texts[at] = self.links.get((line, self.columns[at]), texts[at])
            yield line, texts


class _Parser(WorkSheetParser):
    """Gives each cell's formula beside the value that was saved for it."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        return {**super().parse_cell(element), "formula": element.findtext(FORMULA_TAG) or ""}


def read_workbook(data: bytes, columns: Mapping[str, str], needed: str) -> dict[str, list[TableRow]]:
    """The rows of each visible sheet that has the header. In column `needed`, a link gives its target."""
    sheets = {}
    for sheet in _load(data):
        if header := header_in(sheet.records(), columns, needed):
            linked = frozenset(at for at, name in enumerate(header.headings) if columns.get(name) == needed)
            sheets[sheet.title] = rows_under(header, sheet.records(linked), columns)
    if not sheets:
        raise no_header(columns, needed)
    return sheets


def grids_in(data: bytes) -> dict[str, list[Record]]:
    """The rows of each visible sheet."""
    return {sheet.title: list(sheet.records()) for sheet in _load(data)}


def _load(data: bytes) -> list[_Sheet]:
    refuse_large(data)
    try:
        if sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist()) > _MOST_UNZIPPED:
            raise NotATable(f"it unzips to more than {_MOST_UNZIPPED >> 20} MB")
        with warnings.catch_warnings(action="ignore"):
            return _Workbook(data).sheets()
    except NotATable:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise NotATable("it is no XLSX workbook, or a damaged one. Save it again, or as CSV") from error


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._reader: Any = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        self._reader.read()
        self._cells = self._characters = 0

    def sheets(self) -> list[_Sheet]:
        return [self._sheet(sheet) for sheet in self._reader.wb.worksheets if sheet.sheet_state == "visible"]

    def _sheet(self, sheet: Any) -> _Sheet:
        book = self._reader.wb
        texts: dict[int, dict[int, str]] = {}
        links = {}
        with sheet._get_source() as source:
            parser = _Parser(
                source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
            )
            for cell in (cell for _, cells in parser.parse() for cell in cells):
                text, link = self._text(cell["value"]), _LINK_FORMULA.match(cell["formula"])
                if link:
                    links[cell["row"], cell["column"]] = tidy(link[1])
                if text or link:
                    texts.setdefault(cell["row"], {})[cell["column"]] = text
                if len(texts) > _MOST_ROWS:
                    raise NotATable(f"its sheet {sheet.title} has more than {_MOST_ROWS:,} rows")
        columns = sorted({1, *(column for row in texts.values() for column in row)})
        self._count(len(texts) * len(columns))
        read = _Sheet(sheet.title, texts, links, columns)
        relations = get_rels_path(sheet._worksheet_path)  # type: ignore[no-untyped-call]
        self._add_links(read, parser.hyperlinks.hyperlink, relations)
        self._fill_merged(read, parser.merged_cells.mergeCell if parser.merged_cells else ())
        return read

    def _fill_merged(self, sheet: _Sheet, merged: Any) -> None:
        """A name or link in a cell that spans several rows, such as a composer, is each row's."""
        lines = sorted(sheet.texts)
        for each in merged:
            top, column = each.min_row, each.min_col
            text = sheet.texts.get(top, {}).get(column, "")
            if text and top > lines[0] and "\n" not in text and len(text) <= _LONGEST_NAME:
                below = _between(lines, top + 1, each.max_row)
                self._count(len(below))
                for line in below:
                    sheet.texts[line][column] = self._text(text)
                    if link := sheet.links.get((top, column)):
                        sheet.links[line, column] = link

    def _add_links(self, sheet: _Sheet, hyperlinks: Any, part: str) -> None:
        """A link covers a range of cells. A label that is itself an address is used instead."""
        related = get_dependents(self._reader.archive, part) if part in self._reader.valid_files else []
        targets = {each.Id: tidy(each.Target) for each in related}
        lines = sorted(sheet.texts)
        for link in (each for each in hyperlinks if each.id in targets):
            left, top, right, bottom = range_boundaries(link.ref)
            rows, columns = _between(lines, top, bottom), _between(sheet.columns, left, right)
            self._count(len(rows) * max(1, len(columns)))
            for line in rows:
                for column in columns:
                    if "://" not in sheet.texts[line].get(column, ""):
                        sheet.links[line, column] = targets[link.id]

    def _text(self, value: object) -> str:
        text = "" if value is None else str(value)
        self._characters += len(text)
        if self._characters > _MOST_CHARACTERS:
            raise NotATable(f"its cells hold more than {_MOST_CHARACTERS:,} characters")
        # Excel writes a carriage return as `_x000D_`.
        return tidy(unescape(text).encode(errors="replace").decode())

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > _MOST_CELLS:
            raise NotATable(f"its rows and columns span more than {_MOST_CELLS:,} cells")


def _between(numbers: list[int], first: int | None, last: int | None) -> list[int]:
    return numbers[bisect_left(numbers, first or 0) : bisect_right(numbers, last) if last else None]
