"""A ragamalika, which is a song in several ragas: the headings that name each, and the list they make."""

import re
from collections.abc import Sequence
from itertools import groupby

from grantha_carnatic.text.keys import match_key
from grantha_carnatic.text.scripts import romanised, sound
from grantha_contracts.record import Raga

_RAGA_WORD = r"ra+[gk]\d?a[mh]?u?"
_HEADING = re.compile(
    r"\W*(?:\d+\W+)?(?:viloma\w*\W+)?"
    rf"(?:(?:\w+ ){{1,3}}{_RAGA_WORD}|{_RAGA_WORD}(?: \w+){{1,2}})\W*(?:\d+\W*)?"
)
_BEFORE_NAME = re.compile(r"^[(\[\s]*(?:\d+[.)]?\s*)?(?:\S+ [–-] )?")
_REVERSAL = re.compile(r"\W*vilomam?\W*")


def names_ragamalika(text: str) -> bool:
    return len(text) > 7 and "rakamali" in sound(text)


def raga_headed(text: str) -> str | None:
    """The name in `nATa rAgaH`, `2. SrI rAgaM` or `(rAgam gauri)`."""
    if len(text) > 50 or not _HEADING.fullmatch(romanised(text)):
        return None
    words = _BEFORE_NAME.sub("", text).split()
    return " ".join(word for word in words if not re.fullmatch("rakam?u?", sound(word))).strip(")]:") or None


def is_reversal(text: str) -> bool:
    """`vilomam` says that the ragas now come again, last first."""
    return len(text) < 14 and bool(_REVERSAL.fullmatch(romanised(text)))


def garland(stated: Sequence[Raga], taken_up: Sequence[Raga]) -> list[Raga]:
    """The ragas in order, from those of the header and those that the lyric takes up as it goes.

    A raga that returns is listed again, but one that is named again while it is still being sung is not.
    """
    ragas = list(taken_up)
    if not ragas:
        return list(stated)
    if len(stated) == 1 and not names_ragamalika(stated[0].name):
        if {sound(raga.name) for raga in ragas} == {sound(stated[0].name)}:
            return list(stated)
        opening = stated[0].but(section=1, line=0)
        if (ragas[0].section, ragas[0].line) != (1, 0):
            ragas.insert(0, opening)
        elif sound(ragas[0].name) == sound(opening.name) and not ragas[0].arohanam:
            ragas[0] = opening
    changes = (next(same) for _, same in groupby(ragas, lambda raga: match_key(raga.name)))
    return [raga.but(order=order) for order, raga in enumerate(changes, 1)]
