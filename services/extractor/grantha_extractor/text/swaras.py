"""Tells a line of swaras from any other."""

import re
from functools import lru_cache
from unicodedata import normalize

from grantha_carnatic.text.scripts import romanised, sound, translation

NUMBER = re.compile(r"\s*(?:\(?(\d{1,2})[.):]?|\(?([a-h])\))(?=\s|[A-Z;,])")
REMARK = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]?|<[^<>]*>|\{[^{}]*\}?|(?<=\|)[^|]*[aeiou][^|]*$")
SIGN = re.compile(r"\|\s?\||\||[;,]|[srgmpdnṡṙġṁṗḋṅṣṛṃḍṇ][\u0307\u0323]?", re.IGNORECASE)
_FOREIGN = re.compile(r"[^\W\d_]")
_WORDED = re.compile(r"[aeiouāīū]|(?:[क-ഹ](?<=[^\W\d]).*?){2}")
"""It rules out most lines of a lyric at once."""
_VOWEL = re.compile("[aeiou]", re.IGNORECASE)
_OCTAVES = re.compile(r"[\u0300-\u036f\u0951\u0952\d₁-₃¹²³]")
_SUNG_SWARAS = re.compile(r"(?:[^a-z]|[sgkmp]a{0,2}|[dt]h?a{0,2}|[rn](?:ee|i{0,2}))++")
_HOLDS = translation(dict.fromkeys("ऽఽಽഽ", ","))
_WORD = re.compile("[a-z]+")


@lru_cache(maxsize=8)  # a row is read as soon as it proves to be swaras
def bare(text: str) -> str:
    """The row with its number and its remarks blanked, so that every letter keeps its place."""
    start = found.end() if (found := NUMBER.match(text)) else 0
    row = text[start:].translate(_HOLDS)
    return " " * start + REMARK.sub(lambda remark: " " * len(remark[0]), row)


@lru_cache(maxsize=1024)  # the readers of a song's lyric and of its notation each ask
def is_swaras(text: str) -> bool:
    """Whether the line is swaras in letters, such as `S R G M |`. A long row may have one mistyped letter."""
    if _WORDED.search(text := bare(text)):
        return False
    notes = sum("|" not in sign for sign in SIGN.findall(text))
    strays = _FOREIGN.findall(normalize("NFKD", SIGN.sub("", text)))
    if strays:
        return len(strays) == 1 and notes >= 12 and not (_VOWEL.match(strays[0]) and strays[0].islower())
    return notes >= 4 or (notes > 0 and "|" in text)


def closes_a_cycle(text: str) -> bool:
    return "||" in text and is_swaras(text)


def is_solfa(text: str) -> bool:
    """Whether its words are only the swaras' names, in any script: `ஸரிகமபதநிஸ்`, `sa ri ga ma`."""
    if not _SUNG_SWARAS.fullmatch(plain := romanised(_OCTAVES.sub("", text))):
        return False
    lengths = [*map(len, _WORD.findall(plain))]
    return sum(lengths) >= 8 and max(lengths) < 40


def is_in_syllables(text: str) -> bool:
    """Whether the words are parted into syllables, as they are under swaras."""
    words = text.split()
    return len(words) > 3 and sum(len(sound(word)) <= 3 for word in words) > 0.8 * len(words)


def is_notation_row(text: str) -> bool:
    """Whether the line is swaras, as `S R G` or `sa ri ga`. Syllables must have bars, or be many."""
    if is_swaras(text):
        return True
    if not is_solfa(text):
        return False
    words = text.split()
    return any(sign in text for sign in "|;।॥") or (len(words) > 5 and max(map(len, words)) < 5)
