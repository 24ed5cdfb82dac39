"""Tells a line of swaras from any other."""

import re
from unicodedata import normalize

NUMBER = re.compile(r"\s*(?:\(?(\d{1,2})[.):]?|\(?([a-h])\))(?=\s|[A-Z;,])")
REMARK = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]?|<[^<>]*>|\{[^{}]*\}?|(?<=\|)[^|]*[aeiou][^|]*$")
SIGN = re.compile(r"\|\s?\||\||[;,]|[srgmpdnṡṙġṁṗḋṅṣṛṃḍṇ][\u0307\u0323]?", re.IGNORECASE)
_FOREIGN = re.compile(r"[^\W\d_]")
_VOWEL = re.compile("[aeiou]", re.IGNORECASE)


def bare(text: str) -> str:
    """With its number and its remarks blanked, so that every letter keeps its place."""
    start = found.end() if (found := NUMBER.match(text)) else 0
    return " " * start + REMARK.sub(lambda remark: " " * len(remark[0]), text[start:])


def is_swaras(text: str) -> bool:
    """One stray letter in a long row is a slip of typing."""
    text = bare(text)
    notes = sum("|" not in sign for sign in SIGN.findall(text))
    strays = _FOREIGN.findall(normalize("NFKD", SIGN.sub("", text)))
    if strays:
        return len(strays) == 1 and notes >= 12 and not (_VOWEL.match(strays[0]) and strays[0].islower())
    return notes >= 4 or (notes > 0 and "|" in text)


def closes_a_cycle(text: str) -> bool:
    return "||" in text and is_swaras(text)
