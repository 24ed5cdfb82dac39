"""Applies the edits to a record, in the order in which they were made."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from grantha_carnatic.editing.corrections import with_disagreements, with_text
from grantha_carnatic.editing.fields import with_field
from grantha_carnatic.editing.places import Applied, EditError, Place, opening
from grantha_carnatic.editing.sections import with_boundary, with_meaning
from grantha_contracts.composition import Composition
from grantha_contracts.standing import Edit

_APPLY = {"meaning": with_meaning, "boundary": with_boundary}


class Landing(NamedTuple):
    edit: Edit
    places: tuple[Place, ...]
    why_not: str | None = None
    """Why the edit could not be applied anywhere, if it couldn't."""


def edited(composition: Composition, edits: Iterable[Edit]) -> Composition:
    """The record with its edits. An edit that no longer fits is skipped."""
    if not edits:
        return composition
    composition, landed = _laid(composition, edits)
    return with_disagreements(composition, {place for each in landed for place in each.places})


def landings(composition: Composition, edits: Iterable[Edit]) -> list[Landing]:
    return _laid(composition, edits)[1]


def stranded(composition: Composition, edits: Iterable[Edit]) -> list[str]:
    """A sentence for each edit that no longer fits the record, as when the words it corrected are gone."""
    return [
        f"{edit.signature.author}'s {edit.field} “{opening(edit.value or '')}” has no place: {why}"
        for edit, _, why in landings(composition, edits)
        if why
    ]


def _laid(composition: Composition, edits: Iterable[Edit]) -> tuple[Composition, list[Landing]]:
    landed, taken = [], dict[Place, Edit]()
    for edit in edits:
        try:
            composition, places = _applied(composition, edit, taken)
        except EditError as error:
            landed.append(Landing(edit, (), str(error)))
        else:
            landed.append(Landing(edit, places))
            taken |= dict.fromkeys(places, edit)
    return composition, landed


def _applied(composition: Composition, edit: Edit, taken: Mapping[Place, Edit]) -> Applied:
    if edit.field == "text":
        return with_text(composition, edit, taken)
    composition, (place,) = _APPLY.get(edit.field, with_field)(composition, edit)
    if edit.inherited_from and (own := taken.get(place)) and own.value != edit.value:
        raise EditError(
            f"it comes from a merged krithi, and {own.signature.author} set “{own.value or ''}” here"
        )
    return composition, (place,)
