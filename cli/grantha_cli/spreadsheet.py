"""A curator's CSV file, from disk."""

from collections.abc import Mapping
from pathlib import Path

from grantha_catalogue.spreadsheet import MOST_BYTES, NotATable, Row, read_csv

__all__ = ["NotATable", "Row", "read_table"]


def read_table(path: Path, columns: Mapping[str, str], needed: str) -> tuple[list[str], list[Row]]:
    try:
        with path.open("rb") as file:
            return read_csv(file.read(MOST_BYTES + 1), columns, needed)
    except OSError as error:
        raise NotATable(error.strerror) from None
