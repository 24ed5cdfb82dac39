"""The names that wait for a curator, and those that curators have defined."""

from typing import NamedTuple

from grantha_carnatic.names.keys import name_key
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.names.tables import Definition, packaged_definitions
from grantha_catalogue.queries.batches import KRITHIS_OF_BATCH
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select, texts
from grantha_contracts.identity import Candidate, Entity, NameKind
from grantha_contracts.model import Model

_WAITING = f"""
    SELECT kind, mode() WITHIN GROUP (ORDER BY printed) AS name, min(status) AS status,
           count(DISTINCT witness_id) AS witnesses, count(DISTINCT krithi_id) AS krithis,
           (array_agg(candidates ORDER BY status, printed))[1] AS candidates,
           array_remove(array_agg(DISTINCT composer_id), NULL) AS composer_ids,
           (array_agg(DISTINCT krithi_id))[:3] AS krithi_ids
    FROM unresolved_names
    WHERE kind = coalesce(%(kind)s, kind) AND (%(batch)s::text IS NULL OR krithi_id IN ({KRITHIS_OF_BATCH}))
    GROUP BY kind, key ORDER BY witnesses DESC, kind, key"""
# A name holds a krithi back only if the record takes it from that witness, and no edit has replaced it.
_HOLDING = """
    SELECT n.kind, n.key, n.printed, n.status, n.krithi_id, s.body #> '{standing,review,causes}' AS causes
    FROM unresolved_names AS n JOIN standings AS s ON s.key = n.krithi_id AND s.review_kind NOTNULL
    JOIN proposals AS p ON p.key = n.krithi_id,
    LATERAL (SELECT CASE n.kind WHEN 'raga' THEN 'ragas' ELSE n.kind END AS field) AS its
    WHERE n.kind <> 'deity'
      AND p.body #>> ARRAY['proposal', 'composition', 'provenance', its.field, 'witnessId'] = n.witness_id
      AND NOT EXISTS (SELECT FROM jsonb_array_elements(s.body #> '{standing,edits}') AS edit
                      WHERE edit ->> 'field' IN (n.kind, its.field))"""
_SCALES = """
    SELECT DISTINCT r ->> 'arohanam' AS arohanam, r ->> 'avarohanam' AS avarohanam
    FROM krithis, jsonb_array_elements(summary -> 'ragas') AS r
    WHERE id = ANY(%s) AND r ->> 'id' = %s AND r ->> 'arohanam' NOTNULL
      AND r #> '{lookedUp,arohanam}' IS NULL ORDER BY 1, 2"""


class Scale(Model):
    arohanam: str
    avarohanam: str | None


class UnlistedTemple(NamedTuple):
    name: str
    place: str | None
    krithis: int


class HoldingName(NamedTuple):
    kind: NameKind
    key: str
    printed: str
    status: str
    """`unsure` if it is resolved, but with less than HIGH confidence."""
    krithi_id: str
    causes: list[str]
    """Every cause for which the krithi waits."""


class _Defined(NamedTuple):
    name: str
    who: str | None


class WaitingName(Model):
    kind: NameKind
    name: str
    status: str
    witnesses: int
    candidates: tuple[Candidate, ...]
    """Best first."""
    composer_ids: tuple[str, ...]
    """The composers in whose works the name occurs."""
    krithi_ids: tuple[str, ...]
    """Up to three krithis that have the name."""
    krithis: int = 0


def waiting_names(
    catalogue: Catalogue, kind: NameKind | None = None, batch_id: str | None = None
) -> list[WaitingName]:
    """Each unknown or ambiguous name once, however it is spelt, the commonest first."""
    return select(catalogue.db, WaitingName, _WAITING, {"kind": kind, "batch": batch_id})


def names_in_waiting_records(catalogue: Catalogue) -> list[HoldingName]:
    """The doubtful names that stand in the records of the review queue."""
    return select(catalogue.db, HoldingName, _HOLDING)


def witnesses_waiting_for(catalogue: Catalogue, kind: NameKind, name: str) -> set[str]:
    query = "SELECT witness_id FROM unresolved_names WHERE kind = %s AND key = %s"
    return set(texts(catalogue.db, query, [kind, name_key(kind, name)]))


def proposed_temples(catalogue: Catalogue) -> list[UnlistedTemple]:
    query = "SELECT name, place, count(*) AS krithis FROM proposed_temples GROUP BY 1, 2 ORDER BY 3 DESC, 1"
    return select(catalogue.db, UnlistedTemple, query)


def scales(catalogue: Catalogue, raga_id: str, krithi_ids: list[str]) -> list[Scale]:
    """The raga's scales, as the sources of these krithis print them."""
    return select(catalogue.db, Scale, _SCALES, [krithi_ids, raga_id])


def aliases(catalogue: Catalogue, reference: Reference, entity: Entity) -> list[Definition]:
    """The other names that now resolve to this entity."""
    defined = select(
        catalogue.db,
        _Defined,
        "SELECT body ->> 'name' AS name, body ->> 'composerId' AS who FROM name_definitions",
    )
    named = [(name, composer_id) for name, each, composer_id in packaged_definitions() if each == entity]

    def means_it(name: str, composer_id: str | None) -> bool:
        now = reference.resolve(entity.kind, name, composer_id=composer_id)
        is_listed = now.status == "ambiguous" and entity in [each.entity for each in now.candidates]
        is_own = name_key(entity.kind, name) == name_key(entity.kind, entity.name)
        return (now.entity == entity or is_listed) and bool(composer_id or not is_own)

    return [
        Definition(name, entity, who)
        for name, who in dict.fromkeys([*named, *defined])
        if means_it(name, who)
    ]
