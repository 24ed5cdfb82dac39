"""The revisions and review statuses that followed from a request."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select

_SCRIPTS = "jsonb_path_query_array(body, '$.composition.lyricVariants[*].script')"
_REVISIONS = f"""
    SELECT key AS id, version AS revision, split_part(type, '.', 3) AS kind,
           CASE WHEN type LIKE '%%.redirected.%%' THEN body ->> 'into' END AS into_id,
           {_SCRIPTS} AS scripts
    FROM canon_history WHERE correlation_id = %s"""
_STATUSES = """
    SELECT key AS id, version, body #>> '{standing,state}' AS state,
           body #> '{standing,review}' <> 'null' AS has_review,
           CASE WHEN body -> 'entered' @> jsonb_build_array(
                         jsonb_build_object('handsOver', false, 'requestId', correlation_id))
                THEN jsonb_array_length(
                         jsonb_path_query_array(body, '$.standing.edits[*] ? (@.inheritedFrom == null)'))
                ELSE 0 END AS dropped_edits
    FROM review_history WHERE correlation_id = %s"""
_PUBLISHED_BEFORE = f"""
    SELECT id, {_SCRIPTS} FROM unnest(%s::text[], %s::bigint[]) AS asked (id, revision),
    LATERAL (SELECT type, body FROM canon_history WHERE key = id AND version < revision
             ORDER BY version DESC LIMIT 1) AS last
    WHERE type LIKE '%%.published.%%'"""
_TITLES = """
    SELECT id, (SELECT body #>> '{composition,title}' FROM canon_history
                WHERE key = id AND type LIKE '%%.published.%%' ORDER BY version DESC LIMIT 1)
    FROM unnest(%s::text[]) AS id"""


class NewRevision(NamedTuple):
    id: str
    revision: int
    kind: str
    into_id: str | None
    scripts: list[str]


class NewStatus(NamedTuple):
    id: str
    version: int
    state: str
    has_review: bool
    dropped_edits: int
    """The krithi's own edits, if it has just been merged without handing them over."""


def revisions(catalogue: Catalogue, correlation_id: str) -> list[NewRevision]:
    return select(catalogue.db, NewRevision, _REVISIONS, [correlation_id])


def statuses(catalogue: Catalogue, correlation_id: str) -> list[NewStatus]:
    return select(catalogue.db, NewStatus, _STATUSES, [correlation_id])


def published_before(catalogue: Catalogue, revision_of: Mapping[str, int]) -> dict[str, list[str]]:
    """Those of the krithis that were in the canon just before that revision, with their lyric's scripts."""
    return dict(catalogue.db.execute(_PUBLISHED_BEFORE, [[*revision_of], [*revision_of.values()]]).fetchall())


def public_titles(catalogue: Catalogue, krithi_ids: Sequence[str]) -> dict[str, str | None]:
    """The title under which each was last published."""
    return dict(catalogue.db.execute(_TITLES, [list(krithi_ids)]).fetchall()) if krithi_ids else {}
