"""Tells a difference of spelling from a difference of reading.

It works on match keys, which have already lost vowel length, aspiration and retroflexion.
"""

import re
from dataclasses import dataclass

from grantha_carnatic.keys import loosen

from grantha_voter.edits import Edit
from grantha_voter.wording import Wording

_CONTEXT = 3  # sounds on each side of an edit, enough for any rule below
_SPELLINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"m(?![aeiou])", "n"),  # an anusvara, or the nasal that it stands for
        (r"(.)\1+", r"\1"),
        (r"(?<=[eo])a", ""),  # an avagraha
    )
)
_JOINT = re.compile("[aeiou]{0,2}[yvmn]?[aeiou]{0,2}")
_VOWELS = tuple("aeiou")


@dataclass(frozen=True)
class Spelling:
    """What counts as spelling in one krithi."""

    language: str | None
    refrain: str
    """The sounds of its pallavi."""

    def same(self, first: str, second: str) -> bool:
        return self._plain(first) == self._plain(second)

    def explains(self, edit: Edit, base: Wording, other: Wording) -> bool:
        mine, its = base.sounds[edit.start : edit.end], other.sounds[edit.other_start : edit.other_end]
        before, after = base.sounds[: edit.start][-_CONTEXT:], base.sounds[edit.end :][:_CONTEXT]
        sides = (base, edit.start, edit.end), (other, edit.other_start, edit.other_end)
        is_sandhi = all(map(_JOINT.fullmatch, (mine, its))) and any(_is_hiatus(*side) for side in sides)
        is_cue = not (after or (mine and its)) and self._opens_refrain(mine or its)
        return is_sandhi or is_cue or self.same(before + mine + after, before + its + after)

    def _opens_refrain(self, sounds: str) -> bool:
        return len(sounds) >= _CONTEXT and self.same(sounds, self.refrain[: len(sounds)])

    def _plain(self, sounds: str) -> str:
        for pattern, replacement in _SPELLINGS:
            sounds = pattern.sub(replacement, sounds)
        return loosen(sounds) if self.language == "ta" else sounds


def _is_hiatus(wording: Wording, start: int, end: int) -> bool:
    """Whether two vowels meet across a word break here, as they do where a compound is printed apart."""
    sounds = wording.sounds
    return any(
        place in wording.breaks and sounds.endswith(_VOWELS, 0, place) and sounds.startswith(_VOWELS, place)
        for place in range(start, end + 1)
    )
