"""JSON, JSON Lines, CSV and XLSX files that hold a song in each record."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from grantha_carnatic.music.labels import heading_of
from grantha_tables.json_values import keeping_repeats, refusing_bad_json, values_in
from grantha_tables.song_columns import FIELDS, field_of
from grantha_tables.spreadsheet import SEPARATORS, NotATable, Record, records_in, refuse_long_shared

_NAMES = frozenset(FIELDS) - {"lyric", "meaning", "pallavi", "anupallavi", "charanam"}
_SHARED = _NAMES - {"title"}
_RANKS = {"PALLAVI": 0, "ANUPALLAVI": 1}
_LINES_ABOVE_HEADER = 20
_HEAD = 2**20
_LABEL_KEYS = ("type", "section", "part", "label", "name", "kind", "title", "heading")


class SongRow(NamedTuple):
    place: str
    """Such as `row 12`."""
    names: dict[str, str]
    """The song's title, raga and other names, by field."""
    lyrics: dict[str, str]
    """Each lyric as text, with its section headings, by its column. There may be one for each script."""
    meaning: str
    others: dict[str, str]
    """The text of the columns that name no field."""


def songs_in_json(text: str, mapped: Mapping[str, str]) -> list[SongRow]:
    """The songs in a JSON or JSON Lines text. Raises NotATable."""
    with refusing_bad_json():
        records = _records(values_in(text), {}, mapped)
        return _songs({f"song {number}": record for number, record in enumerate(records, 1)}, mapped)


def songs_in_csv(text: str, mapped: Mapping[str, str]) -> list[SongRow]:
    """The songs in a CSV text, or none if no header row has a column of lyrics. Raises NotATable."""
    head = text[:_HEAD]
    for mark in SEPARATORS:
        if mark in head and _header(records_in(head, mark, strict=False), mapped):
            rows = (cells for _, cells in records_in(text, mark, strict=True))
            return songs_in_grid(list(enumerate(rows, 1)), mapped)
    return []


def songs_in_workbook(data: bytes, mapped: Mapping[str, str]) -> list[SongRow]:
    """The songs in all visible sheets. Raises NotATable."""
    from grantha_tables.workbook import grids_in  # openpyxl is slow to import

    grids = grids_in(data)
    return [
        song._replace(place=f"sheet {sheet}, {song.place}") if len(grids) > 1 else song
        for sheet, grid in grids.items()
        for song in songs_in_grid(grid, mapped)
    ]


def any_records(data: bytes, text: str | None, *, is_json: bool) -> list[SongRow]:
    """The records of a data set with no known column of lyrics. `text` is None for a workbook."""
    from grantha_tables.workbook import grids_in

    if text and is_json:
        with refusing_bad_json():
            records = max(_lists_of_objects(values_in(text)), key=len, default=[])
            return [_song(f"song {number}", each, {}) for number, each in enumerate(records, 1)]
    mark = max(SEPARATORS, key=(text or "").partition("\n")[0].count)
    grids = [list(records_in(text, mark, strict=False))] if text else grids_in(data).values()
    return [
        _song(f"row {number}", keeping_repeats(zip(grid[0][1], cells, strict=False)), {})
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
        return []
    start, columns = header
    records = {}
    for number, cells in (row for row in rows if row[0] > start):
        if any(cells[len(columns) :]):
            raise NotATable(f"row {number} has more cells than the header: put its lyric in quotation marks")
        if any(cells) and cells != columns:
            named = (pair for pair in zip(columns, cells, strict=False) if pair[0])
            records[f"row {number}"] = keeping_repeats(named)
    return _songs(records, mapped)


def _songs(records: Mapping[str, Mapping[str, Any]], mapped: Mapping[str, str]) -> list[SongRow]:
    """One song for each record, except that rows with one title and a section each make one song."""
    columns = {key.strip().casefold(): key for record in records.values() for key in record}
    if columns and (unknown := [name for name in mapped if name.strip().casefold() not in columns]):
        raise NotATable(f"it has no column {unknown[0]!r}, only {', '.join(islice(columns.values(), 30))}")
    songs: list[SongRow] = []
    for place, record in records.items():
        label = _label_in(record)
        song = _song(place, {k: v for k, v in record.items() if not (label and v == label)}, mapped)
        if label and song.lyrics:
            song.lyrics.update({key: f"{label}:\n{lyric}" for key, lyric in song.lyrics.items()})
            last = songs[-1] if songs and field_of(label) != "pallavi" else None
            if last and last.lyrics.keys() == song.lyrics.keys() and song.names.items() <= last.names.items():
                last.lyrics.update({key: f"{last.lyrics[key]}\n\n{it}" for key, it in song.lyrics.items()})
                continue
        songs.append(song)
    return songs


def _label_in(record: Mapping[str, Any]) -> str | None:
    named = (value for key, value in record.items() if key.lower() in _LABEL_KEYS and isinstance(value, str))
    return next((value for value in named if len(value) < 40 and _is_section(field_of(value))), None)


def _header(rows: Iterator[tuple[int, list[str]]], mapped: Mapping[str, str]) -> tuple[int, list[str]] | None:
    for line, cells in islice(rows, _LINES_ABOVE_HEADER):
        fields = [field_of(cell, mapped) for cell in set(cells) if len(cell) < 60 and ":" not in cell]
        if any(map(_is_sung, fields)) and (_NAMES.intersection(fields) or (mapped and len(cells) > 1)):
            return line, cells
    return None


def _is_sung(field: str | None) -> bool:
    return bool(field) and field not in _NAMES and field != "meaning"


def _records(node: Any, above: dict[str, Any], mapped: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """The songs' objects. Each takes names from an object around it (a book) or inside it (`meta`)."""
    if isinstance(node, list):
        found = [list(_records(child, above, mapped)) for child in node]
        is_of_songs = any(isinstance(child, dict) and _has(child, _is_sung, mapped) for child in node)
        for child, records in zip(node, found, strict=True):
            # A record with a title but no lyric is kept too, so that it is reported as empty.
            is_empty = is_of_songs and isinstance(child, dict) and not records
            yield from (
                [child] if is_empty and _has(child, lambda field: field == "title", mapped) else records
            )
    elif isinstance(node, dict):
        fields = {key: field_of(key, mapped) for key in node}
        sung = [node[key] for key, field in fields.items() if _is_sung(field)]
        holds_songs = any(
            _names_a_song(each, mapped) for value in sung if isinstance(value, list) for each in value[:1]
        )
        if sung and not holds_songs:
            groups = (each for key, each in node.items() if isinstance(each, dict) and not fields[key])
            yield (
                above
                | {k: v for each in groups for k, v in each.items() if field_of(k, mapped) in _SHARED}
                | node
            )
        else:
            own = {key: node[key] for key, field in fields.items() if field in _SHARED}
            if records := list(_records(list(node.values()), above | own, mapped)):
                refuse_long_shared(map(_name, own.values()))
            yield from records


def _has(node: dict[str, Any], is_wanted: Callable[[str | None], bool], mapped: Mapping[str, str]) -> bool:
    return any(is_wanted(field_of(key, mapped)) for key in node)


def _names_a_song(node: Any, mapped: Mapping[str, str]) -> bool:
    return isinstance(node, dict) and any(field_of(key, mapped) in ("raga", "tala") for key in node)


def _song(place: str, record: Mapping[str, Any], mapped: Mapping[str, str]) -> SongRow:
    fields = {key: field for key in record if (field := field_of(key, mapped))}
    names: dict[str, str] = {}
    # A column from `--map` wins. The column `name` comes last, since it may not be the song's name.
    for key in sorted(fields, key=lambda key: (fields[key] == field_of(key), key.lower() == "name")):
        if fields[key] in _NAMES and (name := " ".join(_name(record[key]).split())):
            names.setdefault(fields[key], name)

    def texts(field: str | None) -> dict[str, str]:
        return {
            key: text for key in record if fields.get(key) == field and (text := _text(record[key]).strip())
        }

    sections = sorted((key for key in fields if _is_section(fields[key])), key=lambda key: _rank(fields[key]))
    whole = "\n\n".join(filter(None, (_headed(fields[key], record[key]) for key in sections)))
    lyrics = ({"sections": whole} if whole else {}) | texts("lyric")
    return SongRow(place, names, lyrics, "\n".join(texts("meaning").values()), texts(None))


def _rank(label: str) -> int:
    heading = heading_of(label)
    return _RANKS.get(heading.kind if heading else "", len(_RANKS))


def _is_section(field: str | None) -> bool:
    return _is_sung(field) and field != "lyric"


def _name(value: Any) -> str:
    """A name as text: `Todi` from `{"id": 3, "name": "Todi"}`. Several names are joined by commas."""
    if isinstance(value, dict):
        return _name(value.get("name") or [each for each in value.values() if isinstance(each, str)])
    return ", ".join(map(_name, value)) if isinstance(value, list) else "" if value is None else str(value)


def _headed(label: str, value: Any) -> str:
    """Where a key such as `charanams` has a list, each of its stanzas is a section."""
    is_plural = label.endswith("s") and isinstance(value, list)
    stanzas = list(map(_text, value)) if is_plural else _text(value).split("\n\n")
    if is_plural or (isinstance(value, list) and len(stanzas) > 1):
        return "\n\n".join(f"{label} {number}:\n{text}" for number, text in enumerate(stanzas, 1) if text)
    return f"{label}:\n{_text(value)}" if _text(value).strip() else ""


def _text(value: Any) -> str:
    if isinstance(value, list):
        parts = [_text(each) for each in value]
        return ("\n\n" if any("\n" in part.strip() for part in parts) else "\n").join(parts)
    if isinstance(value, dict):
        label = _label_in(value)
        parts = [
            _headed(field, each) if _is_section(field := field_of(key)) and field else _text(each)
            for key, each in value.items()
            if key not in _LABEL_KEYS
            and field_of(key) not in (*_NAMES, "meaning")
            and not isinstance(each, bool | Decimal)
        ]
        return (f"{label}:\n" if label else "") + "\n\n".join(filter(None, parts))
    text = "" if value is None else str(value)
    return text if "\n" in text else text.replace("\\n", "\n")
