"""The stretches in which two runs of sounds are not the same."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from grantha_carnatic.collation.wording import Wording

_CHANCE = 3  # sounds; two edits with a shorter agreement between them count as one
_SLIDE = 12
_LONG = 2000  # sounds; difflib aligns as a reader would, but in quadratic time


class Mismatch(NamedTuple):
    """A span of the base's sounds, and the span that stands for it in the other text."""

    start: int
    end: int
    other_start: int
    other_end: int


def edits(base: Wording, other: Wording) -> list[Mismatch]:
    found = list(_between_agreements(base.sounds, other.sounds))
    floor = 0
    for index, edit in enumerate(found):
        ceiling = found[index + 1].start if index + 1 < len(found) else len(base.sounds)
        room = range(max(floor - edit.start, -_SLIDE), min(ceiling - edit.end, _SLIDE) + 1)
        found[index] = _slid(edit, room, base, other)
        floor = found[index].end
    return found


def _between_agreements(base: str, other: str) -> Iterator[Mismatch]:
    if max(len(base), len(other)) > _LONG:
        matching = Levenshtein.opcodes(base, other).as_matching_blocks()
        blocks = [(block.a, block.b, block.size) for block in matching]
    else:
        blocks = list(SequenceMatcher(None, base, other, autojunk=False).get_matching_blocks())
    here = there = 0
    for start, other_start, size in blocks:
        at_an_end = start == other_start == 0 or (start + size, other_start + size) == (len(base), len(other))
        if size >= _CHANCE or at_an_end:
            if (start, other_start) != (here, there):
                yield Mismatch(here, start, there, other_start)
            here, there = start + size, other_start + size


def _slid(edit: Mismatch, room: range, base: Wording, other: Wording) -> Mismatch:
    """Where words rhyme, an insertion fits in several places. This moves it to word breaks if it can."""
    if edit.start == edit.end:
        longer, start, end = other, edit.other_start, edit.other_end
    elif edit.other_start == edit.other_end:
        longer, start, end = base, edit.start, edit.end
    else:
        return edit

    def rest(shift: int) -> str:
        return longer.sounds[: start + shift] + longer.sounds[end + shift :]

    def merit(shift: int) -> tuple[int, int]:
        return (start + shift in longer.breaks) + (end + shift in longer.breaks), -abs(shift)

    best = max((shift for shift in room if rest(shift) == rest(0)), key=merit)
    return Mismatch(*(place + best for place in edit))
