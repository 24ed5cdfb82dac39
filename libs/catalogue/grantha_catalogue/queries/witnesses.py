"""Which witnesses attest which krithi, and which krithis may be one work."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import counts, select, texts
from grantha_contracts.composition import WitnessRef
from grantha_contracts.model import Model
from grantha_runtime.storage.database import scalar

_PAIRS = """
    SELECT krithi_id, other_id, similarity, reasons
    FROM memberships AS m, LATERAL (SELECT * FROM possible_duplicates WHERE krithi_id = m.key) AS d
    WHERE m.body -> 'possibleDuplicates' <> '[]' AND krithi_id < other_id ORDER BY similarity DESC, 1, 2"""
_LEFT_OUT = """
    SELECT key AS witness_id, w ->> 'text' AS text
    FROM readings AS r, jsonb_array_elements(body #> '{witness,record,warnings}') AS w
    WHERE body #> '{witness,record,warnings}' @> '[{"code": "unplaced-text"}]'
      AND w ->> 'code' = 'unplaced-text' AND w ->> 'text' IS NOT NULL
      AND version = (SELECT max(version) FROM readings WHERE key = r.key)"""


class Attester(NamedTuple):
    witness_id: str
    source_name: str
    source_url: str
    page_range: str | None


class Attested(Model):
    id: str
    state: str
    title: str | None
    uniform_title: str | None
    composer: str | None
    raga: str | None
    witnesses: tuple[WitnessRef, ...]


class DuplicatePair(NamedTuple):
    krithi_id: str
    other_id: str
    similarity: float
    reasons: list[str]


class LeftOut(NamedTuple):
    witness_id: str
    text: str


def evidence(catalogue: Catalogue, krithi_id: str | None = None) -> list[Attester]:
    query = f"SELECT {', '.join(Attester._fields)} FROM evidence"
    if krithi_id is None:
        return select(catalogue.db, Attester, query)
    return select(catalogue.db, Attester, f"{query} WHERE krithi_id = %s", [krithi_id])


def attested(catalogue: Catalogue, krithi_ids: Sequence[str] | None = None) -> list[Attested]:
    """Live krithis by title, each with its witnesses."""
    query = """SELECT id, state, title, uniform_title, composer, raga, coalesce(witnesses, '[]') AS witnesses
               FROM krithis WHERE %(ids)s::text[] IS NULL OR id = ANY(%(ids)s)
               ORDER BY (SELECT heading_key FROM cards WHERE cards.id = krithis.id), title, id"""
    ids = None if krithi_ids is None else list(krithi_ids)
    return select(catalogue.db, Attested, query, {"ids": ids}, prepare=False)


def krithis_of(catalogue: Catalogue, witness_ids: Sequence[str]) -> list[str]:
    return texts(
        catalogue.db, "SELECT krithi_id FROM evidence WHERE witness_id = ANY(%s)", [list(witness_ids)]
    )


def document_of(catalogue: Catalogue, witness_id: str) -> str:
    query = "SELECT body ->> 'documentId' FROM readings WHERE key = %s LIMIT 1"
    return str(scalar(catalogue.db, query, [witness_id]))


def possible_duplicates(catalogue: Catalogue) -> list[DuplicatePair]:
    """Each pair once, the likeliest first."""
    return select(catalogue.db, DuplicatePair, _PAIRS)


def told_apart(catalogue: Catalogue) -> set[frozenset[str]]:
    """The pairs of witnesses that a curator has judged different works."""
    keys = texts(catalogue.db, "SELECT key FROM judgements WHERE body ->> 'judgement' = 'different'")
    return {frozenset(key.split("+")) for key in keys}


def read_by(catalogue: Catalogue, readers: str, document_ids: Collection[str]) -> dict[str, set[str]]:
    """By document, the witnesses that this edition of the readers has read or kept."""
    query = """SELECT key, array_agg(DISTINCT id)
               FROM runs, jsonb_array_elements_text((body -> 'witnessIds') || (body -> 'keptIds')) AS id
               WHERE key = ANY(%s) AND body ->> 'readers' = %s GROUP BY key"""
    return {key: set(ids) for key, ids in catalogue.db.execute(query, [list(document_ids), readers])}


def left_out(catalogue: Catalogue) -> list[LeftOut]:
    """The text that each witness's latest reading could not place."""
    return select(catalogue.db, LeftOut, _LEFT_OUT)


@contextmanager
def proposals_as_json(catalogue: Catalogue) -> Iterator[Iterator[str]]:
    """Every query in the block sees the same moment, and no rebuild swaps the tables meanwhile."""
    with catalogue.snapshot():
        catalogue.db.execute("LOCK TABLE schema_migrations IN ACCESS SHARE MODE")
        rows = catalogue.stream("SELECT body ->> 'proposal' FROM proposals WHERE summary IS NOT NULL")
        yield (proposal for (proposal,) in rows)


def changed_after(catalogue: Catalogue, krithi_ids: Collection[str], moment: datetime) -> set[str]:
    query = """SELECT key FROM proposals AS p LEFT JOIN standings AS s USING (key)
               WHERE key = ANY(%s) AND greatest(p.at, s.at) > %s"""
    return set(texts(catalogue.db, query, [list(krithi_ids), moment]))


def totals(catalogue: Catalogue) -> tuple[int, dict[str, int]]:
    """How many krithis have a proposal, and how many of their witnesses each source gives."""
    query = """SELECT w ->> 'sourceName', count(*)
               FROM proposals, jsonb_array_elements(summary -> 'witnesses') AS w
               GROUP BY 1"""
    return scalar(catalogue.db, "SELECT count(summary) FROM proposals"), counts(catalogue.db, query)
