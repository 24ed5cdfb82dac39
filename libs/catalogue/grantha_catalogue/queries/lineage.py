"""A krithi's merges and splits."""

from datetime import datetime
from typing import Literal, NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.rows import select, texts
from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model

_LAST_RECORD = """
    SELECT body #> '{proposal,composition}' FROM proposal_history WHERE key = %s
    ORDER BY version DESC LIMIT 1"""
_LINEAGE = f"""
    WITH links AS (
        SELECT l.*, l.type LIKE 'grantha.krithis.merged.%%' AS is_merge, target
        FROM lineage AS l, jsonb_array_elements_text('[]' || (body -> 'into')) AS target
        WHERE key = %(id)s OR body -> 'into' ? %(id)s),
    seen AS (SELECT *, CASE key WHEN %(id)s THEN target ELSE key END AS other_id
             FROM links WHERE %(id)s IN (key, target))
    SELECT CASE WHEN is_merge THEN 'merged' ELSE 'split' END
               || CASE key WHEN %(id)s THEN ' into' ELSE ' from' END AS kind,
           other_id, ({_LAST_RECORD % "other_id"}) ->> 'title' AS other_title, at,
           (SELECT body -> 'signature' FROM judgements WHERE correlation_id = seen.correlation_id LIMIT 1)
               AS signature,
           is_merge AND EXISTS (SELECT FROM memberships WHERE (key, version) = (seen.key, seen.version))
               AS stands
    FROM seen ORDER BY at DESC, other_id"""
_MERGE = f"""
    SELECT body ->> 'into' AS into_id, coalesce(body -> 'intoWitnessIds', '[]') AS target_had,
           jsonb_path_query_array(({_LAST_RECORD % "m.key"}), '$.witnesses[*].id') AS witness_ids
    FROM memberships AS m WHERE key = %s AND type LIKE 'grantha.krithis.merged.%%'"""


class MergeOrSplit(Model):
    kind: Literal["merged into", "merged from", "split into", "split from"]
    other_id: str
    other_title: str | None
    at: datetime
    signature: Signature | None
    """Null if the resolver did it unasked, or if the curator's judgement has been replaced since."""
    stands: bool
    """Whether it is a merge that can be undone."""


class MergeInForce(NamedTuple):
    into_id: str
    target_had: list[str]
    witness_ids: list[str] | None


def links(catalogue: Catalogue, krithi_id: str) -> list[MergeOrSplit]:
    """The latest first."""
    return select(catalogue.db, MergeOrSplit, _LINEAGE, {"id": krithi_id})


def merged_into(catalogue: Catalogue, krithi_id: str) -> list[str]:
    """The ids that redirect to this one."""
    query = "SELECT krithi_id FROM redirects WHERE redirects_to = %s ORDER BY 1"
    return texts(catalogue.db, query, [krithi_id])


def merge_of(catalogue: Catalogue, krithi_id: str) -> MergeInForce:
    if found := select(catalogue.db, MergeInForce, _MERGE, [krithi_id]):
        return found[0]
    raise NotFound(f"Krithi {krithi_id} is not merged into another. Its history names those that are.")
