"""Tells English from a romanised lyric."""

import re
from functools import cache, lru_cache
from importlib.resources import files

_ENGLISH = frozenset(
    """the of and is are was you your who whom with this that by for from to in on at as it his her has
    have be been not which please here all one will can my our their these or an if""".split()
)
_SMALL_WORDS = frozenset("the of to in on at as it an or be by is are we us my me he no so do if".split())
_ALSO_SUNG = frozenset("to in on at as it an or be her are his is".split())
LEAST_ENGLISH = 1.5
"""A word is taken for English if the weights of its letters sum to more."""
_ASCII_WORD = re.compile(r"(?<![^\s(\[“\"/-])[A-Za-z][a-z]+(?![^\s.,;:!?)\]”\"'’/-])")


def is_english(text: str) -> bool:
    """Whether a line is English prose, as a meaning or a notice is, and not a romanised lyric."""
    words = _ENGLISH.intersection(text.lower().replace("-", " ").split())
    return len(words) >= 3 or (len(words) == 2 and not words <= _ALSO_SUNG)


def english_share(text: str) -> float:
    """The share of a line's words that are English. It catches short notices: `Browse related songs`."""
    words = _ASCII_WORD.findall(text.title() if text.isupper() else text)
    if not (english := sum(map(_looks_english, map(str.lower, words)))):
        return 0.0
    small = sum(word in _SMALL_WORDS for word in words)
    return (english + small) / max(1, sum(any(map(str.isalpha, word[:2])) for word in text.split()))


def letter_runs(word: str) -> list[str]:
    """Its pairs and triples of letters, with `<` for its start and `>` for its end."""
    marked = f"<{word}>"
    return [marked[at : at + size] for size in (2, 3) for at in range(len(marked) - size + 1)]


@lru_cache(maxsize=8192)
def _looks_english(word: str) -> bool:
    known, weights = _common_words(), _weights()
    if word in known or word.removesuffix("s") in known:
        return True
    return (
        len(word) > 4
        and "aa" not in word
        and sum([weights.get(run, 0) for run in letter_runs(word)]) > LEAST_ENGLISH
    )


@cache
def _common_words() -> frozenset[str]:
    """Common words, and those of web sites, less any that a lyric is likely to have."""
    return frozenset(_table("english.txt").split())


@cache
def _weights() -> dict[str, float]:
    """`tools/fit_english.py` fits them."""
    return {run: float(weight) for run, weight in map(str.split, _table("english_letters.txt").splitlines())}


def _table(name: str) -> str:
    return files("grantha_carnatic").joinpath("data", name).read_text("utf-8")
