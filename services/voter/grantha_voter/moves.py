"""Lines that two texts of one structure have in different sections."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_carnatic.collation.wording import Wording, loose_word_key, phrase_key

_SHORTEST = 10
"""In sounds. A shorter line may turn up anywhere."""
_FOUND, _MISSING = 82, 70
"""How like a line its best match in a section is, at least and at most."""


class Move(NamedTuple):
    voted_order: int
    own_order: int
    line: str


def moves(own: Mapping[int, str], voted: Mapping[int, str]) -> list[Move]:
    """One for each pair of sections. Lines may break differently, so each text is sought in the other."""
    shared = own.keys() & voted.keys()
    if all(own[at] == voted[at] or phrase_key(own[at]) == phrase_key(voted[at]) for at in shared):
        return []
    mine, its = ({order: _sounds(texts[order]) for order in sorted(shared)} for texts in (own, voted))
    found = [Move(here, there, line) for here, there, line in _strays(voted, its, mine)]
    found += [Move(there, here, line) for here, there, line in _strays(own, mine, its)]
    return sorted({move[:2]: move for move in reversed(found)}.values())


def _strays(
    texts: Mapping[int, str], sounds: Mapping[int, str], other: Mapping[int, str]
) -> Iterator[tuple[int, int, str]]:
    """A refrain is in both sections of one text, and so has not moved."""
    for here in sounds:
        for line in texts[here].splitlines():
            heard = _sounds(line)
            if len(heard) >= _SHORTEST and _likeness(heard, other[here]) < _MISSING:
                there = max(other, key=lambda order: _likeness(heard, other[order]))
                if _likeness(heard, other[there]) >= _FOUND and _likeness(heard, sounds[there]) < _FOUND:
                    yield here, there, line


def _sounds(text: str) -> str:
    return Wording(text, loose_word_key).sounds


def _likeness(line: str, section: str) -> float:
    return fuzz.partial_ratio(line, section) if len(line) <= len(section) else fuzz.ratio(line, section)
