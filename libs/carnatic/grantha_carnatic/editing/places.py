"""Where in a record an edit lands."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_carnatic.text.keys import loosen, match_key
from grantha_contracts.composition import AttestedVariant, Attribution, Composition
from grantha_contracts.record import Script, SectionText
from grantha_contracts.standing import Change


class EditError(ValueError):
    pass


class Place(NamedTuple):
    field: str
    section_order: int | None = None
    script: str | None = None
    witness_id: str | None = None


Applied = tuple[Composition, tuple[Place, ...]]


def texts_in(
    composition: Composition, script: str | None, witness_id: str | None = None
) -> list[AttestedVariant]:
    """The record's lyrics in a script, and of a witness, if those are named. A primary one comes first."""
    variants = [
        each
        for each in composition.lyric_variants
        if script in (None, each.script) and witness_id in (None, each.attribution.witness_id)
    ]
    if variants:
        return sorted(variants, key=lambda each: not each.primary)
    where = f" in {script}" if script else ""
    if witness_id:
        raise EditError(f"the krithi has no lyric{where} from the witness {witness_id}")
    raise EditError(f"no source gives the lyric{where}")


def with_a_lyric(composition: Composition, script: Script | None) -> Composition:
    """A record whose sources give no words gets an empty lyric, for a curator to type into."""
    if composition.lyric_variants or not composition.witnesses:
        return composition
    by = Attribution(witness_id=composition.witnesses[0].id)
    empty = AttestedVariant(
        language=None, script=script or "latin", sections=(), attribution=by, primary=True, fits=False
    )
    return composition.but(lyric_variants=(empty,))


def place_in(variant: AttestedVariant, order: int) -> Place:
    return Place("text", order, variant.script, None if variant.primary else variant.attribution.witness_id)


def numbered(composition: Composition, change: Change) -> int:
    if change.section_order is None:
        raise EditError(f"say which section the {change.field} is of")
    return counted(change.section_order, len(composition.sections), "section")


def counted(number: int | None, most: int, what: str) -> int:
    """The number, if it is that of one of the `most` things that there are."""
    if number is None:
        raise EditError(f"say which {what} is meant")
    if not 1 <= number <= most:
        raise EditError(f"there is no {what} {number}")
    return number


@lru_cache(maxsize=1 << 13)
def heard(text: str) -> str:
    """What a text sounds like, in whichever script it is written."""
    return loosen(match_key(text))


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


def refitted(variant: AttestedVariant, sections: Iterable[SectionText], count: int) -> AttestedVariant:
    """The lyric with these sections, in a record that has `count` of them."""
    parts = tuple(sorted(sections, key=lambda each: each.section_order))
    fits = len(parts) == count and not variant.unplaced
    return (
        variant
        if (parts, fits) == (variant.sections, variant.fits)
        else variant.but(sections=parts, fits=fits)
    )
