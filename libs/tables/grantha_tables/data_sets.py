"""JSON, YAML, CSV and XLSX files that hold a song in each record."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, islice
from typing import Any

from grantha_carnatic.text.scripts import script_of
from grantha_tables.json_values import keeping_repeats, refusing_bad_json, values_in
from grantha_tables.song_columns import NAMES, field_of, is_sung, version_in
from grantha_tables.song_records import PLACEHOLDER, SongRow, field_in, label_in, names_in, song_in
from grantha_tables.spreadsheet import SEPARATORS, NotATable, Record, records_in, refuse_long_shared

_LINES_ABOVE_HEADER = 20
_HEAD = 2**20


def songs_in_json(text: str, mapped: Mapping[str, str]) -> list[SongRow]:
    """The songs in a JSON or JSON Lines text. Raises NotATable."""
    with refusing_bad_json():
        return songs_in_tree(values_in(text), mapped)


def songs_in_tree(values: list[Any], mapped: Mapping[str, str]) -> list[SongRow]:
    """The songs in nested lists and objects. Raises NotATable."""
    with refusing_bad_json():
        records = _records(values, {}, mapped)
        return _songs({f"song {number}": record for number, record in enumerate(records, 1)}, mapped)


def songs_in_csv(text: str, mapped: Mapping[str, str]) -> list[SongRow]:
    """The songs in a CSV text, or none if no header row has a column of lyrics. Raises NotATable."""
    head = text[:_HEAD]
    for mark in SEPARATORS:
        if mark in head and _header(records_in(head, mark, strict=False), mapped):
            rows = (cells for _, cells in records_in(text, mark, strict=True))
            return songs_in_grid(list(enumerate(rows, 1)), mapped)
    first = re.match(rf"[\w ]{{1,30}}([{SEPARATORS}])", text)
    rows_of_one = list(islice(records_in(head, first[1], strict=False), 500)) if first else []
    return _song_down_a_column(rows_of_one, mapped)


def songs_in_workbook(data: bytes, mapped: Mapping[str, str]) -> list[SongRow]:
    """The songs in all visible sheets. Raises NotATable."""
    from grantha_tables.workbook import grids_in  # openpyxl is slow to import

    grids = grids_in(data)
    return [
        song._replace(place=f"sheet {sheet}, {song.place}") if len(grids) > 1 else song
        for sheet, grid in grids.items()
        for song in songs_in_grid(grid, mapped)
    ]


def any_objects(values: list[Any]) -> list[SongRow]:
    """The records of a tree with no known key for lyrics."""
    with refusing_bad_json():
        records = max(_lists_of_objects(values), key=lambda it: (len(it), sum(map(len, it))), default=[])
        return [song_in(f"song {number}", each, {}) for number, each in enumerate(records, 1)]


def any_rows(table: bytes | str) -> list[SongRow]:
    """The records of a workbook or a CSV text with no known column of lyrics."""
    from grantha_tables.workbook import grids_in

    if isinstance(table, str):
        mark = max(SEPARATORS, key=table.partition("\n")[0].count)
        grids = [list(records_in(table, mark, strict=False))]
    else:
        grids = list(grids_in(table).values())
    # A title may stand above the header.
    grids = [list(dropwhile(lambda row: sum(map(bool, row[1])) < 2, grid)) or grid for grid in grids]
    return [
        song_in(f"row {number}", keeping_repeats(zip(grid[0][1], cells, strict=False)), {})
        for grid in grids
        for number, cells in grid[1:]
    ]


def _lists_of_objects(node: Any) -> Iterator[list[dict[str, Any]]]:
    children = list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []
    yield [each for each in children if isinstance(each, dict)]
    for child in children:
        yield from _lists_of_objects(child)


def songs_in_grid(rows: Sequence[Record], mapped: Mapping[str, str]) -> list[SongRow]:
    if not (header := _header(iter(rows), mapped)):
        return _song_down_a_column(rows, mapped)
    start, columns = header
    records = {}
    for number, cells in (row for row in rows if row[0] > start):
        if any(cells[len(columns) :]):
            raise NotATable(f"row {number} has more cells than the header: put its lyric in quotation marks")
        if any(cells) and cells != columns:
            named = (pair for pair in zip(columns, cells, strict=False) if pair[0])
            records[f"row {number}"] = keeping_repeats(named)
    return _songs(records, mapped)


def _song_down_a_column(rows: Sequence[Record], mapped: Mapping[str, str]) -> list[SongRow]:
    """One song whose fields are rows, each with its name beside its value."""
    pairs = [cells for _, cells in rows if any(cells)]
    are_pairs = len(rows) < 500 and all(len(cells) == 2 for cells in pairs)
    if not are_pairs or not _header(iter([(0, [key for key, _ in pairs])]), mapped):
        return []
    return _songs({"the song": keeping_repeats((key, value) for key, value in pairs)}, mapped)


def _songs(records: Mapping[str, Mapping[str, Any]], mapped: Mapping[str, str]) -> list[SongRow]:
    """One song for each record, but rows with one title and a section, line or script each make one."""
    columns = {key.strip().casefold(): key for record in records.values() for key in record}
    if columns and (unknown := [name for name in mapped if name.strip().casefold() not in columns]):
        raise NotATable(f"it has no column {unknown[0]!r}, only {', '.join(islice(columns.values(), 30))}")
    labels = list(map(label_in, records.values()))
    rows = [
        song_in(place, {k: v for k, v in record.items() if not (label and v == label)}, mapped)
        for (place, record), label in zip(records.items(), labels, strict=True)
    ]
    songs: list[SongRow] = []
    for row, label, above in zip(_without_placeholders(rows), labels, [None, *labels], strict=False):
        is_line = label == above and not any("\n" in text for text in row.lyrics.values())
        if (
            is_line
            and songs
            and _joins(songs[-1], row, "\n", goes_on=bool(label or "title" in songs[-1].names))
        ):
            continue
        if label:
            row.lyrics.update({key: f"{label}:\n{lyric}" for key, lyric in row.lyrics.items()})
        is_untitled = songs and "title" in songs[-1].names and not row.names and row.place[:3] == "row"
        goes_on = field_of(label) != "pallavi" if label else bool(is_untitled)
        if not (songs and _joins(songs[-1], row, "\n\n", goes_on=goes_on)):
            songs.append(row)
    return songs


def _joins(last: SongRow, row: SongRow, between: str, *, goes_on: bool) -> bool:
    """Adds a row with the same names to the song before it, if it goes on with that or has a new script."""
    names = {field: name for field, name in row.names.items() if field != "language"}
    if not (last.lyrics and row.lyrics and names.items() <= last.names.items()):
        return False
    held = {(key.rstrip(), script_of(_end_of(text))): key for key, text in last.lyrics.items()}
    keys = [held.get((key.rstrip(), script_of(_end_of(text)))) for key, text in row.lyrics.items()]
    if not goes_on and (any(keys) or "title" not in names):
        return False
    for known, (key, text) in zip(keys, row.lyrics.items(), strict=True):
        key = known or key + " " * len(last.lyrics)
        last.lyrics[key] = f"{last.lyrics.get(key, '')}{between}{text}".lstrip()
    last.meanings.extend(row.meanings)
    return True


def _end_of(lyric: str) -> str:
    return lyric[-300:].rpartition(":\n")[2]


def _without_placeholders(songs: list[SongRow]) -> list[SongRow]:
    """A line that stands for the lyric of three different songs is a placeholder, in whatever language."""
    titles = defaultdict[str, set[str | None]](set)
    for song in songs:
        for lyric in song.lyrics.values():
            titles[lyric].add(song.names.get("title"))
    for song in songs:
        for key, lyric in list(song.lyrics.items()):
            line = _end_of(lyric) if lyric.count("\n") == 1 else lyric
            if "\n" not in line and len(line) < 200 and (len(titles[lyric]) > 2 or PLACEHOLDER.match(line)):
                song.others[key] = song.lyrics.pop(key)
    return songs


def _header(rows: Iterator[tuple[int, list[str]]], mapped: Mapping[str, str]) -> tuple[int, list[str]] | None:
    for line, cells in islice(rows, _LINES_ABOVE_HEADER):
        fields = [field_of(cell, mapped) for cell in set(cells) if len(cell) < 60 and ":" not in cell]
        if any(map(is_sung, fields)) and (NAMES.intersection(fields) or (mapped and len(cells) > 1)):
            return line, cells
    return None


def _records(node: Any, above: dict[str, Any], mapped: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """The songs' objects. Each takes the names of an object around it, such as a book."""
    if isinstance(node, list):
        found = [list(_records(child, above, mapped)) for child in node]
        is_of_songs = any(isinstance(child, dict) and _sung(child, mapped) for child in node)
        for child, records in zip(node, found, strict=True):
            # A record with a title but no lyric is kept too, so that it is reported as empty.
            is_empty = is_of_songs and isinstance(child, dict) and not records
            yield from [child] if is_empty and "title" in names_in(child, mapped) else records
    elif isinstance(node, dict):
        sung = _sung(node, mapped)
        if sung and not any(_holds_songs(each, mapped) for each in sung):
            yield node | {"": above} if above else node
            return
        holders = {key: it for key, it in node.items() if isinstance(it, dict | list)}
        holders = {key: it for key, it in holders.items() if _holds_lyric(it, mapped)}
        rest = {key: value for key, value in node.items() if key not in holders}
        own = {field: names[0] for field, names in names_in(rest, mapped).items()} if holders else {}
        own = {field: name for field, name in own.items() if field in NAMES or field == "author?"}
        title = own.pop("title", None)
        refuse_long_shared(own.values())
        records = list(_records(list(holders.values()), above | own, mapped))
        if title and _are_one_song(records, mapped):
            yield rest | {"lyrics": holders, "": above}
        else:
            yield from records


def _sung(node: dict[str, Any], mapped: Mapping[str, str]) -> list[Any]:
    return [value for key, value in node.items() if is_sung(field_in(key, value, mapped))]


def _holds_lyric(node: Any, mapped: Mapping[str, str]) -> bool:
    if isinstance(node, dict):
        return bool(_sung(node, mapped)) or _holds_lyric(list(node.values()), mapped)
    return isinstance(node, list) and any(_holds_lyric(each, mapped) for each in node)


def _holds_songs(value: Any, mapped: Mapping[str, str]) -> bool:
    """Whether a key such as `lyrics` or `content` holds whole songs, and not the parts of one."""
    if isinstance(value, dict):
        lists = (each for key, each in value.items() if isinstance(each, list) and not version_in(key))
        return any(_holds_songs(each, mapped) for each in lists)
    parts = [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
    named = (names_in(each, mapped) for each in parts[:1] if not label_in(each))
    return any(names.keys() & {"raga", "tala", "title"} for names in named)


def _are_one_song(records: list[dict[str, Any]], mapped: Mapping[str, str]) -> bool:
    """Whether the objects under a title are its sections, or its scripts."""
    if all(map(label_in, records)):
        return bool(records)
    songs = [song_in("", each, mapped) for each in records[:9]]
    scripts = {script_of(_end_of("".join(song.lyrics.values()))) for song in songs}
    return len(scripts) == len(records) and not all("title" in song.names for song in songs)
