"""A lyric as an edition prints it: in ISO 15919, with a note of each word that was changed or is in doubt."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from grantha_carnatic.text.transliteration import SCHEMES, InexactSpelling, detect_scheme, transliterate
from grantha_carnatic.text.transliteration.schemes import DOUBLED_VOWELS

Reason = Literal["ruling", "witness", "model", "stray mark"]


class Emendation(NamedTuple):
    section: int
    """The place of its section among those given, from 0."""
    printed: str
    word: str
    """The printed word in house style, letter for letter. A ruling names it so."""
    edited: str
    reason: Reason


class Doubt(NamedTuple):
    """A word that may be misspelt, and was left as it is."""

    section: int
    printed: str
    word: str
    suggestions: tuple[str, ...] = ()


class Edited(NamedTuple):
    sections: tuple[str, ...]
    spelling: str
    """How the source is written, such as "IAST" or "a casual spelling"."""
    emendations: tuple[Emendation, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def edit(
    sections: Sequence[str],
    language: str | None,
    others: Sequence[str] = (),
    rulings: Mapping[str, str] = MappingProxyType({}),
) -> Edited:
    """Each section keeps its lines. `others` are the whole lyrics of the krithi's other witnesses."""
    try:
        scheme = detect_scheme("\n".join(sections))
    except InexactSpelling:
        scheme = DOUBLED_VOWELS if "".join(sections).isascii() else SCHEMES["iso"]
    scheme = scheme.in_sanskrit() if language == "sa" else scheme
    texts, emendations = [], []
    for at, section in enumerate(sections):
        lines = [line.split(" ") for line in transliterate(section, scheme, "latin").lower().split("\n")]
        ruled = [word for line in lines for word in line if rulings.get(word, word) != word]
        emendations += [Emendation(at, word, word, rulings[word], "ruling") for word in ruled]
        texts.append("\n".join(" ".join(rulings.get(word, word) for word in line) for line in lines))
    return Edited(tuple(texts), scheme.title, tuple(emendations))
