"""Tells a difference of spelling from a difference of reading."""

import re

from grantha_carnatic.keys import loosen

# These apply to match keys, which have already lost vowel length, aspiration and retroflexion.
_SPELLINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"m(?![aeiou])", "n"),  # an anusvara, or the nasal that it stands for
        (r"(.)\1+", r"\1"),
        (r"(?<=[aeiou])[yv](?=[aeiou])", ""),  # a glide between two words
    )
)


def same_words(first: str, second: str, *, tamil: bool) -> bool:
    """Whether two runs of sounds spell the same words. Tamil writes no voicing, so it is spelt every way."""
    return _plain(first, tamil) == _plain(second, tamil)


def _plain(sounds: str, tamil: bool) -> str:
    for pattern, replacement in _SPELLINGS:
        sounds = pattern.sub(replacement, sounds)
    return loosen(sounds) if tamil else sounds
