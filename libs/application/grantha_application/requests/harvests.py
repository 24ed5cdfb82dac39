"""Starting a harvest, and finding what a re-harvest fetches again."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import httpx

from grantha_application.requests.imports import Submission, checked_source, open_batch
from grantha_carnatic.documents.sources import INDEXES, site_name
from grantha_carnatic.documents.versions import in_force, pages_of
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.documents import (
    FetchedDocument,
    HarvestedIndex,
    fetched,
    harvested,
    history_of,
    retractions,
)
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.events.harvesting import HarvestRequested
from grantha_contracts.events.judgements import Signature
from grantha_contracts.rules import Rules
from grantha_pipeline.urls import canonical_url, document_at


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
    elif not (url := INDEXES.get(site_name(name), "")):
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
    documents, indexes = _wanted(catalogue), harvested(catalogue)
    asked = {document_at(canonical_url(name)) if "://" in name else site_name(name): name for name in names}
    found = set[str]()

    def is_asked(row: FetchedDocument | HarvestedIndex) -> bool:
        found.update(own := {_source(row), document_at(row.last.url)} & asked.keys())
        return bool(own)

    batch = _again(", ".join(names), [*filter(is_asked, documents)], [*filter(is_asked, indexes)], signature)
    if missing := [name for key, name in asked.items() if key not in found]:
        raise NotFound(f"Nothing has been fetched from {missing[0]!r}. Import or harvest it first.")
    return batch


def due(catalogue: Catalogue, signature: Signature, now: datetime | None = None) -> Submission | None:
    """A batch of the documents and indexes last requested more than their source's `reharvestDays` ago."""
    rules, moment = catalogue.rules(), now or datetime.now(UTC)
    documents = [row for row in _wanted(catalogue) if _is_due(rules, row, moment)]
    indexes = [row for row in harvested(catalogue) if _is_due(rules, row, moment)]
    name = ", ".join(sorted({*map(_source, documents), *map(_source, indexes)}))
    return _again(f"due: {name}", documents, indexes, signature) if name else None


def _wanted(catalogue: Catalogue) -> list[FetchedDocument]:
    """The documents that were fetched from the web, each without its retracted pages."""
    parts = {own: said.parts for own, said in retractions(catalogue).items() if said.parts}
    left = {
        own: pages_of(in_force((each.fetch for each in history), parts[own]))
        for own, history in history_of(catalogue, list(parts)).items()
    }
    rows = (row for row in fetched(catalogue) if left.get(row.id, True))
    return [row.but(pages=left[row.id].text) if row.id in left else row for row in rows]


def _is_due(rules: Rules, row: FetchedDocument | HarvestedIndex, now: datetime) -> bool:
    days = rules.source(_source(row)).reharvest_days
    return bool(days and row.at and now - row.at >= timedelta(days=days))


def _source(row: FetchedDocument | HarvestedIndex) -> str:
    return row.source_name or row.last.source_name or site_name(httpx.URL(row.last.url).host)


def _again(
    name: str, documents: list[FetchedDocument], indexes: list[HarvestedIndex], signature: Signature
) -> Submission:
    batch = open_batch("reharvest", name, signature)
    batch.payloads.extend(row.last.but(only_new=True) for row in indexes)
    batch.payloads.extend(
        ImportRequested(
            document_id=row.id, url=row.last.url, source_name=row.last.source_name, pages=row.pages
        )
        for row in documents
    )
    return batch
