"""Applies the edits to a record, in the order in which they were made."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grantha_carnatic.editing.corrections import filled, with_text
from grantha_carnatic.editing.describing import named
from grantha_carnatic.editing.disagreements import with_disagreements
from grantha_carnatic.editing.fields import INDEPENDENT, with_field
from grantha_carnatic.editing.notation import PROPERTIES, with_notation
from grantha_carnatic.editing.places import Applied, EditError, Place
from grantha_carnatic.editing.sections import with_boundary, with_meaning
from grantha_carnatic.editing.structure.operations import OPERATIONS
from grantha_carnatic.editing.structure.passages import with_passage
from grantha_carnatic.editing.structure.taking import with_witness
from grantha_contracts.composition import Composition
from grantha_contracts.standing import Edit

_APPLY: dict[str, Callable[[Composition, Edit], Applied]] = {
    "meaning": with_meaning,
    "boundary": with_boundary,
    "placePassage": with_passage,
    "dropPassage": with_passage,
    **dict.fromkeys(("notationRow", *PROPERTIES), with_notation),
}
_WORTH_REMEMBERING = 4


class Landing(NamedTuple):
    edit: Edit
    places: tuple[Place, ...]
    """As the sections were numbered just after this edit."""
    why_not: str | None = None
    """Why the edit could not be applied anywhere, if it couldn't."""


@dataclass(frozen=True)
class _Stage:
    """The record after one more edit."""

    record: Composition
    taken: Mapping[Place, Edit]
    """The places that the edits so far have set, as this record numbers them."""
    landing: Landing | None = None

    @cached_property
    def flagged(self) -> Composition:
        return with_disagreements(self.record, self.taken)


_recent: deque[list[_Stage]] = deque(maxlen=12)
"""One decision applies nearly the same edits several times, so a run resumes from an earlier one."""


def edited(composition: Composition, edits: Iterable[Edit]) -> Composition:
    """The record with its edits. An edit that no longer fits is skipped."""
    if not (edits := tuple(edits)):
        return composition
    ordered = _stages(composition, [each for each in edits if each.field not in INDEPENDENT])
    return _run([_Stage(ordered[-1].flagged, {})], [each for each in edits if each.field in INDEPENDENT])[
        -1
    ].record


def landings(composition: Composition, edits: Iterable[Edit]) -> list[Landing]:
    edits = tuple(edits)
    ordered = iter(_stages(composition, [each for each in edits if each.field not in INDEPENDENT])[1:])
    others = iter(_run([_Stage(composition, {})], [each for each in edits if each.field in INDEPENDENT])[1:])
    stages = (next(others if each.field in INDEPENDENT else ordered) for each in edits)
    return [stage.landing for stage in stages if stage.landing]


def stranded(composition: Composition, edits: Iterable[Edit]) -> list[str]:
    """A sentence for each edit that no longer fits the record, as when the words it corrected are gone."""
    return [
        f"{edit.signature.author}'s {named(edit)} has no place: {why}"
        for edit, _, why in landings(composition, edits)
        if why
    ]


def _stages(composition: Composition, edits: Sequence[Edit]) -> list[_Stage]:
    start = [_Stage(composition, {})]
    if len(edits) < _WORTH_REMEMBERING:
        return _run(start, edits)
    for run in reversed(_recent.copy()):
        if len(run) > len(start) and run[0].record == composition:
            start = max(start, run[: _shared(run, edits) + 1], key=len)
        if len(start) > len(edits):
            return start
    stages = _run(start, edits[len(start) - 1 :])
    _recent.append(stages)
    return stages


def _shared(run: Sequence[_Stage], edits: Sequence[Edit]) -> int:
    for count, (stage, edit) in enumerate(zip(run[1:], edits, strict=False)):
        if not stage.landing or (stage.landing.edit is not edit and vars(stage.landing.edit) != vars(edit)):
            return count
    return min(len(run) - 1, len(edits))


def _run(stages: list[_Stage], edits: Iterable[Edit]) -> list[_Stage]:
    for edit in edits:
        last = stages[-1]
        try:
            record, places, taken = _applied(last.record, edit, last.taken)
        except EditError as error:
            stages.append(_Stage(last.record, last.taken, Landing(edit, (), str(error))))
        else:
            stages.append(_Stage(record, {**taken, **dict.fromkeys(places, edit)}, Landing(edit, places)))
    return stages


def _applied(
    record: Composition, edit: Edit, taken: Mapping[Place, Edit]
) -> tuple[Composition, tuple[Place, ...], Mapping[Place, Edit]]:
    if edit.field == "text":
        return *with_text(record, edit, taken), taken
    if edit.field == "takeWitness":
        after, places = with_witness(record, edit)
        return after, places, taken if edit.landmarks else _without_texts(taken)
    if operation := OPERATIONS.get(edit.field):
        (record, now_at), order = operation(record, edit)
        record, places = filled(record, edit.but(section_order=order)) if edit.value else (record, ())
        return record, (Place(edit.field, order), *places), _renumbered(taken, now_at)
    record, (place,) = _APPLY.get(edit.field, with_field)(record, edit)
    is_one_value = not (edit.landmarks or edit.row or edit.passage)
    if edit.inherited_from and is_one_value and (own := taken.get(place)) and own.value != edit.value:
        raise EditError(
            f"it comes from a merged krithi, and {own.signature.author} set “{own.value or ''}” here"
        )
    return record, (place,), taken


def _renumbered(taken: Mapping[Place, Edit], now_at: Mapping[int, int]) -> dict[Place, Edit]:
    return {
        Place(place.field, now_at.get(place.section_order or 0), place.script, place.witness_id): edit
        for place, edit in taken.items()
        if not place.section_order or place.section_order in now_at
    }


def _without_texts(taken: Mapping[Place, Edit]) -> dict[Place, Edit]:
    """Once a whole text is chosen, the others are compared with it, and not with earlier corrections."""
    return {place: edit for place, edit in taken.items() if place.field != "text"}
