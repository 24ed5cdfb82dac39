"""The language of a lyric, which its script doesn't tell: romanised Telugu is Telugu."""

import math
import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from grantha_carnatic.text.scripts import romanised, sound
from grantha_carnatic.text.solfa import is_solfa

_NAMES = {
    "sa": "Sanskrit Samskritam Samskrtam Samskrutam Samskrit",
    "te": "Telugu Telegu Tenugu",
    "ta": "Tamil Tamizh",
    "kn": "Kannada",
    "ml": "Malayalam",
    "hi": "Hindi Hindustani Braj Vraj",
    "mr": "Marathi",
    "bn": "Bengali",
    "gu": "Gujarati",
    "en": "English",
}
_CODES = {sound(name): code for code, names in _NAMES.items() for name in names.split()}
TOLD = ("sa", "te", "ta", "kn", "ml", "hi")
"""The languages that words can show, in the order of the table's columns."""

Weights = Mapping[str, tuple[int, ...]]
"""For each run of letters, how many tenths it speaks for each language of `TOLD`."""

Chances = Mapping[str, float]
"""How likely each language of `TOLD` is."""

_MAY_BE, _LIKELY, _PLAIN = 0.15, 0.65, 0.98
HEAD_START = 4
"""A lyric is Sanskrit until its letters speak this much for another language."""
_USUAL = 10
"""How many times likelier a language is if the composer is known to have written in it."""
_LEAST_RUNS, _LETTERS_TO_BE_PLAIN = 45, 100
_LONGEST = 5000
_SILENT = re.compile(r"(?<=[bcdgjkpst])h|[1-4¹²³⁴()']|(?<=a)a|(?<=i)i|(?<=u)u")
_UNVOICED = str.maketrans("gjdbwf", "kctpvp")
_WORD = re.compile("[a-z]{2,}")
_PRINTED_WORD = re.compile(r"[^\s\-–—,.;:!?()\[\]|।॥]+")


def language_named(name: str) -> str | None:
    """The ISO 639-1 code of a language, from its name or from that code."""
    return name if name in _NAMES else _CODES.get(sound(name))


def name_of_language(code: str) -> str:
    return _NAMES.get(code, code).split()[0]


def language_of(lyric: str, weights: Weights | None = None) -> str | None:
    """The lyric's language, or None if its words don't show one."""
    return likeliest(chances(lyric, weights))


def likeliest(found: Chances, usual: Collection[str] = ()) -> str | None:
    """`usual` are the composer's languages.

    Every language here borrows Sanskrit's words, so a lyric that may be Sanskrit is, unless another leads.
    """
    found = favouring(found, usual)
    leader = next((code for code, chance in found.items() if chance >= _LIKELY), None)
    only = next(iter(usual)) if len(usual) == 1 else None
    return leader or ("sa" if found["sa"] >= _MAY_BE else only)


def plainly_other(stated: str, lyric: str, found: Chances) -> str | None:
    """The language that the words plainly show in place of the stated one, if they do.

    That is never Sanskrit, since a song in any of the others may be almost all Sanskrit words.
    """
    if stated not in TOLD or len(lyric) < _LETTERS_TO_BE_PLAIN:
        return None
    return next((code for code in TOLD if code not in ("sa", stated) and found[code] >= _PLAIN), None)


def chances(lyric: str, weights: Weights | None = None) -> Chances:
    """By its letters alone. All are 0 for a lyric too short to tell."""
    runs = runs_in(lyric)
    known = [*filter(None, map((weights or _packaged()).get, runs))]
    if len(runs) < _LEAST_RUNS or not known:
        return dict.fromkeys(TOLD, 0)
    odds = [
        math.exp(sum(column) / 10 / math.sqrt(len(runs)) + HEAD_START * (code == "sa"))
        for code, column in zip(TOLD, zip(*known, strict=True), strict=True)
    ]
    return {code: each / sum(odds) for code, each in zip(TOLD, odds, strict=True)}


def favouring(found: Chances, usual: Collection[str]) -> Chances:
    """The chances for a composer who is known to have written in the `usual` languages."""
    odds = {code: chance * (_USUAL if code in usual else 1) for code, chance in found.items()}
    total = sum(odds.values()) or 1
    return {code: each / total for code, each in odds.items()}


def telling_words(lyric: str, code: str) -> list[str]:
    """The words whose letters speak more for this language than for any other, the clearest first."""
    if code not in TOLD:
        return []

    def lead(word: str) -> int:
        known = [*filter(None, map(_packaged().get, runs_in(word)))]
        scores = dict(zip(TOLD, map(sum, zip(*known, strict=True)), strict=False))
        return scores.pop(code, 0) - max(scores.values(), default=0)

    lines = (line for line in lyric[:_LONGEST].split("\n") if not is_solfa(line))
    leads = {word: lead(word) for word in dict.fromkeys(_PRINTED_WORD.findall(" ".join(lines)))}
    return sorted((word for word in leads if leads[word] > 0), key=lambda word: -leads[word])


def runs_in(lyric: str) -> set[str]:
    """The runs of two to four letters in its words, spelt so that all scripts and romanisations agree."""
    worded = " ".join(line for line in lyric[:_LONGEST].split("\n") if not is_solfa(line))
    plain = _SILENT.sub("", romanised(worded).replace("ee", "i").replace("oo", "u")).translate(_UNVOICED)
    return set().union(*map(_runs_of, set(_WORD.findall(plain))))


@lru_cache(maxsize=8192)
def _runs_of(word: str) -> tuple[str, ...]:
    """`<` is the word's start and `>` its end. A short word is also a run by itself."""
    marked = f"<{word}>"
    runs = (marked[at : at + size] for size in (2, 3, 4) for at in range(len(marked) - size + 1))
    return (*runs, marked[:5], marked[-5:], marked[:8])


@cache
def _packaged() -> Weights:
    """`tools/fit_languages.py` fits them."""
    table = files("grantha_carnatic").joinpath("data", "language_letters.txt").read_text("utf-8")
    return {run: tuple(map(int, tenths)) for run, *tenths in map(str.split, table.splitlines())}
