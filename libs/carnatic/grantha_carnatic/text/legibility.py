"""Whether text is words: syllables that its script can have, and no font's private code."""

import re
from functools import lru_cache
from string import punctuation
from unicodedata import category

_BLOCKS = (0x0900, 0x0B80, 0x0C00, 0x0C80, 0x0D00)


def _in_every_block(*spans: tuple[int, int]) -> str:
    return "".join(f"{chr(block + first)}-{chr(block + last)}" for block in _BLOCKS for first, last in spans)


_CONSONANT = _in_every_block((0x15, 0x39), (0x3C, 0x3C), (0x58, 0x5F)) + "\u200c\u200d"
_VOWEL_SIGN = _in_every_block((0x3E, 0x4C))
_VIRAMA = _in_every_block((0x4D, 0x4D))
_LETTER = _in_every_block((0x05, 0x39), (0x3E, 0x4D))
_LATIN = "A-Za-z¡-ÿ"
_UNASSIGNED = "".join(
    sign for block in _BLOCKS for at in range(0x80) if category(sign := chr(block + at)) == "Cn"
)
_MALFORMED = re.compile(
    rf"[{_VOWEL_SIGN}{_VIRAMA}](?<![{_CONSONANT}1-4¹²³⁴].)(?<!ു്)"  # a sign with no consonant to carry it
    rf"|[{_LETTER}](?![¹²³])[{_LATIN}]|[{_LATIN}](?<![¹²³])[{_LETTER}]"
    rf"|[{_UNASSIGNED}\ufffd\ue000-\uf8ff\U000f0000-\U000fffff]"
)
# What each font's commonest signs look like when its codes are taken for Latin.
_LEGACY_FONTS = {
    "Nudi or Baraha": re.compile("[ÀÁÉÄ]"),
    "TSCII or TAB": re.compile("[¡¢¸¾ýõòìø÷]"),
    "Bamini": re.compile(r"[a-zA-Z];"),
    "Kruti Dev": re.compile(r"k[ksSaZ]|[a-z]s[a-z]?\b"),
}
_CODE = re.compile(
    r"""[¡-¬®-±µ-¿ÆÐ×ØÞßæð÷øþƒ] | [a-zÀ-ÿ][À-Þ] | [a-zA-Z][;\[\]{}<>=%@\#$`]{1,2}[a-zA-Z] | [a-z][?+][a-z]
    | ^[a-z]{1,2}\.[a-z]{3} | ^[^aeiouy]+;$""",
    re.VERBOSE,
)
_UNSAYABLE = re.compile(
    r"""^[^aeiouy]{3,}$ | [b-dgjkpqtvwxz]{4} | ^(?:h[^aeiourlmnyv]|l[^aeiouyl]|[jw][bcdfgklpqstx]|ifr)
    | f[bdgjkpqvwxz] | [bgjqvwxz]f | [dkpst]f(?![auioeyrl]) | lsf | q(?!u) | [xz][dgjkqw] | [bdgjkpqtv]x
    | j[dfgklpqstwx] | [fgklpqstvwx]j | [bdg]k""",
    re.VERBOSE,
)
"""Runs of letters that neither English nor a romanised lyric has."""
_SWARAS = re.compile(r"[srgmpdn\W\d_]+", re.IGNORECASE)


def malformed_words(text: str) -> list[str]:
    if text.isascii() or not _MALFORMED.search(text):
        return []
    return [word for word in text.split() if _MALFORMED.search(word)]


def is_font_code(text: str) -> bool:
    """Whether Latin letters stand for another script's glyphs, as they do in a font made before Unicode."""
    words = [*filter(_is_telling, text.split())]
    odd = sum(map(len, filter(_is_code, words)))
    return len(words) > 1 and odd > sum(map(len, words)) / 2 and "://" not in text


@lru_cache(maxsize=4096)
def _is_telling(word: str) -> bool:
    return len(word) > 2 and not _SWARAS.fullmatch(word)


@lru_cache(maxsize=4096)
def _is_code(word: str) -> bool:
    letters = word.strip(punctuation)
    is_acronym = letters.isupper() or not any(map(str.isalpha, letters))
    return bool(
        _CODE.search(word) or (not is_acronym and letters.isascii() and _UNSAYABLE.search(letters.lower()))
    )


def likely_font(text: str) -> str:
    return next(
        (name for name, sign in _LEGACY_FONTS.items() if len(sign.findall(text)) > len(text) / 25),
        "none that we know",
    )
