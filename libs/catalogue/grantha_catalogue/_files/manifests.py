"""A curator's list of documents, as CSV, TSV, XLSX or JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any, NamedTuple

from grantha_catalogue._files.data_sets import songs_in_csv, songs_in_grid, songs_in_json
from grantha_catalogue._files.decoding import decoded
from grantha_catalogue._files.spreadsheet import NotATable, TableRow, bare, read_csv, text_of, tidy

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
_ZIP = b"PK\x03\x04"


class ManifestRow(NamedTuple):
    place: str
    """Such as `row 12`."""
    cells: dict[str, str]
    fault: str | None = None


def is_manifest(name: str, data: bytes, mapped: Mapping[str, str] | None = None) -> bool:
    """By its suffix, unless it holds the songs themselves. A table saved as `.txt` is told by its header."""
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
    """A manifest may give each link's opening line, so beside links it takes whole lyrics."""
    try:
        if data.startswith(_ZIP):
            from grantha_catalogue._files.workbook import grids_in

            songs = [song for grid in grids_in(data) for song in songs_in_grid(grid, mapped)]
        else:
            songs = (songs_in_json if name.lower().endswith(".json") else songs_in_csv)(decoded(data), mapped)
    except NotATable:
        return False
    lyrics = [lyric for song in songs for lyric in song.lyrics if " " in lyric]
    if not lyrics or any(lyric.count("\n") > 1 or len(lyric) > _LONGEST_OPENING for lyric in lyrics):
        return bool(lyrics)
    with suppress(NotATable):
        return not read_manifest(name, data)
    return True


def read_manifest(name: str, data: bytes) -> list[ManifestRow]:
    """At least one entry. Raises NotATable, with the cause."""
    suffix = PurePath(name).suffix.lower()
    if suffix in _OTHER_WORKBOOKS or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise NotATable("it is a workbook of another kind, or has a password. Save it as XLSX or CSV")
    if not data.strip():
        raise NotATable("the file is empty")
    if data.startswith(_ZIP):
        from grantha_catalogue._files.workbook import read_workbook  # openpyxl is slow to import

        sheets = read_workbook(data, _COLUMNS, "url")
        entries = [
            _entry(f"sheet {sheet}, " if len(sheets) > 1 else "", row)
            for sheet, rows in sheets.items()
            for row in rows
        ]
    elif suffix == ".json":
        entries = _read_json(data)
    else:
        entries = [_entry("", row) for row in read_csv(data, _COLUMNS, "url")[1]]
    if not entries:
        raise NotATable("it lists no document")
    return entries


def _entry(sheet: str, row: TableRow) -> ManifestRow:
    fault = "it has more cells than the header. Put a cell that holds the separator in quotes"
    return ManifestRow(f"{sheet}row {row.line}", _stated(row.cells), fault if row.stray else None)


def _stated(cells: dict[str, str]) -> dict[str, str]:
    stated = {name: " ".join(cell.split()) for name, cell in cells.items() if cell.lower() not in _BLANK}
    first, last = stated.pop("first", ""), stated.pop("last", "")
    return ({"pages": f"{first}-{last or first}"} if first or last else {}) | stated


def _read_json(data: bytes) -> list[ManifestRow]:
    try:
        leaves = list(_leaves(json.loads(text_of(data)), {}))
    except json.JSONDecodeError as error:
        raise NotATable(f"it is not valid JSON: {error}") from None
    except RecursionError:
        raise NotATable("it is nested too deeply") from None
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
        for key in nested:
            yield from _leaves(node[key], {name: cells[name] for name in _INHERITED if name in cells})
    else:
        yield above | ({"url": _text(node)} if _text(node) else {})


def _holds_entries(key: str, value: Any) -> bool:
    is_of_links = bare(key) in ("urls", "links", "documents", "files")
    return isinstance(value, list) and any(is_of_links or isinstance(each, dict) for each in value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_text, value))
    return "" if value is None else tidy(str(value).encode(errors="replace").decode())
