"""Where in a record an edit lands."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_carnatic.text.keys import match_key
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.standing import Change


class EditError(ValueError):
    pass


class Place(NamedTuple):
    field: str
    section_order: int | None = None
    script: str | None = None
    witness_id: str | None = None


Applied = tuple[Composition, tuple[Place, ...]]


def texts_in(composition: Composition, script: str | None) -> list[AttestedVariant]:
    """The record's lyrics in a script, the primary one first."""
    if variants := [each for each in composition.lyric_variants if each.script == script]:
        return sorted(variants, key=lambda each: not each.primary)
    raise EditError(f"no source gives the lyric in {script}")


def numbered(composition: Composition, change: Change) -> int:
    if change.section_order is None:
        raise EditError(f"say which section the {change.field} is of")
    if not 1 <= change.section_order <= len(composition.sections):
        raise EditError(f"there is no section {change.section_order}")
    return change.section_order


def likest(
    texts: Iterable[tuple[int, str]], wanted: Iterable[str], was_at: int | None, least: int
) -> int | None:
    """The section whose text sounds most like any of those wanted, if it is like enough."""
    keys = [match_key(each) for each in wanted]
    scored = [
        (max(fuzz.ratio(match_key(text), key) for key in keys), order == was_at, order)
        for order, text in texts
    ]
    likeness, _, order = max(scored, default=(0, False, 0))
    return order if likeness >= least else None


def is_gone(text: str) -> EditError:
    return EditError(f"no section has the text “{opening(text)} …” any more")


def opening(text: str) -> str:
    return " ".join(text.split()[:4])


def replaced(composition: Composition, old: AttestedVariant, new: AttestedVariant) -> Composition:
    return composition.but(lyric_variants=tuple(new if v is old else v for v in composition.lyric_variants))
