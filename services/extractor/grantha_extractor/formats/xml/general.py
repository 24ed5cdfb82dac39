"""XML of no known kind: its records if its elements name fields, or else its text."""

from collections.abc import Mapping
from typing import Any

from grantha_extractor.formats.data_sets import read_songs
from grantha_extractor.formats.xml.tei import read_tei
from grantha_extractor.formats.xml.tree import lines_under, recast, text_in, tree_of
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.lines import Passage, Reader
from grantha_tables.data_sets import songs_in_tree
from grantha_tables.song_columns import NAMES, field_of, is_section

READER = Reader("xml", "1", "TEXT", 0.8, "MEDIUM")

_INLINE = frozenset("b i u em strong span a hi sup sub font".split())
_BREAKS = ("br", "lb")
_STANZAS = ("verse", "stanza", "p", "para", "lines")


def read_xml(text: str, mapped: Mapping[str, str]) -> list[Passage]:
    root = tree_of(text)
    if root.tag in ("TEI", "TEI.2", "teiCorpus"):
        return read_tei(root)
    songs = songs_in_tree([_value(root)], mapped)
    if any(song.lyrics and song.names for song in songs):
        return read_songs(songs)
    for element in list(root.iter("*")):
        _as_html(element)
    return passages(lines_under(root), READER)


def _is_text(element: Any) -> bool:
    is_mixed = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
    return is_mixed or all(child.tag in _INLINE or child.tag in _BREAKS for child in element)


def _text(element: Any) -> str:
    for each in element.iter(*_BREAKS):
        each.tail = "\n" + (each.tail or "").lstrip()
    return "".join(element.itertext()).strip()


def _value(element: Any) -> Any:
    """The element as JSON would have it. Children of one name make a list."""
    if _is_text(element):
        return {**element.attrib, "text": _text(element)} if _says_more(element) else _text(element)
    value: dict[str, Any] = dict(element.attrib)
    for child in element:
        key = "stanzas" if child.tag.lower() in _STANZAS else child.tag
        key += "s" * (is_section(field_of(key)) and len(element.findall(key)) > 1)
        if not isinstance(value.get(key), list):
            value[key] = []
        value[key].append(_value(child))
    return {
        key: each[0] if isinstance(each, list) and len(each) == 1 else each for key, each in value.items()
    }


def _says_more(element: Any) -> bool:
    """Whether its attributes may name its section or script, or it is a name with its value in one."""
    return (bool(element.attrib) and field_of(element.tag) not in NAMES) or bool(element.get("name"))


def _as_html(element: Any) -> None:
    name, field = element.tag, field_of(element.tag)
    if name in _INLINE or name in _BREAKS:
        element.tag = "br" if name in _BREAKS else name
        return
    if field in NAMES and _is_text(element) and text_in(element):
        element.text = f"{field}: {(element.text or '').lstrip()}"
    elif is_section(field):
        element.text = f"{field}\n{(element.text or '').lstrip()}"
    is_verse = "\n" in (element.text or "").strip() or is_section(field)
    recast(element, "pre" if is_verse else "div" if _is_text(element) else "p", name)
