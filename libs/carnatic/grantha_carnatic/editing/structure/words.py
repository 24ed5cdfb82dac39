"""A section as a row of words, and where some of its words stand in another script or edition."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_carnatic.editing.places import heard
from grantha_carnatic.text.keys import without_cues
from grantha_contracts.composition import AttestedVariant
from grantha_contracts.record import SectionText
from grantha_contracts.standing import Landmark

_WORD = re.compile(r"\S+\s*")
_SAME_WORDS = 65
_SHORTEST_RUN = 3
"""In sounds. It is also how far a cut may shift in order to fall between two lines."""


class SungWord(NamedTuple):
    text: str
    """With the space that follows it."""
    order: int
    line: int
    """The section, and the line counted from 0, in which it stood before the edit."""
    is_fast: bool


def words_at(lyric: AttestedVariant, order: int) -> list[SungWord]:
    return [
        SungWord(word, order, number, part.madhyamakala_line is not None and number >= part.madhyamakala_line)
        for part in lyric.sections
        if part.section_order == order
        for number, line in enumerate(part.text.split("\n"))
        for word in _WORD.findall(f"{line} ")
    ]


def in_lines(words: Sequence[SungWord]) -> list[list[SungWord]]:
    return [list(line) for _, line in groupby(words, key=lambda word: word[1:])]


def written(words: Sequence[SungWord], order: int, continues: Sequence[int]) -> SectionText:
    """A madhyamakala passage runs to its section's end, so a fast line that is moved in marks no slow one."""
    lines = in_lines(words)
    slow = [at for at, line in enumerate(lines) if not line[0].is_fast]
    own = (at for at, line in enumerate(lines) if line[0].is_fast and line[0].order in continues)
    fast_from = max(slow, default=-1) + 1 if words[-1].is_fast else next(own, None)
    text = "\n".join("".join(word.text for word in line).strip() for line in lines)
    return SectionText(section_order=order, text=text, madhyamakala_line=fast_from)


def words_before(text: str, line: int) -> int:
    """How many words stand above a line, which is counted from 1."""
    return sum(len(each.split()) for each in text.split("\n")[: line - 1])


def span_in(text: str | None, landmark: Landmark) -> tuple[int, int] | None:
    """Where the landmark's words are in this text of its section. None if the text lacks them."""
    if not (text and landmark.text and landmark.words):
        return None
    return landmark.words if text == landmark.text else _span(text, landmark.text, *landmark.words)


def gap_in(text: str | None, landmark: Landmark) -> int:
    """How many words of this text stand before the place at which the landmark's words begin."""
    start, count = (landmark.words or (0, 0))[0], len((landmark.text or "").split())
    if not (text and start):
        return 0
    if start < count and (rest := span_in(text, landmark.but(words=(start, count)))):
        return rest[0]
    if start < count and (head := span_in(text, landmark.but(words=(0, start)))):
        return head[1]  # this text goes on in other words
    return len(text.split())


@lru_cache(maxsize=1 << 12)
def _span(text: str, quoted: str, first: int, end: int) -> tuple[int, int] | None:
    mine, its = _Sounds.of(text), _Sounds.of(quoted)
    start, stop = its.offsets[first], its.offsets[end]
    runs = [(a, b, size) for a, b, size in _runs(its.key, mine.key) if a < stop and a + size > start]
    if not runs:
        return None
    (a, b, _), (last_a, last_b, _) = runs[0], runs[-1]
    span = mine.word_at(b + start - a), mine.word_at(last_b + stop - last_a)
    sounds = mine.key[mine.offsets[span[0]] : mine.offsets[span[1]]]
    return span if fuzz.ratio(sounds, its.key[start:stop]) >= _SAME_WORDS else None


@lru_cache(maxsize=1 << 10)
def _runs(first: str, second: str) -> list[tuple[int, int, int]]:
    if first == second:
        return [(0, 0, len(first))]
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    return [each for each in blocks if each.size >= _SHORTEST_RUN]


class _Sounds(NamedTuple):
    key: str
    offsets: list[int]
    """Where in the key each word begins, and then the key's length."""
    line_starts: set[int]

    @classmethod
    def of(cls, text: str) -> "_Sounds":
        """A cue of the pallavi counts as silent, so that it stays with the line which it ends."""
        keys: list[str] = []
        starts = set()
        for line in text.split("\n"):
            starts.add(len(keys))
            sung = len(without_cues(line).split())
            keys += [heard(word) if at < sung else "" for at, word in enumerate(line.split())]
        return cls("".join(keys), [0, *accumulate(map(len, keys))], starts | {len(keys)})

    def word_at(self, offset: int) -> int:
        def distance(at: int) -> float:
            return abs(self.offsets[at] - offset) - (_SHORTEST_RUN - 0.5) * (at in self.line_starts)

        return min(reversed(range(len(self.offsets))), key=distance)
