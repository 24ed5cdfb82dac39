"""Completes the change that a curator asks for with what the catalogue knows."""

from typing import Any, get_args

from grantha_carnatic.editing import basis_of, edited
from grantha_carnatic.names.naming import known_as
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_contracts.composition import Composition
from grantha_contracts.identity import NameKind
from grantha_contracts.standing import Change

_IN_A_LYRIC = ("section_order", "script", "witness_id")
DETAILS: dict[str, tuple[str, ...]] = {
    "text": _IN_A_LYRIC,
    "meaning": ("section_order",),
    "boundary": ("section_order",),
    "school": ("witness_id",),
    "addSection": (*_IN_A_LYRIC, "section_type"),
    "removeSection": ("section_order",),
    "splitSection": (*_IN_A_LYRIC, "line", "section_type"),
    "joinSection": ("section_order",),
    "sectionType": ("section_order", "section_type"),
    "moveSection": ("section_order", "to_section"),
    "moveLines": (*_IN_A_LYRIC, "line", "last_line", "to_section", "to_line"),
    "madhyamakala": (*_IN_A_LYRIC, "line"),
    "takeWitness": ("section_order", "witness_id"),
    "placePassage": (*_IN_A_LYRIC, "passage"),
    "dropPassage": ("script", "witness_id", "passage"),
    "notationRow": ("witness_id", "row", "to_section"),
    **dict.fromkeys(("notationVersion", "kalai", "nadai", "eduppu"), ("witness_id",)),
}
"""What each kind of change has a use for, besides its value."""
EVERY_DETAIL = frozenset(name for names in DETAILS.values() for name in names)


def editing(catalogue: Catalogue, krithi: Krithi, asked: Change) -> Change:
    """The change that was asked for, without the details that its field has no use for.

    A composer, raga, tala or deity must be one that is known. Any other raises BadName.
    """
    change = asked.but(**dict.fromkeys(EVERY_DETAIL.difference(DETAILS.get(asked.field, ()))))
    if change.field == "text" and not (change.script or change.witness_id):
        change = change.but(script="latin")
    kind: Any = "raga" if change.field == "ragas" else change.field
    if change.revert or not (change.value and change.value.strip() and kind in get_args(NameKind)):
        return change
    composer_id = record.composer_id if (record := on_the_screen(krithi)) else None
    names = change.value.split(",") if kind == "raga" else [change.value]
    meant = [
        known_as(catalogue.reference(), kind, name.strip(), composer_id) for name in names if name.strip()
    ]
    if change.field == "ragas" or len(meant) != 1:
        listed = ", ".join(name for name, _ in meant)
        return change.but(field="ragas", value=listed, entities=tuple(entity for _, entity in meant))
    return change.but(value=meant[0][0], entity=meant[0][1])


def basis_for(krithi: Krithi) -> Composition | None:
    """The record that a curator's edits are made on, before any of them."""
    proposed = krithi.proposal.composition if krithi.proposal else None
    return basis_of(krithi.standing, proposed) if krithi.standing else proposed


def on_the_screen(krithi: Krithi) -> Composition | None:
    """The record whose sections and lines the numbers in a new edit count."""
    basis = basis_for(krithi)
    return basis and edited(basis, krithi.standing.edits if krithi.standing else ())
