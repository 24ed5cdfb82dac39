"""A draft that can be read with any marks, one song at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from grantha_contracts.marks import Mark, Marking, StatedOfDocument
from grantha_extractor.draft import Draft
from grantha_extractor.marks.anchors import Anchoring
from grantha_extractor.marks.line_sets import TraitIndex
from grantha_extractor.marks.placing import placed
from grantha_extractor.marks.rereading import read_again
from grantha_extractor.marks.spreading import Lesson, Spreading
from grantha_extractor.marks.traits import traits_of
from grantha_extractor.marks.values import value_in
from grantha_extractor.roles.weights import SERIAL
from grantha_extractor.text.lines import Line, Passage


class SongSpan(NamedTuple):
    """The lines from one song's start to the next. Their reading depends on nothing outside the span."""

    lines: tuple[Line, ...]
    is_bounded: bool
    stated: StatedOfDocument


class MarkedDraft(NamedTuple):
    lines: list[Line]
    spans: list[SongSpan]
    lessons: list[Lesson]
    lost: list[Mark]


class MarkableDraft:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.lines = draft, draft.lines
        self._drafts = [each for each in draft.passages if each.with_surroundings]
        self._firsts = [each.with_surroundings[0].number for each in self._drafts]
        self._indexed: tuple[list[str], TraitIndex] | None = None

    @cached_property
    def anchoring(self) -> Anchoring:
        return Anchoring(self.lines)

    def passages(self, marking: Marking, suggested: Sequence[Mark] = ()) -> tuple[list[Passage], list[Mark]]:
        """All passages, and the marks whose lines are gone."""
        if marking == Marking() and not suggested:
            return self.draft.passages, []
        book = self.marked(marking, suggested)
        return [passage for span in book.spans for passage in self.read(span)], book.lost

    def marked(self, marking: Marking, suggested: Sequence[Mark] = ()) -> MarkedDraft:
        """`suggested` are a model's marks. They teach nothing, and give way to a person's and to habits."""
        lines, lost = placed(self.lines, self.anchoring, marking.marks, suggested)
        spread = Spreading(lines, self._index(lines), self.drafted_starts(lines), marking.habits)
        stated = marking.stated.but(
            composer=_composer_of_all(lines, spread.starts) or marking.stated.composer
        )
        edges = sorted({0, *self._edges(lines, set(spread.starts)), len(lines)})
        spans = [
            SongSpan(tuple(lines[start:end]), spread.is_bounded, stated) for start, end in pairwise(edges)
        ]
        return MarkedDraft(lines, spans, spread.lessons, lost)

    def placed(self, marking: Marking) -> list[Line]:
        """The lines with the marks themselves, and none that a habit gives."""
        return placed(self.lines, self.anchoring, marking.marks, ()).lines

    def drafted_starts(self, lines: Sequence[Line]) -> list[int]:
        """A data set's record counts too, even if no lyric was found in it."""
        firsts = ((each.lines[0], each.is_composition) for each in self._drafts if each.lines)
        numbers = {line.number for line, is_song in firsts if is_song or line.shows(SERIAL)}
        return [at for at, line in enumerate(lines) if line.number in numbers and not line.part]

    def passage_at(self, number: int) -> Passage:
        return self._drafts[bisect_right(self._firsts, number) - 1]

    def _index(self, lines: Sequence[Line]) -> TraitIndex:
        """The traits change only if a line is cut or corrected, so the last index is kept."""
        texts = [line.text for line in lines]
        if not self._indexed or self._indexed[0] != texts:
            self._indexed = texts, TraitIndex(lines, traits_of(lines))
        return self._indexed[1]

    def read(self, span: SongSpan) -> list[Passage]:
        lines = span.lines
        first, last = (bisect_right(self._firsts, lines[at].number) for at in (0, -1))
        drafts = self._drafts[first - 1 : last]
        is_marked = any(line.marks for line in lines)
        if not is_marked and list(lines) == drafts[0].with_surroundings and not span.is_bounded:
            passages = drafts
        elif not is_marked and all(line.role == "furniture" for line in lines):
            passages = [Passage(drafts[0].reader, lines, is_composition=False)]
        else:
            passages = read_again(lines, drafts, is_bounded=span.is_bounded)
        return [replace(each, stated=span.stated) for each in passages]

    def _edges(self, lines: Sequence[Line], starts: set[int]) -> Iterator[int]:
        """A song that starts where it did keeps the furniture above it."""
        at_of = {line.number: at for at, line in enumerate(lines) if not line.part}
        for draft, first in zip(self._drafts, self._firsts, strict=True):
            top = at_of[first]
            start = at_of[draft.lines[0].number] if draft.lines else top
            if not draft.is_composition:
                yield top
            elif start in starts and not lines[start].marks and starts.isdisjoint(range(top, start)):
                starts.remove(start)
                yield top
        yield from starts


def _composer_of_all(lines: Sequence[Line], starts: Sequence[int]) -> str | None:
    """A composer who is marked above the first song is the whole book's."""
    for line in lines[: starts[0] if starts else 0]:
        if mark := line.marked("composer"):
            return mark.value or value_in(line.text, "composer")
    return None
