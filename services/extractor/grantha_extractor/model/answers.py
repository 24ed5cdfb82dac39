"""Finds the words that a model's answer points at. It can only point, so it can add none."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, cast

from pydantic import BaseModel

from grantha_carnatic.text.scripts import script_of
from grantha_contracts.marks import MarkRole
from grantha_contracts.record import SectionType
from grantha_extractor.model.prompts import Answer
from grantha_extractor.model.questions import Inquiry
from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.marked import FIELDS, OPENERS


class Misfit(Exception):
    """The answer doesn't fit the lines."""


class Extent(NamedTuple):
    """Words with one role, by their place in the `joined` lines."""

    start: int
    end: int
    role: MarkRole


def joined(texts: Sequence[str]) -> str:
    return f" {' '.join(texts)} "


def _numbered(answer: Answer, shown: Sequence[str]) -> Iterator[Extent]:
    tops = list(accumulate((len(text) + 1 for text in shown), initial=1))
    for mark in answer.marks:
        last = mark.to or mark.line
        if not 1 <= mark.line <= last <= len(shown):
            raise Misfit(f"the model marked lines {mark.line} to {last}, and was shown 1 to {len(shown)}")
        if (at := shown[mark.line - 1].find(words := clean(mark.words or ""))) < 0:
            raise Misfit(f"the model's words {words[:80]!r} are not in line {mark.line}")
        start = tops[mark.line - 1] + at
        end = start + len(words) if words and mark.role in FIELDS else tops[last] - 1
        yield Extent(start, end, mark.role)


class _CopiedSection(BaseModel):
    type: SectionType
    lines: list[str]


class _CopiedSong(BaseModel, extra="allow"):
    sections: list[_CopiedSection]


class CopiedAnswer(BaseModel):
    """What releases up to 0.3.0 stored: the lyric copied out, and the names beside it."""

    compositions: list[_CopiedSong]


def _copied(answer: CopiedAnswer, question: Inquiry, whole: str) -> Iterator[Extent]:
    """Each script's lines are taken in order. The readers' header holds, as it did in those releases."""
    ends: dict[str | None, int] = {}
    for song in answer.compositions:
        above, sung = max(ends.values(), default=0), []
        for section in song.sections:
            role = cast(MarkRole, section.type.lower().replace("_", "-"))
            for text in filter(None, map(clean, section.lines)):
                if (at := whole.find(f" {text} ", ends.get(script := script_of(text), 0))) < 0:
                    raise Misfit("the model's line is not at that place in the document")
                ends[script] = at + 1 + len(text)
                sung.append(Extent(at + 1, ends[script], role))
                role = "lyric"
        for field in FIELDS if sung else ():
            is_known = not above and getattr(question.record, field.replace("raga", "ragas"), None)
            if not is_known and (name := clean(getattr(song, field, None) or "")) and name in whole[above:]:
                sung.append(Extent(at := whole.index(name, above), at + len(name), field))
        yield from [min(sung)._replace(role="song"), *sung] if sung else ()


def extents_in(
    answer: Answer | CopiedAnswer, shown: Sequence[str], question: Inquiry, whole: str
) -> list[Extent]:
    """`shown` are the lines that the model saw. All that it marked of them must be in `whole`, unchanged."""
    if isinstance(answer, CopiedAnswer):
        found, seen = list(_copied(answer, question, whole)), whole
    else:
        found, seen = list(_numbered(answer, shown)), joined(shown)
    if not any(each.role in OPENERS for each in found):
        raise Misfit("the model found no song in it")
    if seen == whole:
        return found
    start, end = min(found).start, max(each.end for each in found)
    if (at := whole.find(seen[start - 1 : end + 1]) + 1) < 1:
        raise Misfit("the lines that the model marked have changed")
    return [Extent(each.start + at - start, each.end + at - start, each.role) for each in found]
