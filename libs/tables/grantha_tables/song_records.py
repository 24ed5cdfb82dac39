"""What one record says of its song, however its keys are nested."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from grantha_carnatic.music.forms import form_named
from grantha_carnatic.music.labels import heading_of, short_heading_of
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of
from grantha_tables.song_columns import NAMES, doubtful_field_of, field_of, is_section, is_sung, version_in

_RANKS = {"PALLAVI": 0, "ANUPALLAVI": 1}
_LABEL_KEY = re.compile(r"(?i)(?:section|part|stanza|verse)?[ _-]?(?:type|label|name|kind|title|heading|) *")
_ABOUT_THE_SONG = re.compile(r"(?i)meta|info|detail|head|propert|attribut|field|song|extra|param|front")
_STANZA_ID = re.compile(r"[a-z]\d{1,2}[a-z]?")
_NO_WORDS = re.compile(r"https?://\S+|[\w-]*\d[\w-]*|[\W\d]*")
PLACEHOLDER = re.compile(
    r"(?i)\W*(?:tb[ad]|todo|n/?a|nan|nil|none|null|unknown|pending|missing|lyrics?|)\W*$"
    r"|.*(?:not (?:yet )?(?:available|found|added)|unavailable|coming soon|no lyric|to be (?:added|updated)"
    r"|will be (?:added|updated)|placeholder|lorem ipsum|lyrics? (?:go(?:es)? )?here"
    r"|అందుబాటులో లే|ಲಭ್ಯವಿಲ್ಲ|उपलब्ध नहीं|ലഭ്യമല്ല|வரிகள்.* (?:கிடைக்கவில்லை|இல்லை))"
)
Mapped = Mapping[str, str]


class SongRow(NamedTuple):
    place: str
    """Such as `row 12`."""
    names: dict[str, str]
    """The song's title, raga and other names, by field."""
    lyrics: dict[str, str]
    """Each lyric as text, with its section headings, by its column. There may be one for each script."""
    meanings: list[str]
    others: dict[str, str]
    """The text of the columns that name no field."""
    doubtful: dict[str, str]
    """Values under keys such as `scale` and `author`, by the field that they hold if they are its names."""
    other_title: str | None = None


class _Piece(NamedTuple):
    version: str
    """The script or language that the keys above it name, or `meaning`."""
    heading: tuple[str, int] | None
    """Its section's label, and a number that tells the section from others of that label."""
    text: str
    is_stanza: bool


def song_in(place: str, record: Mapping[str, Any], mapped: Mapped) -> SongRow:
    fields = {key: field_in(key, value, mapped) for key, value in record.items()}
    found = names_in(record, mapped)
    names = {field: values[0] for field, values in found.items() if field in NAMES}
    doubtful = {field.rstrip("?"): values[0] for field, values in found.items() if field not in NAMES}
    if form_named(form := doubtful.pop("form", "")):
        names.setdefault("form", form)
    sections = sorted((key for key in fields if is_section(fields[key])), key=lambda key: _rank(fields[key]))
    columns = {
        "sections": [it for key in sections for it in _section(fields[key] or "", key, record[key], "")]
    }
    for key, field in fields.items():
        if field in ("lyric", "meaning") or (not field and _is_version(key) and "\n" in _whole(record[key])):
            version = "meaning" if field == "meaning" else ""
            columns[key] = list(_pieces(record[key], version, None, _lists_stanzas(key)))
    lyrics, meanings = {}, []
    for key, pieces in columns.items():
        for at, (version, text) in enumerate(_texts(pieces)):
            rows = text.split("\n")
            is_translated = (
                "en" in version_in(f"{key} {version}") and sum(map(is_english, rows)) > len(rows) / 2
            )
            if version == "meaning" or is_translated:
                meanings.append(text)
            else:
                lyrics[f"{key} {version}".rstrip() + " " * at if version or at else key] = text
    unread = (key for key, field in fields.items() if key and not field and key not in columns)
    others = {key: text for key in unread if (text := _whole(record[key]).strip())}
    titles = found.get("title", [])
    other_title = next((each for each in titles if script_of(each) != script_of(titles[0])), None)
    return SongRow(place, names, lyrics, meanings, others, doubtful, other_title)


def field_in(key: str, value: Any, mapped: Mapped) -> str | None:
    """A key such as `song` holds the title or the whole lyric."""
    field = field_of(key, mapped)
    return "lyric" if field == "title" and isinstance(value, str) and value.count("\n") > 2 else field


def names_in(record: Mapping[str, Any], mapped: Mapped) -> dict[str, list[str]]:
    """Each field's values, the surest first. A field that a key only may hold ends in `?`."""
    found = defaultdict[str, list[str]](list)
    for _, field, value in sorted(_stated(record, mapped, 0), key=lambda each: each[0]):
        # A bare number is the key of another table.
        names = (name for name in _names(value, field) if not _STANZA_ID.fullmatch(name))
        found[field] += [name for name in names if field == "title" or not name.isdecimal()]
    return {field: names for field, names in found.items() if names}


def label_in(record: Mapping[str, Any]) -> str | None:
    """The value that says which section an object is: `pallavi` in `{"type": "pallavi", "text": …}`."""
    for key, value in record.items():
        if isinstance(value, str) and 0 < len(value) < 40 and len(record) > 1:
            if is_section(field_of(value)) and not is_sung(field_of(key)):
                return value
            short = _LABEL_KEY.fullmatch(key) and short_heading_of(value)
            if short and short.style == "letter" and not short.rest:
                return value
    return None


def _stated(record: Mapping[str, Any], mapped: Mapped, depth: int) -> Iterator[tuple[int, str, Any]]:
    """A column from `--map` ranks first. `name` and nested keys come last: they may not be the song's."""
    for key, value in record.items():
        field, maybe = field_in(key, value, mapped), doubtful_field_of(key)
        is_mapped = field_of(key, mapped) != field_of(key)
        if maybe and not is_mapped:
            yield depth, f"{maybe}?", value
        if field in NAMES and field and (is_mapped or maybe != "author"):
            yield (-1 if is_mapped else depth + (key.lower() == "name")), field, value
        elif group := _as_group(value) if field != "meaning" and not is_section(field) else None:
            inner = list(_stated(group, mapped, depth + (2 if key else 100)))
            is_own = (
                field
                or _ABOUT_THE_SONG.search(key)
                or version_in(key)
                or any(it[1] == "raga" for it in inner)
            )
            yield from (
                it for it in inner if (is_own or it[1] != "title") and not (field and it[1] == "language")
            )


def _as_group(value: Any) -> Mapping[str, Any]:
    """An object, or the one that a list of pairs stands for: `[{"label": "Raga", "value": "Todi"}]`."""
    if not isinstance(value, list):
        return value if isinstance(value, dict) and not label_in(value) else {}
    group: dict[str, Any] = {}
    for each in value[:50]:
        parts = list(each.values()) if isinstance(each, dict) else each if isinstance(each, list) else []
        if (
            len(parts) > 1
            and isinstance(parts[0], str)
            and (field_of(parts[0]) in NAMES or parts[0] == "Type")
        ):
            group.setdefault(parts[0], parts[1])
        elif isinstance(each, dict) and len(each) == 1:
            group = each | group
    return group


def _names(value: Any, field: str) -> list[str]:
    """A name in each of its spellings: `Todi` from `{"id": 3, "name": "Todi"}`. A list of ragas is one."""
    if isinstance(value, dict):
        named = [each for key, each in value.items() if field_of(key) in ("title", field, "lyric")]
        spelt = [each for key, each in value.items() if version_in(key)]
        rest = [each for key, each in value.items() if key.lower() not in ("id", "slug", "url")]
        return [name for each in named or spelt or rest for name in _names(each, field)]
    if isinstance(value, list):
        names = list(dict.fromkeys(name for each in value for name in _names(each, field)[:1]))
        return [", ".join(names)] if field == "raga" and names else names
    name = "" if value is None or isinstance(value, bool) else " ".join(str(value).split())
    return [name] if name and not PLACEHOLDER.match(name[:200]) else []


def _rank(label: str | None) -> int:
    heading = heading_of(label or "")
    return _RANKS.get(heading.kind if heading else "", len(_RANKS))


def _lists_stanzas(key: str) -> bool:
    return key.lower().rstrip().endswith(("verses", "stanzas", "sections", "paragraphs", "parts"))


def _section(label: str, key: str, value: Any, version: str) -> Iterator[_Piece]:
    """Where a key such as `charanams` has a list of stanzas, each is a section."""
    version = version if version == "meaning" else version_in(key) or version
    if isinstance(value, dict) and value and all(map(str.isdecimal, value)):
        value, label = list(value.values()), label.removesuffix("s") + "s"
    if isinstance(value, dict) and value and all(map(version_in, value)):
        yield from (it for name, each in value.items() for it in _section(label, name, each, version))
        return
    is_list = isinstance(value, list) and _rank(label) == len(_RANKS)
    is_of_stanzas = is_list and (label.endswith(("s", "lu")) or any(map(_is_stanza, value)))
    stanzas = value if is_of_stanzas else [value]
    for number, stanza in enumerate(stanzas, 1):
        is_numbered = len(stanzas) > 1 and not label[-1].isdigit()
        yield from _pieces(
            stanza, version, (f"{label} {number}" if is_numbered else label, id(stanza)), False
        )


def _is_stanza(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_is_stanza, value.values()))
    return isinstance(value, list) or (isinstance(value, str) and ("\n" in value.strip() or "<br" in value))


def _pieces(value: Any, version: str, heading: tuple[str, int] | None, apart: bool) -> Iterator[_Piece]:
    """The texts in a value. With `apart`, each item of a list is a stanza even if it has one line."""
    if isinstance(value, list):
        apart = apart or any(map(_is_stanza, value))
        if all(isinstance(each, str) for each in value):
            yield from _pieces(("\n\n" if apart else "\n").join(value), version, heading, True)
            return
        for each in value:
            started = set()
            for piece in _pieces(each, version, heading, False):
                is_first = (stream := (piece.version, script_of(piece.text))) not in started
                started.add(stream)
                yield piece._replace(is_stanza=piece.is_stanza or (apart and is_first))
    elif isinstance(value, dict):
        yield from _pieces_of_object(value, version, heading)
    elif isinstance(value, str) and value.strip():
        yield _Piece(version, heading, _whole(value).strip(), apart)


def _pieces_of_object(
    node: dict[str, Any], version: str, heading: tuple[str, int] | None
) -> Iterator[_Piece]:
    """Unknown keys hold lyric only if no known key does. A value may name a section or a script."""
    label = label_in(node)
    heading = (label, id(node)) if label else heading
    tags = [it for it in node.values() if isinstance(it, str) and it and version_in(it) == it.lower()]
    version = version if version == "meaning" else "".join(tags[:1]).lower() or version
    has_known = any(is_sung(field_of(key)) or version_in(key) for key in node)
    for key, value in node.items():
        field = field_of(key)
        if value == label or value in tags or field in NAMES:
            continue
        if field and is_section(field):
            yield from _section(field, key, value, version)
        elif field or _is_version(key) or not (has_known or _is_about(key, value)):
            own = "meaning" if "meaning" in (field, version) else version_in(key) or version
            for piece in _pieces(value, own, heading, _lists_stanzas(key)):
                yield piece._replace(is_stanza=piece.is_stanza or key.isdecimal())


def _is_version(key: str) -> bool:
    """Whether a key is only a script's name, as `en` is and `audio_en` is not."""
    return bool(version_in(key)) and version_in(key) == " ".join(re.findall("[a-z]+", key.lower()))


def _is_about(key: str, value: Any) -> bool:
    is_note = re.search("(?i)note|notation|swara|comment|descr|source", key) or _LABEL_KEY.fullmatch(key)
    return bool(is_note or (isinstance(value, str) and _NO_WORDS.fullmatch(value)))


def _texts(pieces: list[_Piece]) -> Iterator[tuple[str, str]]:
    """One text for each version. Unnamed ones are told apart by script, if they are of one length."""
    streams = defaultdict[tuple[str, str | None], list[_Piece]](list)
    for piece in pieces:
        streams[piece.version, None if piece.version else script_of(piece.text)].append(piece)
    unnamed = {len(each) for (version, _), each in streams.items() if not version}
    if len(unnamed) > 1:
        streams = defaultdict(list, {key: each for key, each in streams.items() if key[0]})
        streams["", None] = [piece for piece in pieces if not piece.version]
    for (version, _), each in streams.items():
        rows, last = [], None
        for piece in each:
            opens = piece.heading and piece.heading != last and version != "meaning"
            rows += ["", f"{piece.heading[0]}:"] if opens and piece.heading else [""] * piece.is_stanza
            rows.append(piece.text)
            last = piece.heading
        yield version, "\n".join(rows).strip()


def _whole(value: Any) -> str:
    if isinstance(value, dict | list):
        parts = list(map(_whole, value.values() if isinstance(value, dict) else value))
        return ("\n\n" if any("\n" in part for part in parts) else "\n").join(parts)
    text = "" if value is None else str(value)
    return text if "\n" in text else text.replace("\\n", "\n")
