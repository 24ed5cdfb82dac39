"""Where one witness's text of a section departs from the base text."""

from bisect import insort
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from grantha_carnatic.collation.mismatches import Mismatch, edits
from grantha_carnatic.collation.spelling import Spelling
from grantha_carnatic.collation.wording import Excerpt, Wording

_REACH = 14  # sounds; a compound that is longer than this is cut at the other text's word break


class SoundSpan(NamedTuple):
    """A range of the base text's sounds. It is empty where the other text adds words."""

    start: int
    end: int


class Comparison:
    def __init__(self, base: Wording, other: Wording, spelling: Spelling, shades: Iterable[int] = ()) -> None:
        """`shades` are places where the texts differ only in vowel length, aspiration or retroflexion."""
        self._base, self._other, self.spelling = base, other, spelling
        self._edits = edits(base, other)
        self._departures = [edit for edit in self._edits if not spelling.explains(edit, base, other)]
        self._coarse = list(self._departures)
        for sound in shades:
            if not any(edit.start <= sound < edit.end for edit in self._edits):
                there = self._opposite(sound)
                insort(self._departures, Mismatch(sound, sound + 1, there, there + 1))

    def only_shades(self, span: SoundSpan) -> bool:
        return not any(span.start <= edit.start and edit.end <= span.end for edit in self._coarse)

    def spans(self) -> list[SoundSpan]:
        """Each departure, widened to whole words."""
        return [self._widened(edit) for edit in self._departures]

    def reading(self, span: SoundSpan) -> Excerpt | None:
        """What the other text has in place of a span of the base; None if it agrees."""
        within = [edit for edit in self._departures if span.start <= edit.start and edit.end <= span.end]
        if not within:
            return None
        start = min(self._opposite(span.start), within[0].other_start)
        end = max(self._opposite(span.end, closing=True), within[-1].other_end)
        return self._other.excerpt(start, end)

    def _widened(self, edit: Mismatch) -> SoundSpan:
        leftward = ((place, self._opposite(place)) for place in range(edit.start - 1, -1, -1))
        onward = range(edit.end + 1, len(self._base.sounds) + 1)
        rightward = ((place, self._opposite(place, closing=True)) for place in onward)
        return SoundSpan(
            self._first_break(edit, (edit.start, edit.other_start), leftward),
            self._first_break(edit, (edit.end, edit.other_end), rightward),
        )

    def _first_break(self, edit: Mismatch, edge: tuple[int, int], beyond: Iterator[tuple[int, int]]) -> int:
        """The first word break that both texts share, if it is near; else the first break in either text.

        A break at the edit's edge doesn't count in a text with no sounds there: it would leave a bare ending.
        """
        mine, its = self._base.breaks, self._other.breaks
        near = list(islice(beyond, _REACH))
        for here, there in [edge, *near]:
            if here in mine and there in its:
                return here
        if (edge[0] in mine and edit.start < edit.end) or (
            edge[1] in its and edit.other_start < edit.other_end
        ):
            return edge[0]
        return next((here for here, there in chain(near, beyond) if here in mine or there in its), edge[0])

    def _opposite(self, sound: int, *, closing: bool = False) -> int:
        """The place in the other text that matches a place in the base, leaving out words added there."""
        shift = 0
        for edit in self._edits:
            if sound < edit.start or (closing and sound == edit.start):
                break
            if sound < edit.end:
                return edit.other_end if closing else edit.other_start
            shift = edit.other_end - edit.end
        return sound + shift
