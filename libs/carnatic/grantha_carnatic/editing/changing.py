"""Turns the changes that a curator asks for into the krithi's new list of edits."""

import unicodedata
from collections.abc import Iterable

from grantha_carnatic.editing.applying import Landing, edited, landings
from grantha_carnatic.editing.fields import value_of_field
from grantha_carnatic.editing.places import EditError, Place, numbered, opening, texts_in
from grantha_carnatic.editing.sections import anchor_of, meaning_at
from grantha_carnatic.music.forms import FORMS, form_named
from grantha_carnatic.text.language import language_named
from grantha_carnatic.text.letters import text_at
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.standing import Change, Edit

_REQUIRED = ("title", "musicalForm", "text", "boundary")
_OF_LINES = ("text", "meaning")
_OF_THE_LYRIC = ("text", "boundary")


def with_changes(
    basis: Composition, edits: Iterable[Edit], changes: Iterable[Change], signature: Signature
) -> tuple[Edit, ...]:
    """The list of edits after the changes. Raises EditError for a change that can't be made."""
    in_force = list(edits)
    if not (changes := list(changes)):
        raise EditError("the edit changes nothing")
    for change in changes:
        landed = landings(basis, in_force)
        if change.revert:
            in_force = _reverted(basis, landed, change)
            continue
        in_force = _unreplaced(basis, landed, change)
        in_force.append(_made(edited(basis, in_force), change, signature))
        if why := landings(basis, in_force)[-1].why_not:
            raise EditError(why)
    return tuple(in_force)


def remade(record: Composition, edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """The edits as if made on this record, so that they quote no other. Any that don't fit are dropped."""
    made: list[Edit] = []
    for edit, places, _ in landings(record, edits):
        before = edited(record, made)
        if edit.field == "text":
            after = edited(record, [*made, edit])
            made += [
                edit.but(
                    section_order=each.section_order, before=_text(before, each), value=_text(after, each)
                )
                for each in places
            ]
        elif edit.section_order is None:
            made += [edit.but(before=None)] if places or edit.field != "meaning" else []
        elif places:
            moved = edit.but(section_order=places[0].section_order)
            made.append(moved.but(before=_value_at(before, moved), anchor=anchor_of(before, moved)))
    return tuple(made)


def _text(record: Composition, place: Place) -> str | None:
    variants = texts_in(record, place.script)
    own = next(each for each in variants if place.witness_id in (None, each.attribution.witness_id))
    return text_at(own, place.section_order or 0)


def _reverted(basis: Composition, landed: list[Landing], change: Change) -> list[Edit]:
    """The edits less the one at the change's place: of several, the one with its value, or the latest."""
    named = [each for each in landed if change.place in (each.edit.place, *each.places)]
    if not named:
        raise EditError(f"there is no edit of {change.field} to revert")
    gone = max(
        reversed(named),
        key=lambda each: (each.edit.value == change.value, not each.places, change.place in each.places),
    )
    rest = [each for each in landed if each is not gone]
    if later := _built_on(basis, rest):
        raise EditError(f"the edit “{opening(later.value or '')}” builds on it; revert that one first")
    return [each.edit for each in rest]


def _unreplaced(basis: Composition, landed: list[Landing], change: Change) -> list[Edit]:
    """The edits that a change leaves. It replaces those at its place, unless other edits build on them."""

    def is_replaced(each: Landing) -> bool:
        if change.field in (*_OF_THE_LYRIC, "meaning"):
            return each.places == (change.place,)
        return each.edit.place == change.place

    rest = [each for each in landed if not is_replaced(each)]
    since = next((landed[at:] for at, each in enumerate(landed) if is_replaced(each)), [])
    is_recut = change.field == "text" and any(each.edit.field == "boundary" for each in since)
    return [each.edit for each in (landed if is_recut or _built_on(basis, rest) else rest)]


def _built_on(basis: Composition, rest: list[Landing]) -> Edit | None:
    """An edit of `rest` that used to fit, and no longer does without the edits that were left out."""
    after = landings(basis, [each.edit for each in rest])
    return next(
        (now.edit for was, now in zip(rest, after, strict=True) if was.places and not now.places), None
    )


def _made(record: Composition, change: Change, signature: Signature) -> Edit:
    if change.field == "raga" and len(record.ragas) > 1:
        raise EditError(f"it is a ragamalika of {len(record.ragas)}; edit `ragas`, the whole list")
    anchor = anchor_of(record, change) if change.field in ("meaning", "boundary") else None
    made = {"value": _tidied(change), "before": _value_at(record, change), "anchor": anchor}
    return Edit(**dict(change) | made, signature=signature)


def _value_at(record: Composition, change: Change) -> str | None:
    if change.field == "meaning":
        return meaning_at(record, change.section_order)
    if change.field not in _OF_THE_LYRIC:
        return value_of_field(record, change)
    if change.field == "text":
        return text_at(texts_in(record, change.script)[0], numbered(record, change))
    texts = (text_at(variant, numbered(record, change)) for variant in record.lyric_variants)
    return opening(next(filter(None, texts), ""))


def _tidied(change: Change) -> str | None:
    lines = unicodedata.normalize("NFC", change.value or "").splitlines()
    value = ("\n" if change.field in _OF_LINES else " ").join(lines).strip()
    if not value and change.field in _REQUIRED:
        raise EditError(f"{change.field} can't be empty")
    if change.field == "musicalForm":
        return _form(value)
    if change.field == "language" and value:
        if code := language_named(value):
            return code
        raise EditError(f"{value!r} is no language that is known here; give one such as Telugu or te")
    return value or None


def _form(value: str) -> str:
    forms = [*FORMS, "UNESTABLISHED"]
    if form := value.upper() if value.upper() in forms else form_named(value):
        return form
    raise EditError(f"{value!r} is no form; there are {', '.join(forms).lower()}")
