"""The queues as the command prints them, and what came of decisions."""

from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.facets import ILL_FORMED
from grantha_catalogue.queries.rows import counts, select, texts
from grantha_contracts.events.review import DecisionRefused


class InQueue(NamedTuple):
    id: str
    version: int
    title: str | None
    composer: str | None
    raga: str | None
    score: Decimal | None
    why: str | None


class Enriched(NamedTuple):
    id: str
    version: int
    title: str | None
    scripts: str | None
    deity: str | None
    temple: str | None
    tags: int | None


class Decided(NamedTuple):
    id: str
    state: str
    title: str | None


def review_queue(catalogue: Catalogue) -> list[InQueue]:
    """The krithis that wait for review, those on which a decision is worth most first."""
    query = """SELECT id, q.version, coalesce(uniform_title, q.title) AS title,
                      q.composer, q.raga, q.score, why
               FROM review_queue AS q JOIN cards USING (id) ORDER BY impact DESC, q.score, heading_key, id"""
    return select(catalogue.db, InQueue, query)


def generated_queue(catalogue: Catalogue) -> list[Enriched]:
    query = """SELECT id, q.version, coalesce(uniform_title, q.title) AS title, scripts, deity, temple, tags
               FROM generated_queue AS q LEFT JOIN cards USING (id) ORDER BY heading_key, id"""
    return select(catalogue.db, Enriched, query)


def enrichment_versions(catalogue: Catalogue, krithi_ids: Collection[str]) -> dict[str, int]:
    return counts(
        catalogue.db, "SELECT key, version FROM enrichments WHERE key = ANY(%s)", [list(krithi_ids)]
    )


def refusals(catalogue: Catalogue, correlation_id: str) -> list[DecisionRefused]:
    query = "SELECT krithi_id, reasons, is_stale AS stale FROM refusals WHERE correlation_id = %s"
    return select(catalogue.db, DecisionRefused, query, [correlation_id])


def decided(catalogue: Catalogue, krithi_ids: Collection[str]) -> list[Decided]:
    query = """SELECT key AS id, replace(state, '_', ' ') AS state,
                      coalesce((SELECT title FROM krithis WHERE id = key),
                               'into ' || (body #>> '{standing,mergedInto}')) AS title
               FROM standings WHERE key = ANY(%s) ORDER BY key"""
    return select(catalogue.db, Decided, query, [list(krithi_ids)])


def failing_checks(catalogue: Catalogue, krithi_ids: Collection[str]) -> list[str]:
    query = "SELECT key FROM standings WHERE key = ANY(%s) AND body #> '{standing,review,flaws}' <> '[]'"
    return texts(catalogue.db, query, [list(krithi_ids)])


def ill_formed(catalogue: Catalogue, krithi_ids: Collection[str]) -> list[str]:
    """Those whose waiting scripts have a word that no script can have."""
    query = "SELECT id FROM cards WHERE id = ANY(%s) AND %s = ANY(facets)"
    return texts(catalogue.db, query, [list(krithi_ids), ILL_FORMED])


def open_duplicates(catalogue: Catalogue, krithi_ids: Collection[str]) -> list[str]:
    """Those of the krithis that are unpublished and may be the same work as another."""
    query = """SELECT key FROM memberships JOIN standings AS s USING (key)
               WHERE key = ANY(%s) AND memberships.body -> 'possibleDuplicates' <> '[]'
                 AND state <> 'published'"""
    return texts(catalogue.db, query, [list(krithi_ids)])
