"""What the columns of a data set of songs hold, by their names."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from grantha_carnatic.music.labels import WORD, heading_of
from grantha_carnatic.text.scripts import sound

_NAMES = {
    "title": "title name song krithi kriti kirtana keerthana composition bhajan heading தலைப்பு",
    "raga": "raga ragam raag ragas",
    "tala": "tala talam taal",
    "composer": "composer vaggeyakara author lyricist poet rachane rachana",
    "language": "language lang",
    "form": "form",
    "deity": "deity god devata",
    "temple": "temple kshetra kshetram sthalam",
    "lyric": "lyric lyrics sahitya sahityam sahithyam text content body verses stanzas sections lines",
    "meaning": "meaning meanings translation",
}
FIELDS = (*_NAMES, "pallavi", "anupallavi", "charanam")
_FIELD_OF = {sound(name): field for field, names in _NAMES.items() for name in names.split()}
_SCRIPTS = "roman latin iast transliteration sanskrit devanagari hindi tamil telugu kannada malayalam".split()
_QUALIFIERS = frozenset(
    [*_SCRIPTS, *"en eng english transliterated sa ta te kn ml original native full raw plain in of".split()]
)
_LONGEST_NAME = 200
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def field_of(column: str, mapped: Mapping[str, str] | None = None) -> str | None:
    """The field in a column such as `Ragam` or `lyricsTamil`. For `Charanam 1` it is that heading."""
    for name, field in (mapped or {}).items():
        if name.strip().casefold() == column.strip().casefold():
            return field
    return _usual_field(column) if len(column) <= _LONGEST_NAME else None


@lru_cache(maxsize=20_000)  # every record asks about the same names
def _usual_field(column: str) -> str | None:
    spaced = _CAMEL.sub(" ", column).replace("_", " ").strip()
    if spaced.lower() in _SCRIPTS:
        return "lyric"
    words = [word for word in WORD.findall(spaced.lower()) if word not in _QUALIFIERS]
    if (heading := heading_of(" ".join(words))) and not heading.rest and words != ["verse"]:
        return " ".join([*words, *re.findall(r"\d+", column)[:1]])
    fields = [_FIELD_OF.get(sound(word)) for word in words]
    if not fields or None in fields or len(fields) > 2:
        return None
    return next((field for field in fields if field != "title"), "title")


def parse_map(pairs: Iterable[str]) -> dict[str, str]:
    """From `FIELD=COLUMN` to each column's field. Raises ValueError."""
    mapped = {}
    for pair in pairs:
        field, _, column = (part.strip() for part in pair.partition("="))
        if field.lower() not in FIELDS or not column:
            raise ValueError(f"give FIELD=COLUMN, where FIELD is one of {', '.join(FIELDS)}")
        mapped[column] = field.lower()
    return mapped
