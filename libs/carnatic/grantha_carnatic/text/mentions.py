"""Finding names in a lyric, whatever its script, its word breaks and their case endings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from grantha_carnatic.text.keys import match_key

T = TypeVar("T")
_ENDING = re.compile("[aeiou]+m?$")
_SHORTEST = 4


class Mention(NamedTuple, Generic[T]):
    name: str
    """As the table spells it."""
    meaning: T
    start: int
    end: int


def stem_of(name: str) -> str:
    """A name's key without its ending. A final ī is kept, since only that tells Īśvarī from Īśvara."""
    key = match_key(name)
    stem = _ENDING.sub("", key) if not name.endswith(("e", "o")) else key
    return key if name.endswith("ī") or len(stem) < _SHORTEST else stem


class Lexicon(Generic[T]):
    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._meanings: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for name, meaning in entries:
            if len(stem := stem_of(name)) >= _SHORTEST:
                for form in _forms(stem, name):
                    self._meanings[form].append((name, meaning))
        self._pattern = re.compile(_any_of(sorted(self._meanings)) or "(?!)")

    def mentions(self, key: str) -> Iterator[Mention[T]]:
        """The names found in a match key, from left to right. At each place the longest name wins."""
        for found in self._pattern.finditer(key):
            for name, meaning in self._meanings[found[0]]:
                yield Mention(name, meaning, *found.span())


def _forms(stem: str, name: str) -> set[str]:
    """An ī becomes y before a vowel, and a match key has no y before e."""
    return {stem, stem[:-1] + ("y" if name.endswith("ī") else "e" if stem.endswith("y") else stem[-1])}


def _any_of(words: list[str]) -> str:
    """A pattern for any of the words, as a tree of prefixes, which `re` tries far faster than a list."""
    branches = defaultdict(list)
    for word in filter(None, words):
        branches[word[0]].append(word[1:])
    either = "|".join(re.escape(letter) + _any_of(rests) for letter, rests in branches.items())
    if "" in words:
        return either and f"(?:{either})?"
    return f"(?:{either})" if len(branches) > 1 else either
