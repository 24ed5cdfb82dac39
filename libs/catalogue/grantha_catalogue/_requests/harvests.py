"""Starting a harvest, and finding what a re-harvest fetches again."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from grantha_carnatic._sources import INDEXES, site_name
from grantha_catalogue._queries.catalogue import Catalogue, NotFound
from grantha_catalogue._requests.imports import Submission, checked_source, open_batch
from grantha_catalogue._urls import canonical_url, document_at
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.events.harvesting import HarvestRequested
from grantha_contracts.events.judgements import Signature
from grantha_contracts.rules import Rules

# `at` is the last time that it was asked for, so that a slow batch isn't asked for again while it runs.
_DOCUMENTS = """
    SELECT key AS id, (array_agg(body ORDER BY version DESC))[1] AS last,
           CASE WHEN bool_and(body ->> 'pages' NOTNULL)
                THEN string_agg(DISTINCT body ->> 'pages', ',') END AS pages,
           (SELECT source_name FROM extraction_runs WHERE document_id = f.key AND outcome = 'completed'
            ORDER BY run DESC LIMIT 1) AS source_name,
           (SELECT max(at) FROM import_requests AS q WHERE key = f.key
              AND NOT EXISTS (SELECT FROM cancellations WHERE cause_id = q.event_id)) AS at
    FROM fetches AS f WHERE body ? 'blob' AND body ->> 'url' LIKE 'http%' GROUP BY key ORDER BY key"""
# Only an index that has been harvested in full: a trial of ten pages must not grow into the whole site.
_INDEXES = """
    SELECT DISTINCT ON (key, body -> 'match') body AS last, body ->> 'sourceName' AS source_name, at
    FROM harvest_requests AS q
    WHERE body ->> 'limit' IS NULL
      AND EXISTS (SELECT FROM index_readings WHERE key = q.key AND body ? 'entries')
      AND NOT EXISTS (SELECT FROM batch_history WHERE key = q.correlation_id AND type LIKE '%.cancelled.%')
    ORDER BY key, body -> 'match', at DESC"""


def harvest(
    name: str,
    signature: Signature,
    source: str | None = None,
    match: str | None = None,
    limit: int | None = None,
) -> Submission:
    """`name` is a source whose index is known, or the URL of an index or a sitemap. Raises ValueError."""
    if "://" in name:
        url = canonical_url(name)
        url = INDEXES.get(site_name(httpx.URL(url).host), url) if httpx.URL(url).raw_path == b"/" else url
    elif not (url := INDEXES.get(site_name(name).rstrip("/"), "")):
        raise ValueError(f"give the URL of an index or a sitemap, or one of {', '.join(INDEXES)}")
    if limit is not None and limit < 0:
        raise ValueError("the limit can't be negative")
    own = site_name(httpx.URL(url).host)
    source_name = own if own in INDEXES else site_name(checked_source(source) or own)
    batch = open_batch("harvest", name, signature)
    batch.payloads.append(
        HarvestRequested(url=url, source_name=source_name, match=match or None, limit=limit)
    )
    return batch


def reharvest(catalogue: Catalogue, names: Sequence[str], signature: Signature) -> Submission:
    """Each name is a source, or the URL of a document or an index. Raises NotFound or ValueError."""
    documents, indexes = catalogue.rows(_DOCUMENTS), catalogue.rows(_INDEXES)
    asked = {document_at(canonical_url(name)) if "://" in name else site_name(name): name for name in names}
    found = set[str]()

    def is_asked(row: Any) -> bool:
        found.update(own := {_source(row), document_at(row.last["url"])} & asked.keys())
        return bool(own)

    batch = _again(", ".join(names), [*filter(is_asked, documents)], [*filter(is_asked, indexes)], signature)
    if missing := [name for key, name in asked.items() if key not in found]:
        raise NotFound(f"Nothing has been fetched from {missing[0]!r}. Import or harvest it first.")
    return batch


def due(catalogue: Catalogue, signature: Signature, now: datetime | None = None) -> Submission | None:
    """All that was last asked for longer ago than its source's `reharvestDays`."""
    rules, moment = catalogue.rules(), now or datetime.now(UTC)
    documents, indexes = (
        [row for row in catalogue.rows(query) if _is_due(rules, row, moment)]
        for query in (_DOCUMENTS, _INDEXES)
    )
    name = ", ".join(sorted({_source(row) for row in documents + indexes}))
    return _again(f"due: {name}", documents, indexes, signature) if name else None


def _is_due(rules: Rules, row: Any, now: datetime) -> bool:
    days = rules.source(_source(row)).reharvest_days
    return bool(days and row.at and now - row.at >= timedelta(days=days))


def _source(row: Any) -> str:
    return row.source_name or row.last["sourceName"] or site_name(httpx.URL(row.last["url"]).host)


def _again(name: str, documents: list[Any], indexes: list[Any], signature: Signature) -> Submission:
    batch = open_batch("reharvest", name, signature)
    batch.payloads.extend(HarvestRequested.model_validate(row.last).but(only_new=True) for row in indexes)
    batch.payloads.extend(
        ImportRequested(
            document_id=row.id, url=row.last["url"], source_name=row.last["sourceName"], pages=row.pages
        )
        for row in documents
    )
    return batch
