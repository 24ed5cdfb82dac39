"""Scores how well a krithi matches the words of a search, which may be misspelt or out of order."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from grantha_carnatic.text.keys import match_key
from grantha_catalogue.search.keys import SearchKeys, sound_of

_TITLE, _OPENING, _LINE = 1, 0.94, 0.8
_OUT_OF_ORDER, _NOT_AT_THE_START = 0.93, 0.95
_FOUND, _HINT = 76, 84
"""The likeness, out of 100, that a word needs to count as found in a text, and as a raga or composer."""
_FOR_A_HINT = 6
_SHARPNESS = 1.4
_ENDING = re.compile("(?<=...)[aeiou]*n?$")

Words = tuple[str, ...]


class Remembered(NamedTuple):
    key: str
    sound: str
    words: Words

    @classmethod
    def of(cls, text: str) -> "Remembered":
        words = tuple(filter(None, map(sound_of, re.split(r"[\s\-,]+", text))))
        return cls(match_key(text), sound_of(text), words)


class Score(NamedTuple):
    points: float
    is_in_title: bool


def score(asked: Remembered, keys: SearchKeys, title_key: str, least: float = 0) -> Score:
    """The title itself scores a little over 100. Titles that sound alike are told apart by spelling.

    Scoring stops early for a krithi that can't reach `least`, so its score may be too low.
    """
    size = min(len(asked.key), len(title_key))
    as_spelt = fuzz.ratio(asked.key[:size], title_key[:size]) / 100 + fuzz.ratio(asked.key, title_key) / 100
    best = _best_place(asked.sound, asked.words, keys, least - as_spelt)
    for words, bonus in _without_hints(asked.words, keys.hints):
        points, is_in_title = _best_place("".join(words), words, keys, least - as_spelt - bonus)
        best = max(best, (points + bonus, is_in_title))
    return Score(best[0] + as_spelt, best[1])


def least_points(best: float) -> float:
    """The points that a krithi needs to be shown, given the best. An exact match in a line is enough."""
    return min(max(64, best - 15), 100 * _LINE)


def only_exact_lines(least: float) -> bool:
    """Whether `least` is so high that a line must match exactly to reach it."""
    return least >= 100 * _LINE


def likeness(sound: str, text: str, least: float = 0) -> float:
    """How like the sound the closest stretch of the text is, out of 100. Under `least` it gives 0."""
    compare = fuzz.partial_ratio if len(sound) <= len(text) else fuzz.ratio
    return compare(sound, text, score_cutoff=least) if least <= 100 else 0


def _without_hints(words: Words, hints: str) -> Iterator[tuple[Words, int]]:
    """Drops words that name the raga or composer, as in "vatapi hamsadhvani", and gives a bonus for them."""
    for taken in range(1, min(len(words), 3)):
        names = hints.split()
        for end, rest in _ends(words):
            if process.extractOne(end, names, scorer=fuzz.ratio, score_cutoff=_HINT):
                yield (words := rest), taken * _FOR_A_HINT
                break
        else:
            return


def _ends(words: Words) -> list[tuple[str, Words]]:
    ends = [(words[:n], words[n:]) for n in (2, 1)] + [(words[-n:], words[:-n]) for n in (2, 1)]
    return [("".join(end), rest) for end, rest in ends if rest]


def _best_place(sound: str, words: Words, keys: SearchKeys, least: float) -> tuple[float, bool]:
    """The points of the title, opening or line that matches best, and whether that is a title."""
    best, is_in_title = -math.inf, False
    for texts, weight in ((keys.titles, _TITLE), (keys.openings, _OPENING)):
        for text in texts.split() if best < 100 * weight else ():
            points = weight * _sharpened(_in_a_head(sound, words, text, _needed(max(best, least) / weight)))
            if points > best:
                best, is_in_title = points, weight == _TITLE
    if best < 100 * _LINE and (lines := keys.lyrics + keys.unfitted):
        points = _LINE * _sharpened(_in_lines(sound, words, lines, _needed(max(best, least) / _LINE)))
        if points > best:
            return points, False
    return best, is_in_title


def _in_a_head(sound: str, words: Words, text: str, least: float) -> float:
    """The likeness to a title or an opening. A match at its start counts for most."""
    if text.startswith(sound):
        return 100
    size = len(sound)
    at_the_start = max(
        fuzz.ratio(sound, text[: size - 1]),
        fuzz.ratio(sound, text[:size]),
        fuzz.ratio(sound, text[: size + 1]),
    )
    if sound in text:
        return max(at_the_start, 100 * _NOT_AT_THE_START)
    anywhere = likeness(sound, text, least / _NOT_AT_THE_START) * _NOT_AT_THE_START
    return max(at_the_start, anywhere, _by_word(words, text, least))


def _in_lines(sound: str, words: Words, lines: str, least: float) -> float:
    if sound in lines:
        return 100
    texts = lines.split() if len(words) > 1 else ()
    by_word = max((_by_word(words, text, least / _NOT_AT_THE_START) for text in texts), default=0)
    return max(likeness(sound, lines, least), by_word * _NOT_AT_THE_START)


def _by_word(words: Words, text: str, least: float) -> float:
    """Matches words in any order, without the endings that sandhi changes. It may give 0 under `least`."""
    stems = [_ENDING.sub("", word) for word in words]
    size = sum(map(len, stems))
    found, to_spare = 0.0, size * (100 - least / _OUT_OF_ORDER)
    for stem in stems:
        if to_spare < 0:
            return 0
        alike = 100 if stem in text else likeness(stem, text, _FOUND)
        found += len(stem) * alike
        to_spare -= len(stem) * (100 - alike)
    return _OUT_OF_ORDER * found / size


def _sharpened(alike: float) -> float:
    """Widens differences, as even unrelated texts are half alike. An exact line then beats an 85% title."""
    return 100 - _SHARPNESS * (100 - alike)


def _needed(points: float) -> float:
    """The inverse of `_sharpened`, less a margin for rounding."""
    return 99.99 - (100 - points) / _SHARPNESS
