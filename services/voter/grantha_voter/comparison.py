"""Where one witness's text of a section departs from the base text."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from grantha_voter.spelling import same_words
from grantha_voter.wording import Wording

_CONTEXT = 3  # sounds; a shorter agreement between two edits is chance
_LONG = 2000  # sounds; difflib aligns as a reader would, but in quadratic time


class Edit(NamedTuple):
    """A span of the base's sounds, and the span that stands for it in the other text."""

    start: int
    end: int
    other_start: int
    other_end: int


class Comparison:
    def __init__(self, base: Wording, other: Wording, *, refrain: str, tamil: bool) -> None:
        self.base, self.other = base, other
        self._refrain, self._tamil = refrain, tamil
        self._edits = [self._to_word_breaks(edit) for edit in _edits(base.sounds, other.sounds)]
        self.departures = [
            edit for edit in self._edits if not (self._is_spelling(edit) or self._is_cue(edit))
        ]

    def reading(self, words: range) -> tuple[str, str] | None:
        """The other text's words and sounds in place of these words of the base; None if it agrees."""
        start, end = self.base.breaks[words.start], self.base.breaks[words.stop]
        within = [edit for edit in self.departures if start <= edit.start and edit.end <= end]
        if not within:
            return None
        other_start = min(self._project(start), within[0].other_start)
        other_end = max(self._project(end, closing=True), within[-1].other_end)
        printed = self.other.printed(self.other.words_at(other_start, other_end))
        return printed if other_end > other_start else "", self.other.sounds[other_start:other_end]

    def _project(self, sound: int, *, closing: bool = False) -> int:
        """The place in the other text that answers to a place in the base. Words added there lie outside."""
        shift = 0
        for edit in self._edits:
            if sound < edit.start or (closing and sound == edit.start):
                break
            if sound < edit.end:
                return edit.other_end if closing else edit.other_start
            shift = edit.other_end - edit.end
        return sound + shift

    def _to_word_breaks(self, edit: Edit) -> Edit:
        """Sounds that only one text has can often slide; if they can be whole words, they are."""
        if edit.start == edit.end:
            longer, start, end = self.other, edit.other_start, edit.other_end
        elif edit.other_start == edit.other_end:
            longer, start, end = self.base, edit.start, edit.end
        else:
            return edit
        rest = longer.sounds[:start] + longer.sounds[end:]
        for shift in sorted(range(1 - _CONTEXT, _CONTEXT), key=abs):
            if {start + shift, end + shift} <= set(longer.breaks) and rest == (
                longer.sounds[: start + shift] + longer.sounds[end + shift :]
            ):
                return Edit(*(place + shift for place in edit))
        return edit

    def _is_spelling(self, edit: Edit) -> bool:
        before = self.base.sounds[: edit.start][-_CONTEXT:]
        after = self.base.sounds[edit.end :][:_CONTEXT]
        mine, its = self._sounds(edit)
        return same_words(before + mine + after, before + its + after, tamil=self._tamil)

    def _is_cue(self, edit: Edit) -> bool:
        """The pallavi's opening, printed again with no brackets where the section ends."""
        mine, its = self._sounds(edit)
        extra = mine or its
        if (mine and its) or edit.end < len(self.base.sounds) or len(extra) < _CONTEXT:
            return False
        return same_words(extra, self._refrain[: len(extra)], tamil=self._tamil)

    def _sounds(self, edit: Edit) -> tuple[str, str]:
        return self.base.sounds[edit.start : edit.end], self.other.sounds[edit.other_start : edit.other_end]


def _edits(base: str, other: str) -> Iterator[Edit]:
    if max(len(base), len(other)) > _LONG:
        blocks = [
            (found.a, found.b, found.size) for found in Levenshtein.opcodes(base, other).as_matching_blocks()
        ]
    else:
        blocks = list(SequenceMatcher(None, base, other, autojunk=False).get_matching_blocks())
    here = there = 0
    for start, other_start, size in blocks:
        at_an_end = start == other_start == 0 or (start + size, other_start + size) == (len(base), len(other))
        if size >= _CONTEXT or at_an_end:
            if (start, other_start) != (here, there):
                yield Edit(here, start, there, other_start)
            here, there = start + size, other_start + size
