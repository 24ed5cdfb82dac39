"""The tables in an XLSX workbook."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any
from zipfile import ZipFile

import openpyxl

from grantha_catalogue._files.spreadsheet import (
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
_MOST_COLUMNS = 50
_MOST_ROWS = 100_000
_LINK_FORMULA = re.compile(r'=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


def read_workbook(data: bytes, columns: Mapping[str, str], needed: str) -> dict[str, list[TableRow]]:
    """The rows of each visible sheet that has the header. In column `needed`, a link gives its target."""
    values, formulas = _load(data)
    sheets = {}
    for sheet in values.worksheets:
        if sheet.sheet_state != "visible":
            continue
        if sheet.max_row > _MOST_ROWS:
            raise NotATable(f"its sheet {sheet.title} has more than {_MOST_ROWS:,} rows")
        if header := header_in(_records(sheet, sheet, set()), columns, needed):
            links = {at for at, heading in enumerate(header.headings) if columns.get(heading) == needed}
            sheets[sheet.title] = rows_under(header, _records(sheet, formulas[sheet.title], links), columns)
    if not sheets:
        raise no_header(columns, needed)
    return sheets


def _load(data: bytes) -> list[Any]:
    refuse_large(data)
    try:
        if sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist()) <= _MOST_UNZIPPED:
            with warnings.catch_warnings(action="ignore"):
                return [openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (True, False)]
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise NotATable("it is no XLSX workbook, or a damaged one. Save it again, or as CSV") from error
    raise NotATable(f"it unzips to more than {_MOST_UNZIPPED >> 20} MB")


def _records(sheet: Any, formulas: Any, links: set[int]) -> Iterator[Record]:
    for line, cells in enumerate(sheet.iter_rows(max_col=min(sheet.max_column, _MOST_COLUMNS)), 1):
        texts = ["" if cell.value is None else str(cell.value) for cell in cells]
        for at in links:
            if cells[at].hyperlink and cells[at].hyperlink.target and "://" not in texts[at]:
                texts[at] = cells[at].hyperlink.target
            elif link := _LINK_FORMULA.match(str(formulas.cell(line, at + 1).value)):
                texts[at] = link[1]
        yield line, list(map(tidy, texts))


def grids_in(data: bytes) -> list[list[Record]]:
    """The rows of each visible sheet."""
    sheets = [sheet for sheet in _load(data)[0].worksheets if sheet.sheet_state == "visible"]
    if any(sheet.max_row > _MOST_ROWS for sheet in sheets):
        raise NotATable(f"a sheet has more than {_MOST_ROWS:,} rows")
    return [list(_records(sheet, sheet, set())) for sheet in sheets]
