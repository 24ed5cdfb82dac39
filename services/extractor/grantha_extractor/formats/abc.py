"""ABC notation: each tune's names and words. Its notes are Western, and are not read."""

import re
from collections import defaultdict
from collections.abc import Iterator

from grantha_extractor.formats.data_sets import read_songs
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.text.lines import Passage
from grantha_tables.song_columns import NAMES, field_of, is_section
from grantha_tables.song_records import SongRow, song_in

_TUNE = re.compile(r"(?m)^(?=X:)")
_FIELD = re.compile(r"([A-Za-z+]):\s*(.*)|\[(P):([^\]]*)\].*|%%(?:text|center) (.*)")
_KEYS = {"T": "title", "C": "composer", "R": "rhythm"}
_IN_WORDS = [
    (re.compile(pattern), sung)
    for pattern, sung in (
        (r"[_*|]|\\$", ""),
        (r"(?<!\\)-[ -]*+(?=\S)", ""),
        (r"\\-", "-"),
        (r"~", " "),
    )
]


def is_abc(head: str) -> bool:
    return bool(re.search(r"(?m)^X: ?\d+\s*\n(?:(?:[A-Za-z]:|%).*\n){0,40}?K:", head))


def read_abc(text: str) -> list[Passage]:
    text = re.sub(r"(?m)^%(?!%).*\n|(?<![\\%])%(?!%).*", "", "\n".join(text.splitlines())).replace(
        "\n+:", " "
    )
    tunes = [_tune(number, tune) for number, tune in enumerate(_TUNE.split(text)[1:] or [text], 1)]
    if not any(tune.lyrics for tune in tunes):
        raise Unreadable("no composition was found: it is ABC notation with no words (`w:` or `W:` lines)")
    return read_songs(tunes)


def _tune(number: int, text: str) -> SongRow:
    """Words printed below the tune (`W:`) are whole, and are taken before those under its notes (`w:`)."""
    fields: dict[str, str] = {}
    below: list[str] = []
    verses, verse = defaultdict[int, list[str]](list), 0
    for key, value in _fields(text):
        label, _, name = value.partition(":")
        if key == "W":
            below.append(value)
        elif key == "w":
            verses[verse].append(value)
        elif key in "PT" and is_section(field_of(value)):
            verses[0] += ["", f"{value}:"]
        elif key != "T" and name and field_of(label) in NAMES:
            fields.setdefault(label, name)
        elif key in _KEYS:
            fields.setdefault(_KEYS[key], value)
        verse = verse + 1 if key == "w" else 0
    under = "\n\n".join("\n".join(rows) for rows in verses.values())
    for mark, sung in _IN_WORDS:
        under = mark.sub(sung, under)
    return song_in(f"tune {number}", fields | {"lyrics": "\n".join(below).strip() or under}, {})


def _fields(text: str) -> Iterator[tuple[str, str]]:
    """A line of notes has the key `|`, and a line of plain text `N`."""
    for row in text.split("\n"):
        if found := _FIELD.fullmatch(row.strip()):
            yield found[1] or found[3] or "N", (found[2] or found[4] or found[5] or "").strip()
        else:
            yield "|", ""
