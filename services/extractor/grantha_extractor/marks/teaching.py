"""Learns the habits of a whole source from its marked documents, as if they were one book."""

from collections.abc import Iterable
from itertools import chain

from grantha_contracts.marks import Habit, Marking
from grantha_extractor.marks.line_sets import TraitIndex
from grantha_extractor.marks.markable import MarkableDraft
from grantha_extractor.marks.spreading import Spreading
from grantha_extractor.marks.traits import traits_of
from grantha_extractor.text.lines import Line


def habits_shared(documents: Iterable[tuple[MarkableDraft, Marking]]) -> list[Habit]:
    each = [(draft, draft.placed(marking)) for draft, marking in documents]
    lines, starts = list[Line](), list[int]()
    for draft, own in each:
        starts += [len(lines) + at for at in draft.drafted_starts(own)]
        lines += own
    index = TraitIndex(lines, chain.from_iterable(traits_of(own) for _, own in each))
    return [lesson.habit for lesson in Spreading(lines, index, starts, ()).lessons]
