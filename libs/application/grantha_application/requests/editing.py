"""Completes the change that a curator asks for with what the catalogue knows."""

from typing import Any, get_args

from grantha_carnatic.names.naming import known
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_contracts.identity import NameKind
from grantha_contracts.standing import Change


def editing(catalogue: Catalogue, krithi: Krithi, asked: Change) -> Change:
    """The change that was asked for, without the details that its field has no use for.

    A composer, raga, tala or deity must be one that is known. Any other raises BadName.
    """
    change = asked.but(
        section_order=asked.section_order if asked.field in ("text", "meaning", "boundary") else None,
        script=(asked.script or "latin") if asked.field == "text" else None,
        witness_id=asked.witness_id if asked.field == "school" else None,
    )
    kind: Any = "raga" if change.field == "ragas" else change.field
    if change.revert or not (change.value and change.value.strip() and kind in get_args(NameKind)):
        return change
    composer_id = krithi.composition.composer_id if krithi.composition else None
    names = change.value.split(",") if kind == "raga" else [change.value]
    entities = [
        known(catalogue.reference(), kind, name.strip(), composer_id) for name in names if name.strip()
    ]
    if change.field == "ragas" or len(entities) != 1:
        listed = ", ".join(entity.name for entity in entities)
        return change.but(field="ragas", value=listed, entities=tuple(entities))
    return change.but(value=entities[0].name, entity=entities[0])
