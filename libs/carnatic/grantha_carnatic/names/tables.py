"""The reference tables that come with the package."""

import csv
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from grantha_contracts.identity import Entity, NameKind

_TABLES: dict[str, NameKind] = {
    "melakartas": "raga",
    "janyas": "raga",
    "talas": "tala",
    "composers": "composer",
    "deities": "deity",
}


class Definition(NamedTuple):
    """A name means an entity: always, or only in one composer's works."""

    name: str
    entity: Entity
    composer_id: str | None = None


@cache
def packaged_definitions() -> tuple[Definition, ...]:
    general = [definition for table, kind in _TABLES.items() for definition in _definitions(table, kind)]
    ragas = {entity.id: entity for _, entity, _ in general if entity.kind == "raga"}
    scoped = (
        Definition(row["name"], ragas[row["raga_id"]], row["composer_id"])
        for row in rows_of("composers_ragas")
    )
    return (*general, *scoped)


@cache
def rare_ids(kind: NameKind) -> frozenset[str]:
    """The rows that a bare line is never taken for, since their names may as well be words of a lyric."""
    tables = (table for table, of_kind in _TABLES.items() if of_kind == kind)
    return frozenset(row["id"] for table in tables for row in rows_of(table) if "is_rare" in row)


def _definitions(table: str, kind: NameKind) -> Iterator[Definition]:
    for row in rows_of(table):
        entity = Entity.model_validate({"kind": kind, **row})
        for name in (entity.name, *row.get("aliases", "").split("; ")):
            if name:
                yield Definition(name, entity)


def listed(cell: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (cell or "").split(";"))))


def rows_of(table: str) -> list[dict[str, str]]:
    text = files("grantha_carnatic").joinpath("data", f"{table}.csv").read_text(encoding="utf-8")
    return [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(text.splitlines())]
