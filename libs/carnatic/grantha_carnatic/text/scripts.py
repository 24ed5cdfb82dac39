"""Which script a text is in, and rough Latin spellings by which readers know a word in any of them."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from string import ascii_lowercase
from typing import get_args

from grantha_contracts.record import LyricVariant, Script

_BLOCKS: dict[int, Script] = {
    0x0900: "devanagari",
    0x0B80: "tamil",
    0x0C00: "telugu",
    0x0C80: "kannada",
    0x0D00: "malayalam",
}
_SCRIPT_CODES = dict(zip(get_args(Script), ("Latn", "Deva", "Taml", "Telu", "Knda", "Mlym"), strict=True))
_INDIC_LETTER = re.compile("[" + "".join(f"{chr(at + 0x05)}-{chr(at + 0x39)}" for at in _BLOCKS) + "]")
_LATIN_LETTER = re.compile("[A-Za-zÀ-ɏḀ-ỿ]")
_LETTER_OR_SIGN = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0d7f\u200c\u200d])"
WORD_IN_ANY_SCRIPT = re.compile(f"’?{_LETTER_OR_SIGN}+(?:’{_LETTER_OR_SIGN}+)*")

# The five blocks put the same sound at the same offset. A vowel sign starts with `_NO_A`, which
# takes back the vowel that its consonant brought.
_NO_A = "\b"
_CONSONANTS = "k kh g gh n c ch j jh n t th d dh n t th d dh n n p ph b bh m y r r l l zh v s s s h"
_VOWELS = "a a i i u u r l e e e ai o o o au"
_SIGNS = "a i i u u r r e e e ai o o o au"
_BY_OFFSET = {
    0x01: ["m", "m", "h"],
    0x05: _VOWELS.split(),
    0x15: [consonant + "a" for consonant in _CONSONANTS.split()],
    0x3C: ["", ""],
    0x3E: [*(_NO_A + sign for sign in _SIGNS.split()), _NO_A],
    0x66: list("0123456789"),
}
_MALAYALAM_CHILLUS = dict(zip("ൺൻർൽൾൿ", "nnrllk", strict=True))

_UNVOICED = bytes.maketrans(b"gjdbwfz", b"kctpvps")
_SILENT = bytes(code for code in range(128) if chr(code) not in ascii_lowercase or chr(code) == "h")
_DOUBLED = re.compile(r"(.)(?=\1)")
_LONGEST_REMEMBERED = 200
_UNCHANGED = [*map(chr, range(0x2020))]


def translation(changes: Mapping[str, str]) -> list[str]:
    """A table for `str.translate`, which reads a list twice as fast as a dict."""
    table = [*_UNCHANGED, *map(chr, range(len(_UNCHANGED), ord(max(changes)) + 1))]
    for old, new in changes.items():
        table[ord(old)] = new
    return table


def _spellings() -> list[str]:
    table = translation(_MALAYALAM_CHILLUS)
    for code in (*range(0x41, 0x250), *range(0x1E00, 0x1F00)):
        table[code] = unicodedata.normalize("NFD", chr(code))[0].lower()
    for code in (*range(0x300, 0x370), 0x200C, 0x200D):
        table[code] = ""
    for block in _BLOCKS:
        for offset, letters in _BY_OFFSET.items():
            table[block + offset : block + offset + len(letters)] = letters
    return table


_SPELLINGS = _spellings()


def script_of(text: str) -> Script | None:
    """The text's script, or None if it has no letter of the six scripts."""
    indic = None if text.isascii() else _INDIC_LETTER.search(text)
    if indic and (not _LATIN_LETTER.search(text) or len(_LATIN_LETTER.findall(text)) < len(text) / 2):
        return _BLOCKS[ord(indic[0]) & ~0x7F]
    return "latin" if _LATIN_LETTER.search(text) else None


def romanised(text: str) -> str:
    """The text in lower-case Latin letters, without diacritics or vowel length. Not for showing to anyone."""
    if text.isascii():
        return text.lower()
    return _romanised_line(text) if len(text) <= _LONGEST_REMEMBERED else _romanised(text)


def _romanised(text: str) -> str:
    return text.translate(_SPELLINGS).replace("a" + _NO_A, "").replace(_NO_A, "")


_romanised_line = lru_cache(maxsize=512)(_romanised)  # a reader tests each line of a song in several ways


def sound(text: str) -> str:
    """The letters that all spellings agree on, Tamil's too: no aspiration, voicing or doubling."""
    return _line_sound(text) if len(text) <= _LONGEST_REMEMBERED else _sound(text)


def _sound(text: str) -> str:
    letters = romanised(text).replace("ee", "i").replace("oo", "u").encode("ascii", "ignore")
    return _DOUBLED.sub("", letters.translate(_UNVOICED, _SILENT).decode())


_line_sound = lru_cache(maxsize=4096)(_sound)


def language_tag(variant: LyricVariant) -> str:
    """The lyric's language and script as a BCP 47 tag, such as `te-Latn`."""
    return f"{variant.language or 'und'}-{_SCRIPT_CODES[variant.script]}"
