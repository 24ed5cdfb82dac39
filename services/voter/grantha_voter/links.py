"""Which stretches of two lyrics are the same passage, whatever their scripts and their headings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from grantha_contracts.record import SectionType

_LIKENESS = 0.58  # unrelated lyrics come to about 0.4
_CHANCE = 3  # a short passage must be the more alike, by this many sounds
_SAME_HEADING = 1.15  # so that a pallavi links to the pallavi, and not to its return in a charanam
_OVERLAP = 0.3


class SectionSounds(NamedTuple):
    type: SectionType
    sounds: str


class Stretch(NamedTuple):
    """Some of the sounds of one section, which is counted from 0."""

    section: int
    start: int
    end: int

    def overlaps(self, other: "Stretch") -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        shorter = min(self.end - self.start, other.end - other.start)
        return self.section == other.section and shared > _OVERLAP * shorter


class Link(NamedTuple):
    own: Stretch
    voted: Stretch
    weight: float


def link(own: Sequence[SectionSounds], voted: Sequence[SectionSounds]) -> list[Link]:
    """The weightiest links that claim no stretch twice, in the order of the witness's own text."""
    candidates = [
        found
        for own_index, own_passage in enumerate(own)
        for voted_index, voted_passage in enumerate(voted)
        for found in _best_link(own_index, own_passage, voted_index, voted_passage)
    ]
    candidates.sort(key=lambda found: (-found.weight, abs(found.own.section - found.voted.section)))
    kept: list[Link] = []
    for found in candidates:
        if not any(found.own.overlaps(other.own) or found.voted.overlaps(other.voted) for other in kept):
            kept.append(found)
    return sorted(kept)


def nearly_equal(first: str, second: str) -> bool:
    """So alike that neither can hold another section besides."""
    return Levenshtein.distance(first, second, score_cutoff=8) <= min(8, len(first) // 8)


def _best_link(own_index: int, own: SectionSounds, voted_index: int, voted: SectionSounds) -> Iterator[Link]:
    """The two whole, or the shorter inside the longer."""
    if not (own.sounds and voted.sounds):
        return
    inside = fuzz.partial_ratio_alignment(own.sounds, voted.sounds)
    assert inside is not None
    whole = Stretch(own_index, 0, len(own.sounds)), Stretch(voted_index, 0, len(voted.sounds))
    part = (
        Stretch(own_index, inside.src_start, inside.src_end),
        Stretch(voted_index, inside.dest_start, inside.dest_end),
    )
    for here, there in (part, whole):
        first, second = own.sounds[here.start : here.end], voted.sounds[there.start : there.end]
        longer = max(len(first), len(second))
        distance = Levenshtein.distance(first, second)
        if longer - distance >= _LIKENESS * longer + _CHANCE or first == second == own.sounds == voted.sounds:
            weight = (longer - distance) ** 2 / longer
            yield Link(here, there, weight * (_SAME_HEADING if own.type == voted.type else 1))
            return
