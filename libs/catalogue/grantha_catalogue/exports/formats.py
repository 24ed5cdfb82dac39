"""The canon as a file, in each format that it is offered in."""

from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import BinaryIO, Literal, NamedTuple

from grantha_catalogue.exports.lines import entry_line
from grantha_catalogue.queries.canon import CanonEntry

FormatName = Literal["jsonl", "tei", "csv", "sqlite"]


class Format(NamedTuple):
    file_name: str
    media_type: str
    about: str
    writer: str
    """The function that writes it. It is imported on use, because some services' images lack lxml."""

    def write(self, entries: Iterable[CanonEntry], file: BinaryIO) -> None:
        writer: Callable[[Iterable[CanonEntry], BinaryIO], None] = resolve_name(
            f"{__package__}.{self.writer}"
        )
        writer(entries, file)


FORMATS: dict[FormatName, Format] = {
    "jsonl": Format(
        "canon.jsonl", "application/jsonl", "JSON Lines: each record whole", "formats:write_lines"
    ),
    "tei": Format(
        "canon.xml", "application/tei+xml", "TEI P5, with witnesses and apparatus", "tei:write_tei"
    ),
    "csv": Format("canon.csv", "text/csv; charset=utf-8", "CSV: a row for each krithi", "tables:write_csv"),
    "sqlite": Format(
        "canon.sqlite",
        "application/vnd.sqlite3",
        "SQLite: tables to query, and each record",
        "tables:write_sqlite",
    ),
}


def write_lines(entries: Iterable[CanonEntry], file: BinaryIO) -> None:
    file.writelines(f"{entry_line(entry)}\n".encode(errors="replace") for entry in entries)
