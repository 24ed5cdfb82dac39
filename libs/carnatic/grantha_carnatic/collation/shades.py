"""Where two exact spellings of the same words differ in vowel length, aspiration or retroflexion."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from grantha_carnatic.collation.wording import Wording
from grantha_carnatic.text.letters import Orthography, as_sung, coarse

_VOWELS = frozenset("aiueo")
_BY_CONVENTION = ({"ś", "ṣ"}, {"n", "ñ"}, {"n", "ṅ"}, {"r", "ṟ"}, {"c", "ch"}, {"t", "th"})
"""A loose romanisation leaves these to its reader."""
_CLEAR = 2
"""How many letters must agree on each side. With fewer, the difference is part of a larger one."""


class _Letter(NamedTuple):
    sign: str
    sound: int
    """About where it is in the wording's sounds: within its own word."""
    opens: bool
    closes: bool


def shades(base: Wording, own: Orthography, other: Wording, its: Orthography) -> Iterator[int]:
    """The places in the base's sounds at which the two texts differ in one of these ways."""
    if not (own.holds_for(" ".join(base.words)) and its.holds_for(" ".join(other.words))):
        return
    mine, theirs = _spelt(base, own, its), _spelt(other, its, own)
    if [each.sign for each in mine] == [each.sign for each in theirs]:
        return
    is_loose = own.scheme.looseness or its.scheme.looseness
    rough = ([coarse(each.sign) for each in letters] for letters in (mine, theirs))
    for run in Levenshtein.opcodes(*rough).as_matching_blocks():
        first = _CLEAR if run.a or run.b else 0
        last = run.size - (_CLEAR if (run.a + run.size, run.b + run.size) != (len(mine), len(theirs)) else 0)
        for step in range(first, last):
            here, there = mine[run.a + step], theirs[run.b + step]
            is_convention = is_loose and {here.sign, there.sign} in _BY_CONVENTION
            if here.sign != there.sign and not is_convention and not _is_sandhi(here, there):
                yield here.sound


def same_shade(first: str, own: Orthography, second: str, its: Orthography) -> bool:
    return not any(True for _ in shades(Wording(first), own, Wording(second), its))


def _is_sandhi(here: _Letter, there: _Letter) -> bool:
    """Whether the letters differ only because one text joins two words that the other prints apart."""
    is_joint = (here.opens, here.closes) != (there.opens, there.closes)
    return is_joint and (coarse(here.sign) in _VOWELS or here.closes != there.closes)


def _spelt(wording: Wording, own: Orthography, other: Orthography) -> list[_Letter]:
    words = [own.letters(word, other) for word in wording.words]
    sung = as_sung([sign for signs in words for sign in signs])
    return [
        _Letter(next(sung), start + at * (end - start) // size, at == 0, at == size - 1)
        for size, start, end in zip(map(len, words), wording.breaks, wording.breaks[1:], strict=False)
        for at in range(size)
    ]
