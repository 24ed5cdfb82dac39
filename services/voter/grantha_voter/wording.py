"""A section's text as a run of sounds, in which each sound can be traced to its printed word."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

from grantha_carnatic.keys import loosen, match_key, without_cues

_WORD = re.compile(r"\S+")
_PULL_OF_A_LINE = 3.5


@lru_cache(maxsize=1 << 15)
def word_key(word: str) -> str:
    return match_key(word)


@lru_cache(maxsize=1 << 15)
def loose_word_key(word: str) -> str:
    return loosen(word_key(word))


@lru_cache(maxsize=1 << 8)
def phrase_key(text: str) -> str:
    """The key of a whole section. It is far cheaper than its words' keys, and often all that is needed."""
    return match_key(without_cues(text))


class Wording:
    """Bracketed refrain cues, and whatever else has no sound, are not among its words."""

    def __init__(self, text: str, key: Callable[[str], str]) -> None:
        self.text = text
        keyed = [(word, sounds) for word in _sung_words(text) if (sounds := key(word[0]))]
        self._words = [word for word, _ in keyed]
        self.sounds = "".join(sounds for _, sounds in keyed)
        self.breaks = [0, *accumulate(len(sounds) for _, sounds in keyed)]
        """Where in `sounds` each word starts, and where the last one ends."""

    def break_near(self, sound: int) -> int:
        """Where in the text the word nearest to a sound starts. The start of a line is preferred."""
        nearest = min(
            range(len(self._words)),
            key=lambda word: abs(self.breaks[word] - sound) - _PULL_OF_A_LINE * self._starts_line(word),
        )
        return self._words[nearest].start()

    def words_at(self, start: int, end: int) -> range:
        """The words that a span of sounds touches: none, if it is empty and lies between two words."""
        return range(bisect_right(self.breaks, start) - 1, bisect_left(self.breaks, end))

    def printed(self, words: range) -> str:
        return " ".join(self._words[word][0] for word in words)

    def _starts_line(self, word: int) -> bool:
        return word == 0 or "\n" in self.text[self._words[word - 1].end() : self._words[word].start()]


def _sung_words(text: str) -> Iterator[re.Match[str]]:
    start = 0
    for line in text.split("\n"):
        sung = without_cues(f".\n{line}")[2:]  # after a first line, since a cue that is all of a text is kept
        yield from _WORD.finditer(text, start, start + len(sung))
        start += len(line) + 1
