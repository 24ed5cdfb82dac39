"""Tells a difference of spelling from a difference of reading.

It works on match keys, which have already lost vowel length, aspiration and retroflexion.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from grantha_carnatic.collation.mismatches import Mismatch
from grantha_carnatic.collation.wording import Excerpt, Wording
from grantha_carnatic.text.keys import loosen


class _Fold(NamedTuple):
    sounds: str
    become: str
    where_printed: str = ""


# A consonant that the key takes for ṛ: doubled, or at the start of a word that the margin cut.
_BARE_R = r"(?:\b|r)r[b-df-hj-np-tv-zṇṣśṭḍ]"
_ALWAYS = (
    _Fold("(?<=[eo])a", ""),  # an avagraha
    _Fold("ei", "ai"),
    _Fold("e", "i", where_printed="[Ee]e"),  # ī to some, ē to others
    _Fold("o", "u", where_printed="[Oo]o"),
    _Fold("ru", "ri"),  # the key of a word that starts with ru takes it for ṛ
    _Fold("ri(?![aeiou])", "r", where_printed=_BARE_R),
    _Fold("m(?![aeiou])", "n"),  # an anusvara, or the nasal that it stands for
    _Fold("d(?![aeiouryv])", "t"),  # sat-guru, sadguru
    _Fold(r"(.)\1+", r"\1"),
)
_CASUAL = (
    _Fold("(?<![aeiou])ra", "ri"),  # ṛ
    _Fold("i(?=a)", "y"),
)
_UNVOICED = str.maketrans("gjdb", "kctp")

_CONTEXT = 3  # sounds on each side of an edit, enough for any fold
_JOINT = re.compile("[aeiou]{0,2}[yvmn]?[aeiou]{0,2}")
_SOFTENED = {"k": "[kgn]", "t": "[tdnjl]?", "p": "[pbm]"}
_VOWELS = tuple("aeiou")
_BRACKETED = re.compile(r"[(\[].*[)\]]\W*")


@dataclass(frozen=True)
class Spelling:
    """What counts as spelling between two witnesses."""

    language: str | None
    casual: bool
    """Whether either is written in a way that doesn't show its sounds exactly."""
    refrain: str
    """The sounds of the pallavi."""

    def same(self, first: Excerpt, second: Excerpt) -> bool:
        printed = f"{first.text} {second.text}"
        return self._plain(first.sounds, printed) == self._plain(second.sounds, printed)

    def explains(self, edit: Mismatch, base: Wording, other: Wording) -> bool:
        sides = (base, edit.start, edit.end), (other, edit.other_start, edit.other_end)
        mine, its = (wording.excerpt(start, end) for wording, start, end in sides)
        if not (mine.sounds and its.sounds) and self._is_cue(max(mine, its), edit.end == len(base.sounds)):
            return True
        if (
            _JOINT.fullmatch(mine.sounds)
            and _JOINT.fullmatch(its.sounds)
            and any(_is_hiatus(*s) for s in sides)
        ):
            return True
        before, after = (
            min(_CONTEXT, edit.start, edit.other_start),
            min(_CONTEXT, *(len(w.sounds) - end for w, _, end in sides)),
        )
        widened = [(wording, start - before, end + after) for wording, start, end in sides]
        if self.same(*(wording.excerpt(start, end) for wording, start, end in widened)):
            return True
        words = [_words(*each) for each in widened]
        return _join_to(*words) or _join_to(*reversed(words))

    def _is_cue(self, extra: Excerpt, ends_section: bool) -> bool:
        """Words in brackets, or the pallavi's opening again at the end of a section."""
        opening = Excerpt(self.refrain[: len(extra.sounds)], "")
        is_opening = len(extra.sounds) >= _CONTEXT and self.same(extra, opening)
        return bool(_BRACKETED.fullmatch(extra.text)) or (ends_section and is_opening)

    def _plain(self, sounds: str, printed: str) -> str:
        for fold in (*_CASUAL * self.casual, *_ALWAYS):
            if re.search(fold.where_printed, printed):
                sounds = re.sub(fold.sounds, fold.become, sounds)
        if self.casual or self.language == "ta":
            return loosen(sounds)
        # Telugu voices a stop after certain words, and not everyone writes it so.
        return sounds.translate(_UNVOICED) if self.language == "te" else sounds


def _is_hiatus(wording: Wording, start: int, end: int) -> bool:
    """Whether two vowels meet across a word break here, as they do where a compound is printed apart."""
    sounds = wording.sounds
    return any(
        place in wording.breaks and sounds.endswith(_VOWELS, 0, place) and sounds.startswith(_VOWELS, place)
        for place in range(start, end + 1)
    )


def _words(wording: Wording, start: int, end: int) -> list[str]:
    cuts = [start, *(place for place in wording.breaks if start < place < end), end]
    return [wording.sounds[begin:finish] for begin, finish in pairwise(cuts)]


def _join_to(apart: list[str], joined: list[str]) -> bool:
    """Whether sandhi turns `apart` into `joined`: ādi upāsitam, vāk ātmakam, sat cit ānanda."""
    pattern = " ".join(map(re.escape, apart))
    pattern = re.sub("[aeiou]+ [aeiou]+", _JOINT.pattern, pattern)
    pattern = re.sub("([ktp]) ", lambda last: _SOFTENED[last[1]], pattern).replace(" ", "")
    return len(apart) > len(joined) and bool(re.fullmatch(pattern, "".join(joined)))
