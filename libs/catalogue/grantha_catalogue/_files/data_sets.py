"""JSON, JSON Lines, CSV and XLSX files that hold a song in each record."""

import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from grantha_catalogue._files.song_columns import FIELDS, field_of
from grantha_catalogue._files.spreadsheet import SEPARATORS, NotATable, records_in

_NAMES = frozenset(FIELDS) - {"lyric", "meaning", "pallavi", "anupallavi", "charanam"}
_LINES_ABOVE_HEADER = 20
_LABEL_KEYS = ("type", "section", "label", "name", "kind", "title", "heading")


class SongRow(NamedTuple):
    place: str
    """Such as `row 12`."""
    names: dict[str, str]
    """Its title, raga and the like."""
    lyrics: list[str]
    """With their headings. There may be one for each script."""
    meaning: str = ""


def songs_in_json(text: str, mapped: Mapping[str, str]) -> list[SongRow]:
    """Of one value, or of one on each line. Raises NotATable."""
    try:
        records = list(_records(list(_values(text.strip())), {}, mapped))
        return [_song(f"entry {number}", record, mapped) for number, record in enumerate(records, 1)]
    except json.JSONDecodeError as error:
        raise NotATable(f"it is not valid JSON: {error}") from None
    except RecursionError:
        raise NotATable("it is nested too deeply") from None


def songs_in_csv(text: str, mapped: Mapping[str, str]) -> list[SongRow]:
    """Empty unless it has a header row with a column of lyrics. Raises NotATable."""
    head = text[:20_000]
    try:
        for mark in SEPARATORS:
            if mark in head and _header(records_in(head, mark, strict=False), mapped):
                return songs_in_grid(list(records_in(text, mark, strict=True)), mapped)
    except csv.Error as error:
        raise NotATable(f"a quotation mark is not closed, or text follows one ({error})") from None
    return []


def songs_in_grid(rows: Sequence[tuple[int, list[str]]], mapped: Mapping[str, str]) -> list[SongRow]:
    if not (header := _header(iter(rows), mapped)):
        return []
    below = [cells for line, cells in rows if line > header[0]]
    return [
        _song(f"row {number}", dict(zip(header[1], cells, strict=False)), mapped)
        for number, cells in enumerate(below, header[0] + 1)
        if any(cells) and cells != header[1]
    ]


def _header(rows: Iterator[tuple[int, list[str]]], mapped: Mapping[str, str]) -> tuple[int, list[str]] | None:
    for line, cells in islice(rows, _LINES_ABOVE_HEADER):
        fields = [field_of(cell, mapped) for cell in cells if len(cell) < 60 and ":" not in cell]
        if any(map(_is_sung, fields)) and (_NAMES.intersection(fields) or (mapped and len(cells) > 1)):
            return line, cells
    return None


def _is_sung(field: str | None) -> bool:
    return bool(field) and field not in _NAMES and field != "meaning"


def _values(text: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(strict=False), 0
    while at < len(text):
        value, at = decoder.raw_decode(text, at)
        yield value
        while text[at : at + 1].isspace():
            at += 1


def _records(node: Any, above: dict[str, Any], mapped: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """An object around the songs, such as a book, hands down its composer."""
    if isinstance(node, list):
        for child in node:
            yield from _records(child, above, mapped)
    elif isinstance(node, dict):
        fields = {key: field_of(key, mapped) for key in node}
        sung = [node[key] for key, field in fields.items() if _is_sung(field)]
        holds_songs = any(
            _names_a_song(each, mapped) for value in sung if isinstance(value, list) for each in value[:1]
        )
        if sung and not holds_songs:
            yield above | node
        else:
            own = {key: node[key] for key, field in fields.items() if field in ("composer", "language")}
            yield from _records(list(node.values()), above | own, mapped)


def _names_a_song(node: Any, mapped: Mapping[str, str]) -> bool:
    return isinstance(node, dict) and any(field_of(key, mapped) in ("raga", "tala") for key in node)


def _song(place: str, record: Mapping[str, Any], mapped: Mapping[str, str]) -> SongRow:
    names: dict[str, str] = {}
    lyrics, sections, meanings = [], [], []
    for key in sorted(
        record, key=lambda key: field_of(key, mapped) == field_of(key)
    ):  # what is mapped comes first
        field, value = field_of(key, mapped), record[key]
        if not field or not (text := _text(value).strip()):
            continue
        if field in _NAMES:
            names.setdefault(field, " ".join(_name(value).split()))
        elif field == "lyric":
            lyrics.append(text)
        elif field == "meaning":
            meanings.append(text)
    sections = [
        _headed(field, value)
        for key, value in record.items()
        if _is_section(field := field_of(key, mapped)) and field
    ]
    whole = "\n\n".join(filter(None, sections))
    return SongRow(place, names, [whole, *lyrics] if whole else lyrics, "\n".join(meanings))


def _is_section(field: str | None) -> bool:
    return _is_sung(field) and field != "lyric"


def _name(value: Any) -> str:
    """Of `{"id": 3, "name": "Todi"}`, or the first of several spellings."""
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
        label = next(
            (str(value[key]) for key in _LABEL_KEYS if _is_section(field_of(str(value.get(key, ""))))), None
        )
        parts = [
            _headed(field, each) if _is_section(field := field_of(key)) and field else _text(each)
            for key, each in value.items()
            if key not in _LABEL_KEYS
            and field_of(key) not in (*_NAMES, "meaning")
            and not isinstance(each, int)
        ]
        return (f"{label}:\n" if label else "") + "\n\n".join(filter(None, parts))
    text = "" if value is None else str(value)
    return text if "\n" in text else text.replace("\\n", "\n")
