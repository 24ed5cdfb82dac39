"""Turns the changes that a curator asks for into the krithi's new list of edits."""

from collections.abc import Iterable, Sequence

from grantha_carnatic.editing.applying import Landing, edited, landings
from grantha_carnatic.editing.describing import STEPS, named
from grantha_carnatic.editing.effects import changed_by_edits
from grantha_carnatic.editing.making import as_addressed, made
from grantha_carnatic.editing.patching import changed_lines
from grantha_carnatic.editing.places import EditError, counted
from grantha_carnatic.editing.structure.asking import LANDMARKS
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.standing import Change, Edit

_OF_A_SECTION = ("text", "boundary", "meaning")


class NoChange(EditError):
    """The changes could be made, but they would leave the record as it is."""

    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        super().__init__("the edit changes nothing: the record already reads that way")
        self.edits = tuple(edits)


def with_changes(
    basis: Composition, edits: Iterable[Edit], changes: Iterable[Change], signature: Signature
) -> tuple[Edit, ...]:
    """The list of edits after the changes. Raises EditError for one that can't be made or changes nothing."""
    in_force, changes = list(edits), list(changes)
    first = shown = edited(basis, in_force)
    is_answer = any(each.revert for each in changes)
    for change in changes:
        landed = landings(basis, in_force)
        if change.revert:
            in_force = _reverted(basis, landed, change)
            shown = edited(basis, in_force)
            continue
        edit = made(shown, change := as_addressed(shown, change), signature)
        in_force = _unreplaced(basis, landed, edit)
        in_force.append(
            edit if len(in_force) == len(landed) else made(edited(basis, in_force), change, signature)
        )
        if why := landings(basis, in_force)[-1].why_not:
            raise EditError(why)
        shown = edited(basis, in_force)
        is_answer |= _had_a_stranded(landed, in_force)
    if not (is_answer or changed_by_edits(first, shown)):
        raise NoChange(in_force)
    return tuple(in_force)


def _had_a_stranded(landed: Sequence[Landing], in_force: Sequence[Edit]) -> bool:
    """Setting the value that stands is how a curator answers a merged krithi's edit that disputes it."""
    return any(each.why_not and each.edit not in in_force for each in landed)


def _reverted(basis: Composition, landed: list[Landing], change: Change) -> list[Edit]:
    gone = {id(each) for each in _meant(landed, change)}
    rest = [each for each in landed if id(each) not in gone]
    if later := _built_on(basis, rest):
        raise EditError(f"the {named(later)} builds on it; revert that one first")
    return [each.edit for each in rest]


def _meant(landed: list[Landing], change: Change) -> list[Landing]:
    """Of several edits at a place: the one with the change's value, a stranded one, or the latest.

    The corrections of one section's text go together, unless the change names one of them.
    """
    if change.edit_number is not None:
        meant = landed[counted(change.edit_number, len(landed), "edit") - 1]
        if meant.edit.place[0] != change.place[0]:
            raise EditError(f"edit {change.edit_number} is one of {meant.edit.field}, not of {change.field}")
        return [meant]
    if not (there := [each for each in landed if _is_at(each, change)]):
        raise EditError(f"there is no edit of {change.field} to revert")
    meant = max(
        reversed(there),
        key=lambda each: (each.edit.value == change.value, not each.places, change.place in each.places),
    )
    if change.field == "text" and meant.places and not change.value:
        return [each for each in _since_rearranged(there, landed) if each.places == meant.places] or [meant]
    return [meant]


def _is_at(landing: Landing, change: Change) -> bool:
    edit = landing.edit
    if edit.place[0] != change.place[0]:
        return False
    if change.field in _OF_A_SECTION:
        return change.place in (edit.place, *landing.places)
    asked = ((getattr(change, name), getattr(edit, name)) for name in ("section_order", "witness_id", "row"))
    return all(wanted in (None, own) for wanted, own in asked)


def _since_rearranged(some: Iterable[Landing], landed: Sequence[Landing]) -> list[Landing]:
    """Those whose section numbers are still the ones that the curator sees."""
    last = max((at for at, each in enumerate(landed) if each.edit.field in LANDMARKS), default=-1)
    recent = {id(each) for each in landed[last + 1 :]}
    return [each for each in some if id(each) in recent]


def _unreplaced(basis: Composition, landed: list[Landing], edit: Edit) -> list[Edit]:
    """The edits that a new one leaves. It replaces those at its place, unless other edits build on them."""
    if edit.field in _OF_A_SECTION:
        there = (each for each in landed if each.edit.field == edit.field and each.places == (edit.place,))
        replaced = _since_rearranged(there, landed)
    else:
        replaced = [each for each in landed if each.edit.place == edit.place and edit.field not in STEPS]
    if edit.field == "text" and replaced:
        since = landed[landed.index(replaced[-1]) :]
        is_recut = any(each.edit.field == "boundary" for each in since)
        replaced = replaced[-1:] if _only_revises(edit, replaced[-1].edit) and not is_recut else []
    gone = {id(each) for each in replaced}
    rest = [each for each in landed if id(each) not in gone]
    return [each.edit for each in (landed if not gone or _built_on(basis, rest) else rest)]


def _only_revises(edit: Edit, earlier: Edit) -> bool:
    """A correction of other lines stays apart, as it may wait with a change while the earlier is public."""
    if not earlier.before:
        return True
    needed, _ = changed_lines(edit.before or "", edit.value or "")
    return needed <= changed_lines(earlier.before, earlier.value or "")[1]


def _built_on(basis: Composition, rest: list[Landing]) -> Edit | None:
    """An edit of `rest` that used to fit, and no longer does without the edits that were left out."""
    after = landings(basis, [each.edit for each in rest])
    return next(
        (now.edit for was, now in zip(rest, after, strict=True) if was.places and not now.places), None
    )
