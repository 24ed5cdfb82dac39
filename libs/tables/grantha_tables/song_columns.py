"""What the columns of a data set of songs hold, by their names."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from grantha_carnatic.music.labels import WORD, heading_of
from grantha_carnatic.text.scripts import sound

_NAMES = {
    "title": "title titles name song krithi kriti kirtana kirtanam keerthana keerthanam composition bhajan "
    "heading தலைப்பு शीर्षक ಶೀರ್ಷಿಕೆ శీర్షిక",
    "raga": "raga ragam ragamu ragah raag ragas ragams இராகம்",
    "tala": "tala talam talamu talah taal talas",
    "composer": "composer composers composed vaggeyakara vaggeyakarar lyricist poet kavi rachane rachana "
    "rachayita author authors writer written creator "
    "இயற்றியவர் அருளியவர் ஆசிரியர் రచయిత रचयिता",
    "language": "language lang bhasha",
    "form": "form",
    "deity": "deity deities god devata",
    "temple": "temple kshetra kshetram sthalam",
    "lyric": "lyric lyrics lyricstext songtext sahitya sahityam sahithyam text content body verses stanzas "
    "sections line lines parts paragraphs வரிகள்",
    "meaning": "meaning meanings translation translations artha bhavartha tatparya gloss definition "
    "explanation பொருள் விளக்கம்",
}
FIELDS = (*_NAMES, "pallavi", "anupallavi", "charanam")
NAMES = frozenset(_NAMES) - {"lyric", "meaning"}
_FIELD_OF = {sound(name): field for field, names in _NAMES.items() for name in names.split()}
_MAY_NAME = {
    "author": "author authors writer creator",
    "composer": "by kriti kruti krithi credit credits dasa dasaru saint c",
    "raga": "scale melody tune mode r",
    "tala": "beat rhythm meter metre t",
    "form": "type genre category kind style",
}
_MAYBE = {name: field for field, names in _MAY_NAME.items() for name in names.split()}
_SCRIPTS = frozenset(
    "roman romanized romanised latin iast iso itrans transliteration transliterated translit sanskrit "
    "devanagari hindi tamil telugu kannada malayalam "
    "tanglish thanglish tenglish kanglish manglish hinglish".split()
)
_VERSIONS = _SCRIPTS | {*"en eng english sa hi ta te kn ml tam tel kan mal deva latn original native".split()}
_QUALIFIERS = _VERSIONS | {
    *"full raw plain clean html in of by the script primary main musical display slug".split()
}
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
    every = _words(column)
    words = [word for word in every if word not in _QUALIFIERS]
    if not words and _SCRIPTS.intersection(every):
        return "lyric"
    fields = [_FIELD_OF.get(sound(word)) for word in words]
    label = [word for word, field in zip(words, fields, strict=True) if field != "lyric"]
    for each in (words, label):  # `swara sahityam`, but `pallavi text`
        if (heading := heading_of(" ".join(each))) and not heading.rest:
            number = re.findall(r"\d+", column)[:1]
            return "lyric" if each == ["verse"] and not number else " ".join([*each, *number])
    if not fields or None in fields or len(fields) > 3:
        return "meaning" if "meaning" in fields else None
    return "meaning" if "meaning" in fields else next((it for it in fields if it != "title"), "title")


def is_sung(field: str | None) -> bool:
    return bool(field) and field not in NAMES and field != "meaning"


def is_section(field: str | None) -> bool:
    return is_sung(field) and field != "lyric"


@lru_cache(maxsize=20_000)
def doubtful_field_of(column: str) -> str | None:
    """The field that a column such as `scale` holds if its value is such a name."""
    return _MAYBE.get(" ".join(word for word in _words(column) if word not in _VERSIONS))


@lru_cache(maxsize=20_000)
def version_in(column: str) -> str:
    """The script or language in a name such as `pallavi_te`."""
    return " ".join(word for word in _words(column) if word in _VERSIONS)


def _words(column: str) -> list[str]:
    """`meta.raga`, as a table flattens a nested key, is `raga`."""
    name = re.sub(r"(?i)^(?:meta|metadata|info|details)[._]", "", column[:_LONGEST_NAME])
    words = WORD.findall(_CAMEL.sub(" ", name).lower())
    return [word for word in words if word != "s" or "(s)" not in name]


def parse_map(pairs: Iterable[str]) -> dict[str, str]:
    """From `FIELD=COLUMN` to each column's field. Raises ValueError."""
    mapped = {}
    for pair in pairs:
        field, _, column = (part.strip() for part in pair.partition("="))
        if field.lower() not in FIELDS or not column:
            raise ValueError(f"give FIELD=COLUMN, where FIELD is one of {', '.join(FIELDS)}")
        mapped[column] = field.lower()
    return mapped
