"""From what a person asks, one step after another, to a document's marks and the events that save them."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from grantha_application.proofreading.describing import describing, stated_value
from grantha_application.proofreading.opening import OpenDocument
from grantha_catalogue.queries import holdings
from grantha_catalogue.queries.catalogue import Catalogue, Conflict, NoEffect
from grantha_contracts.events.fetching import TYPED_IN
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.marking import LineMarked, StatedField, mark_id
from grantha_contracts.marks import Mark, Marking, MarkRole
from grantha_contracts.payload import Payload
from grantha_extractor.marks.markable import MarkableDraft
from grantha_extractor.proofs.requests import CannotMark, mark_on, mark_requested
from grantha_extractor.text.marked import disagree

_SHORTEST_ID, _MOST_STEPS_KEPT = 4, 2000


class MarkAt(NamedTuple):
    at: tuple[int, int]
    """The line's number and part, as a proof has them after the steps before this one."""
    role: MarkRole
    value: str | None = None
    teaches: bool = True


class MarkByWords(NamedTuple):
    request: str
    """`ROLE=START OF THE LINE`."""
    teaches: bool = True


class Unmark(NamedTuple):
    id: str
    """The mark's id, or its start."""


class Describe(NamedTuple):
    field: StatedField
    text: str
    """A blank one takes the statement back."""


MarkingStep = MarkAt | MarkByWords | Unmark | Describe


class WrongMark(NoEffect):
    """A step can't be taken. The message says why."""


def amended(document: OpenDocument, steps: Sequence[MarkingStep]) -> Marking:
    """The document's marking after the steps. Raises WrongMark."""
    taken = document.steps_taken
    if len(taken) > _MOST_STEPS_KEPT:
        taken.clear()

    def after(marking: Marking, step: MarkingStep) -> Marking:
        known = taken.get(key := (marking, step))
        return known or taken.setdefault(key, _after(document.reader.draft, marking, step))

    try:
        return reduce(after, steps, document.marking)
    except (CannotMark, ValueError) as why:
        raise WrongMark(f"{str(why)[0].upper()}{str(why)[1:]}.") from why


def saving(
    catalogue: Catalogue, document: OpenDocument, marking: Marking, signature: Signature
) -> list[Payload]:
    """The events, all of one decision, that give the document this marking. Raises Conflict."""
    if why := why_unmarkable(catalogue, document):
        raise Conflict(why)
    wanted = {mark_id(each): each for each in marking.marks}
    said: list[Payload] = [
        *(
            LineMarked(document_id=document.id, mark=each, signature=signature)
            for each in wanted.values()
            if each not in document.marking.marks
        ),
        *(
            each.but(is_withdrawn=True, signature=signature)
            for each in document.saved.marks
            if mark_id(each.mark) not in wanted
        ),
        *describing(catalogue, [document.id], dict(marking.stated), signature),  # type: ignore[arg-type]
    ]
    if not said:
        raise NoEffect("This would change nothing: the document is marked so already.")
    return said


def why_unmarkable(catalogue: Catalogue, document: OpenDocument) -> str | None:
    if document.fetch.url.startswith(TYPED_IN):
        return "It was typed in, so it has no misreading to mark. Correct what was typed."
    (held,) = holdings.standing_of(catalogue, [document.id])
    return "It is retracted, so marks would change nothing. Restore it first." if held.is_retracted else None


def _after(draft: MarkableDraft, marking: Marking, step: MarkingStep) -> Marking:
    match step:
        case Describe(field, text):
            return marking.but(stated=marking.stated.but(**{field: stated_value(field, text)}))
        case Unmark(start):
            return _without(draft, marking, start)
        case MarkByWords():
            mark = mark_requested(draft, draft.placed(marking), step.request)
        case MarkAt():
            mark = mark_on(draft, draft.placed(marking), step.at, step.role, step.value)
    mark = mark.but(teaches=step.teaches)
    kept = (each for each in marking.marks if not _gives_way(draft, each, mark))
    return marking if mark in marking.marks else marking.but(marks=(*kept, mark))


def _gives_way(draft: MarkableDraft, old: Mark, new: Mark) -> bool:
    """An overruled mark is dropped, or it would come back into force when the new one is removed."""
    if "cut" in (old.role, new.role):
        return mark_id(old) == mark_id(new)
    is_overruled = old.role == new.role or disagree(old.role, new.role)
    return mark_id(old) == mark_id(new) or (is_overruled and _is_on(draft, old, new, new.line.part))


def _without(draft: MarkableDraft, marking: Marking, start: str) -> Marking:
    """The marks on a part of a line go with the cut that made the part."""
    found = [each for each in marking.marks if len(start) >= _SHORTEST_ID and mark_id(each).startswith(start)]
    if len(found) != 1:
        raise CannotMark(f"{len(found) or 'none'} of the document's marks have an id that starts {start!r}")
    gone = found[0]
    parts = [it for it in marking.marks if gone.role == "cut" and _is_on(draft, it, gone, gone.value)]
    return marking.but(marks=tuple(each for each in marking.marks if each not in (gone, *parts)))


def _is_on(draft: MarkableDraft, mark: Mark, other: Mark, part: str | None) -> bool:
    """Whether the mark is on that part of the other's line."""
    if mark.line.part != part:
        return False
    if mark.line.but(part=None) == other.line.but(part=None):
        return True
    line = draft.anchoring.find(other.line)
    return line is not None and draft.anchoring.find(mark.line) == line
