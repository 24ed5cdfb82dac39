"""A curator's list of documents, as CSV, TSV, XLSX or JSON."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple

from grantha_tables.data_sets import any_objects, any_rows, songs_in_csv, songs_in_json, songs_in_workbook
from grantha_tables.decoding import decoded
from grantha_tables.json_values import refusing_bad_json, values_in
from grantha_tables.spreadsheet import (
    NotATable,
    TableRow,
    bare,
    read_csv,
    refuse_long_shared,
    text_of,
    tidy,
)

_HEADINGS = {
    "url": "hyperlink url link links hyperlinks weblink sourceurl pdf pdfurl file path",
    "title": "krithi kriti krthi kruti kruthi krithis title name song composition kirtana keerthana "
    "krithiname kritiname krithititle songname songtitle compositionname",
    "raga": "raga ragam raaga raagam raag ragas raganame",
    "tala": "tala talam taala taalam thalam",
    "composer": "composer composername composerhint vaggeyakara author",
    "format": "format type filetype sourceformat",
    "pages": "pages page pagerange pageranges pageno pagenumber pagenumbers",
    "first": "startpage firstpage frompage pagestart",
    "last": "endpage lastpage topage pageend",
    "source": "source sourcename",
}
_COLUMNS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_INHERITED = ("url", "composer", "format", "source")
_BLANK = {"-", "–", "—", "?", "na", "n/a", "#n/a", "null", "none", "nan"}
_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json"}
_OTHER_WORKBOOKS = {".xls", ".ods", ".numbers"}
_TRANSCRIPTION = re.compile(r'"grantha\.transcription\.|"lyric"\s*:')
_LONGEST_OPENING = 150
_MOST_ENTRIES = 100_000
_ZIP = b"PK\x03\x04"


class ManifestRow(NamedTuple):
    place: str
    """Such as `row 12`."""
    cells: dict[str, str]
    fault: str | None = None


def is_manifest(name: str, data: bytes, mapped: Mapping[str, str] | None = None) -> bool:
    """Goes by the suffix, or for `.txt` by the header. A table that holds the lyrics is no manifest."""
    suffix = PurePath(name).suffix.lower()
    if suffix == ".json":
        with suppress(NotATable):
            if _TRANSCRIPTION.search(text_of(data)):
                return False
    if suffix in ("", ".txt"):
        with suppress(NotATable):
            headings, _ = read_csv(data, _COLUMNS, "url")
            return sum(heading in _COLUMNS for heading in headings) > 1 and not _is_data_set(
                name, data, mapped or {}
            )
    return suffix in _OTHER_WORKBOOKS or (suffix in _SUFFIXES and not _is_data_set(name, data, mapped or {}))


def _is_data_set(name: str, data: bytes, mapped: Mapping[str, str]) -> bool:
    """A table with links is a data set only if it has whole lyrics, and not just their opening lines."""
    is_csv = not (data.startswith(_ZIP) or name.lower().endswith(".json"))
    try:
        if data.startswith(_ZIP):
            songs = songs_in_workbook(data, mapped)
        else:
            songs = (songs_in_csv if is_csv else songs_in_json)(decoded(data), mapped)
    except NotATable:  # a CSV file is refused only if it has a column of lyrics
        return is_csv and not _lists_documents(name, data)
    lyrics = [lyric for song in songs for lyric in song.lyrics.values() if " " in lyric]
    if any(lyric.count("\n") > 1 or len(lyric) > _LONGEST_OPENING for lyric in lyrics):
        return True
    return not _lists_documents(name, data) and bool(lyrics or _may_hold_verse(data, is_csv))


def _may_hold_verse(data: bytes, is_csv: bool) -> bool:
    """Whether a column of any name has several lines in most records."""
    with suppress(NotATable), refusing_bad_json():
        table = data if data.startswith(_ZIP) else decoded(data)
        records = any_rows(table) if is_csv or isinstance(table, bytes) else any_objects(values_in(table))
        long = [any(text.count("\n") > 2 for text in each.others.values()) for each in records]
        return sum(long) > len(long) / 2
    return False


def _lists_documents(name: str, data: bytes) -> bool:
    with suppress(NotATable):
        return bool(read_manifest(name, data))
    return False


def read_manifest(name: str, data: bytes) -> list[ManifestRow]:
    """The manifest's entries. Raises NotATable, with the cause, if it can't be read or has none."""
    suffix = PurePath(name).suffix.lower()
    if suffix in _OTHER_WORKBOOKS or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise NotATable("it is a workbook of another kind, or has a password. Save it as XLSX or CSV")
    if not data.strip():
        raise NotATable("the file is empty")
    if data.startswith(_ZIP):
        from grantha_tables.workbook import read_workbook  # openpyxl is slow to import

        sheets = read_workbook(data, _COLUMNS, "url")
        entries = [
            entry
            for sheet, rows in sheets.items()
            for row in rows
            for entry in _entries(f"sheet {sheet}, " if len(sheets) > 1 else "", row)
        ]
    elif suffix == ".json":
        entries = _read_json(data)
    else:
        entries = [entry for row in read_csv(data, _COLUMNS, "url")[1] for entry in _entries("", row)]
    if not entries:
        raise NotATable("it lists no document")
    if len(entries) > _MOST_ENTRIES:
        raise NotATable(f"it has more than {_MOST_ENTRIES:,} entries")
    return entries


def _entries(sheet: str, row: TableRow) -> Iterator[ManifestRow]:
    """A row with addresses in several columns, such as `Link 1` and `Link 2`, lists each of them."""
    fault = "it has more cells than the header. Put a cell that holds the separator in quotes"
    first = ManifestRow(f"{sheet}row {row.line}", _stated(row.cells), fault if row.stray else None)
    others = [url for url in dict.fromkeys(row.every("url")[1:]) if "://" in url and url != row.cells["url"]]
    if "url" in first.cells or not others:
        yield first
    yield from (first._replace(cells=first.cells | _stated({"url": url})) for url in others)


def _stated(cells: dict[str, str]) -> dict[str, str]:
    stated = {name: " ".join(cell.split()) for name, cell in cells.items() if cell.lower() not in _BLANK}
    first, last = stated.pop("first", ""), stated.pop("last", "")
    return ({"pages": f"{first}-{last or first}"} if first or last else {}) | stated


def _read_json(data: bytes) -> list[ManifestRow]:
    with refusing_bad_json():
        leaves = list(islice(_leaves(values_in(text_of(data)), {}), _MOST_ENTRIES + 1))
    if leaves and not any("url" in cells for cells in leaves):
        raise NotATable(f"no entry has one of these keys: {_HEADINGS['url'].replace(' ', ', ')}")
    return [ManifestRow(f"entry {number}", cells) for number, cells in enumerate(leaves, 1)]


def _leaves(node: Any, above: dict[str, str]) -> Iterator[dict[str, str]]:
    """An object with a list of objects in it, such as a book's `entries`, hands down its own fields."""
    if isinstance(node, list):
        for child in node:
            yield from _leaves(child, above)
    elif isinstance(node, dict):
        nested = [key for key, value in node.items() if _holds_entries(key, value)]
        own = {
            _COLUMNS[bare(key)]: _text(node[key])
            for key in node
            if bare(key) in _COLUMNS and key not in nested
        }
        cells = above | _stated({name: text for name, text in own.items() if text})
        if not nested:
            yield cells
        shared = {name: cells[name] for name in _INHERITED if name in cells}
        for key in nested:
            refuse_long_shared(shared.values())
            yield from _leaves(node[key], shared)
    else:
        yield above | ({"url": _text(node)} if _text(node) else {})


def _holds_entries(key: str, value: Any) -> bool:
    is_of_links = bare(key) in ("urls", "links", "documents", "files")
    return isinstance(value, list) and any(is_of_links or isinstance(each, dict) for each in value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_text, value))
    return "" if value is None else tidy(str(value).encode(errors="replace").decode())
