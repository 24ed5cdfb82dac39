"""Documents and indexes: what was fetched, what is retracted, and what a re-harvest asks for again."""

from collections.abc import Sequence
from datetime import datetime

from grantha_carnatic.documents.sources import UNKNOWN_SOURCE
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select, texts
from grantha_contracts.events.fetching import Blob, ImportRequested, SourceFetched
from grantha_contracts.events.harvesting import HarvestRequested
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.model import Model
from grantha_runtime.storage.database import scalar

# `at` is the last time that it was asked for, so that a slow batch isn't asked for again while it runs.
_DOCUMENTS = """
    SELECT key AS id, (array_agg(body ORDER BY version DESC))[1] AS last,
           CASE WHEN bool_and(body ->> 'pages' NOTNULL)
                THEN string_agg(DISTINCT body ->> 'pages', ',') END AS pages,
           (SELECT source_name FROM extraction_runs WHERE document_id = f.key AND outcome = 'completed'
            ORDER BY run DESC LIMIT 1) AS source_name,
           (SELECT max(at) FROM import_requests AS q WHERE key = f.key
              AND NOT EXISTS (SELECT FROM cancellations WHERE cause_id = q.event_id)) AS at
    FROM fetches AS f WHERE body ? 'blob' AND body ->> 'url' LIKE 'http%'
      AND key NOT IN (SELECT id FROM retracted_documents) GROUP BY key ORDER BY key"""
# Only an index that has been harvested in full: a trial of ten pages must not grow into the whole site.
_INDEXES = """
    SELECT DISTINCT ON (key, body -> 'match') body AS last, body ->> 'sourceName' AS source_name, at
    FROM harvest_requests AS q
    WHERE body ->> 'limit' IS NULL
      AND EXISTS (SELECT FROM index_readings WHERE key = q.key AND body ? 'entries')
      AND NOT EXISTS (SELECT FROM batch_history WHERE key = q.correlation_id AND type LIKE '%.cancelled.%')
      AND NOT EXISTS (SELECT FROM retracted_documents WHERE with_source = q.body ->> 'sourceName')
    ORDER BY key, body -> 'match', at DESC"""
_FETCH = """
    SELECT body::text FROM fetches WHERE body #>> '{blob,checksum}' = %s AND key = (
        SELECT body ->> 'documentId' FROM readings WHERE key = %s LIMIT 1)"""


class FetchedDocument(Model):
    id: str
    last: SourceFetched
    pages: str | None
    source_name: str | None
    at: datetime | None


class HarvestedIndex(Model):
    last: HarvestRequested
    source_name: str
    at: datetime


class RetractedDocument(Model):
    id: str
    url: str | None
    """Null once it is erased."""
    author: str
    reason: str | None
    at: datetime
    part: str | None = None
    """Such as `pages 40-41`; null for the whole document."""


class PastFetch(Model):
    fetch: SourceFetched
    batch_id: str
    is_reharvest: bool


def retracted(catalogue: Catalogue) -> list[RetractedDocument]:
    """The documents that are retracted whole, the latest first."""
    return select(catalogue.db, RetractedDocument, "SELECT * FROM retracted_documents ORDER BY at DESC, url")


def witness_ids_ever(catalogue: Catalogue, document_ids: Sequence[str]) -> list[str]:
    query = """SELECT DISTINCT jsonb_array_elements_text(
                   (body -> 'witnessIds') || coalesce(body -> 'changedIds', '[]'))
               FROM runs WHERE key = ANY(%s)"""
    return texts(catalogue.db, query, [list(document_ids)])


def fetched(catalogue: Catalogue) -> list[FetchedDocument]:
    return select(catalogue.db, FetchedDocument, _DOCUMENTS)


def harvested(catalogue: Catalogue) -> list[HarvestedIndex]:
    return select(catalogue.db, HarvestedIndex, _INDEXES)


def ids_among(catalogue: Catalogue, ids: Sequence[str]) -> list[str]:
    return texts(catalogue.db, "SELECT DISTINCT key FROM fetches WHERE key = ANY(%s)", [list(ids)])


def count(catalogue: Catalogue) -> int:
    return int(scalar(catalogue.db, "SELECT count(DISTINCT key) FROM fetches"))


def ids_of_source(catalogue: Catalogue, source: str) -> list[str]:
    return texts(catalogue.db, "SELECT id FROM source_documents WHERE source_name = %s", [source])


def ids_of_batch(catalogue: Catalogue, start_of_id: str) -> list[str]:
    query = "SELECT DISTINCT document_id FROM imports WHERE starts_with(correlation_id, nullif(%s, ''))"
    return texts(catalogue.db, query, [start_of_id])


def ids_of_replay(catalogue: Catalogue, start_of_id: str) -> list[str]:
    query = "SELECT document_id FROM replay_documents WHERE starts_with(batch_id, nullif(%s, ''))"
    return texts(catalogue.db, query, [start_of_id])


def history_of(catalogue: Catalogue, ids: Sequence[str]) -> dict[str, list[PastFetch]]:
    """By document, every fetch that gave bytes and was not cancelled, oldest first."""
    query = """SELECT body AS fetch, correlation_id AS batch_id, EXISTS (
                   SELECT FROM batch_history WHERE key = f.correlation_id AND body ->> 'kind' = 'reharvest'
               ) AS is_reharvest
               FROM fetches AS f WHERE key = ANY(%s) AND body ? 'blob'
                 AND NOT EXISTS (SELECT FROM cancellations WHERE key = f.key AND cause_id = f.event_id)
               ORDER BY version"""
    found: dict[str, list[PastFetch]] = {each: [] for each in ids}
    for row in select(catalogue.db, PastFetch, query, [list(ids)]):
        found[row.fetch.document_id].append(row)
    return found


def retractions(catalogue: Catalogue) -> dict[str, DocumentRetracted]:
    """The latest retraction event of each document, even if that event undid the retraction."""
    said = map(
        DocumentRetracted.model_validate_json, texts(catalogue.db, "SELECT body::text FROM retractions")
    )
    return {each.document_id: each for each in said}


def retracted_whole_or_in_part(catalogue: Catalogue) -> list[RetractedDocument]:
    """First the whole documents, then the retracted parts of others, each with the latest first."""
    query = """SELECT key AS id, (SELECT body ->> 'url' FROM fetches WHERE key = r.key LIMIT 1) AS url,
                      coalesce('pages ' || (part ->> 'pages') || ' as batch ' || left(part ->> 'batchId', 8)
                                   || ' brought them',
                               'the version of batch ' || left(part ->> 'batchId', 8),
                               'earlier versions') AS part,
                      part #>> '{signature,author}' AS author, part #>> '{signature,reason}' AS reason,
                      (part #>> '{signature,decidedAt}')::timestamptz AS at
               FROM retractions AS r, jsonb_array_elements(body -> 'parts') AS part
               WHERE body -> 'isWithdrawn' = 'true' ORDER BY at DESC, url"""
    return retracted(catalogue) + select(catalogue.db, RetractedDocument, query)


def retracted_sources(catalogue: Catalogue) -> list[str]:
    return texts(
        catalogue.db, "SELECT DISTINCT with_source FROM retracted_documents WHERE with_source NOTNULL"
    )


def are_all_under(catalogue: Catalogue, url: str) -> bool:
    return not scalar(catalogue.db, "SELECT true FROM imports WHERE NOT starts_with(url, %s) LIMIT 1", [url])


def fetch_of(catalogue: Catalogue, checksum: str, witness_id: str) -> SourceFetched | None:
    bodies = texts(catalogue.db, f"{_FETCH} ORDER BY version DESC LIMIT 1", [checksum, witness_id])
    return SourceFetched.model_validate_json(bodies[0]) if bodies else None


def indexed_sources(catalogue: Catalogue, batch_id: str | None = None) -> list[str]:
    query = """SELECT DISTINCT body ->> 'sourceName' FROM index_readings
               WHERE body ? 'entries' AND correlation_id = coalesce(%s, correlation_id) ORDER BY 1"""
    return texts(catalogue.db, query, [batch_id])


def index_entries(catalogue: Catalogue, source: str) -> list[Blob]:
    """The blobs that hold the entries of the source's indexes, as each was last read."""
    query = """SELECT DISTINCT ON (key) body ->> 'entries' FROM index_readings
               WHERE body ->> 'sourceName' = %s AND body ? 'entries' ORDER BY key, at DESC"""
    name = source.encode(errors="replace").decode().replace("\0", "")
    return [Blob.model_validate_json(each) for each in texts(catalogue.db, query, [name])]


def uploads_under(catalogue: Catalogue, url: str = "", only: str | None = None) -> list[ImportRequested]:
    """The latest request for each document whose URL starts with `url`, or `only` for one id."""
    query = """SELECT DISTINCT ON (key) body::text FROM import_requests
               WHERE starts_with(body ->> 'url', %s) AND key = coalesce(%s, key) ORDER BY key, at DESC"""
    return [*map(ImportRequested.model_validate_json, texts(catalogue.db, query, [url, only]))]


def sources_on_the_web(catalogue: Catalogue) -> set[str]:
    query = """SELECT DISTINCT body ->> 'sourceName' FROM runs WHERE body ->> 'url' LIKE 'http%'
                   AND key NOT IN (SELECT id FROM retracted_documents)
               UNION SELECT body ->> 'sourceName' FROM harvest_requests WHERE body ->> 'limit' IS NULL
                   AND key IN (SELECT key FROM index_readings WHERE body ? 'entries')
               EXCEPT SELECT with_source FROM retracted_documents"""
    return set(texts(catalogue.db, query))


def source_before_moves(catalogue: Catalogue, document_id: str) -> str:
    """The source under which the document was last read before anyone moved it."""
    query = """
        SELECT body ->> 'sourceName' FROM runs WHERE key = %s AND body ? 'witnessIds' AND version < coalesce(
            (SELECT min(moved.version) FROM runs AS moved
             JOIN statements AS said ON said.event_id = moved.cause_id
             WHERE moved.key = runs.key AND said.type LIKE 'grantha.document.moved.%%'), version + 1)
        ORDER BY version DESC LIMIT 1"""
    return scalar(catalogue.db, query, [document_id]) or UNKNOWN_SOURCE
