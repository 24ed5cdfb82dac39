"""Puts marks on a draft's lines: first the corrections of misread text, then the cuts, then the roles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grantha_contracts.marks import Mark
from grantha_extractor.marks.anchors import Anchoring
from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.lines import Author, Line, Marked
from grantha_extractor.text.marked import with_mark


class MarkedLines(NamedTuple):
    lines: list[Line]
    lost: list[Mark]
    """The marks whose lines, or whose words in them, are gone."""


def placed(
    lines: Sequence[Line], anchoring: Anchoring, marks: Sequence[Mark], suggested: Sequence[Mark]
) -> MarkedLines:
    """A model's `suggested` marks count only on the lines that no person has marked."""
    own, of_model = _by_line(marks, anchoring), _by_line(suggested, anchoring)
    placement = MarkedLines([], own.pop(None, []))
    for at, line in enumerate(lines):
        if at in own:
            placement.lines.extend(_marked(line, own[at], "person", placement.lost))
        else:
            placement.lines.extend(_marked(line, of_model[at], "model", []) if at in of_model else [line])
    return placement


def _by_line(marks: Sequence[Mark], anchoring: Anchoring) -> dict[int | None, list[Mark]]:
    on: defaultdict[int | None, list[Mark]] = defaultdict(list)
    for mark in marks:
        on[anchoring.find(mark.line)].append(mark)
    return on


def _marked(line: Line, marks: Sequence[Mark], by: Author, lost: list[Mark]) -> list[Line]:
    for mark in marks:
        if mark.role == "text" and (text := clean(mark.value or "")):
            line = line._replace(text=text, verdict=None, marks=(Marked("text", line.text, by),))
    cuts = {mark.value: line.text.find(mark.value, 1) for mark in marks if mark.role == "cut" and mark.value}
    starts = sorted({0, *(at for at in cuts.values() if at > 0)})
    parts = list(_parts(line, starts, {at: words for words, at in cuts.items()}, by))
    for mark in (each for each in marks if each.role != "text"):
        words = mark.value if mark.role == "cut" else mark.line.part
        if (start := cuts.get(words, -1) if words else 0) < 0:
            lost.append(mark)
        elif mark.role != "cut":
            at = starts.index(start)
            value = mark.value if mark.value and mark.value in parts[at].text else None
            parts[at] = with_mark(parts[at], Marked(mark.role, value, by, mark.teaches))
    return parts


def _parts(line: Line, starts: list[int], words: dict[int, str], by: Author) -> Iterator[Line]:
    for part, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True)):
        text = line.text[start:end].strip()
        if not part:
            yield line._replace(text=text, verdict=None) if end else line
        else:
            cut = (Marked("cut", words[start], by),)
            yield Line(text, *line[1:4], markup=line.markup, number=line.number, part=part, marks=cut)
