"""How well a krithi answers to words as someone remembers them."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from grantha_carnatic._keys import match_key
from grantha_catalogue._queries.search_keys import SearchKeys, sound_of

_TITLE, _OPENING, _LINE = 1, 0.94, 0.8
_OUT_OF_ORDER, _NOT_AT_THE_START = 0.93, 0.95
_FOUND, _HINT = 76, 84
"""How like a text or a name a word must be to count as in it."""
_FOR_A_HINT = 6
_ENDING = re.compile("(?<=...)[aeiou]*n?$")


class Remembered(NamedTuple):
    key: str
    sound: str
    words: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "Remembered":
        words = tuple(filter(None, map(sound_of, re.split(r"[\s\-,]+", text))))
        return cls(match_key(text), sound_of(text), words)


class Score(NamedTuple):
    points: float
    is_in_title: bool


def score(asked: Remembered, keys: SearchKeys, title_key: str) -> Score:
    """100 and a little is the title itself. Spelling that the sounds set aside breaks ties."""
    points, is_in_title = max(
        (found.points + bonus, found.is_in_title)
        for sound, words, bonus in _readings(asked, keys.hints.split())
        for found in [_best_place(sound, words, keys)]
    )
    size = min(len(asked.key), len(title_key))
    as_spelt = fuzz.ratio(asked.key[:size], title_key[:size]) / 100 + fuzz.ratio(asked.key, title_key) / 100
    return Score(points + as_spelt, is_in_title)


def least_points(best: float) -> float:
    """A faint likeness is worth showing only for want of a better. The very words in a line always are."""
    return min(max(64, best - 15), 100 * _LINE)


def only_exact_lines(least: float) -> bool:
    """Whether a line that is merely like the words would have too few points."""
    return least >= 100 * _LINE


def likeness(sound: str, text: str) -> float:
    """Of the sound to the stretch of the text that is most like it."""
    return fuzz.partial_ratio(sound, text) if len(sound) <= len(text) else fuzz.ratio(sound, text)


def _readings(asked: Remembered, hints: list[str]) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """The words as they are, and less those at either end that name its raga or composer."""
    yield asked.sound, asked.words, 0
    words, bonus = asked.words, 0
    for _ in range(min(len(words) - 1, 2)):
        ends = [(words[:n], words[n:]) for n in (2, 1)] + [(words[-n:], words[:-n]) for n in (2, 1)]
        named = (
            rest
            for end, rest in ends
            if rest and process.extractOne("".join(end), hints, scorer=fuzz.ratio, score_cutoff=_HINT)
        )
        if not (words := next(named, ())):
            return
        bonus += _FOR_A_HINT
        yield "".join(words), words, bonus


def _best_place(sound: str, words: tuple[str, ...], keys: SearchKeys) -> Score:
    """A lesser place is not looked at once it can't win."""
    best = Score(-math.inf, False)
    for texts, weight in ((keys.titles, _TITLE), (keys.openings, _OPENING)):
        for text in texts.split() if best.points < 100 * weight else ():
            best = max(best, Score(weight * _sharpened(_in_a_head(sound, words, text)), weight == _TITLE))
    if best.points >= 100 * _LINE:
        return best
    lines = keys.lyrics + keys.misfits
    in_a_line = 100 if sound in lines else likeness(sound, lines)
    by_word = max((_by_word(words, text) for text in lines.split()), default=0) if len(words) > 1 else 0
    return max(best, Score(_LINE * _sharpened(max(in_a_line, by_word * _NOT_AT_THE_START)), False))


def _in_a_head(sound: str, words: tuple[str, ...], text: str) -> float:
    """A title or an opening, where the start counts for most."""
    if text.startswith(sound):
        return 100
    at_the_start = max([fuzz.ratio(sound, text[: len(sound) + more]) for more in (-1, 0, 1)])
    if sound in text:
        return max(at_the_start, 100 * _NOT_AT_THE_START)
    return max(at_the_start, likeness(sound, text) * _NOT_AT_THE_START, _by_word(words, text))


def _by_word(words: tuple[str, ...], text: str) -> float:
    """In any order, and each less the ending that sandhi changes."""
    stems = _stems(words)
    found = (
        len(stem) * alike
        for stem in stems
        if (alike := 100 if stem in text else likeness(stem, text)) >= _FOUND
    )
    return _OUT_OF_ORDER * sum(found) / sum(map(len, stems))


@lru_cache(256)
def _stems(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_ENDING.sub("", word) for word in words)


def _sharpened(alike: float) -> float:
    """Any two runs of so few sounds are half alike, so a title 85% like ranks below an exact line."""
    return 100 - 1.4 * (100 - alike)
