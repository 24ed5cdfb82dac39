"""What a store already has of a file or an address that is offered to it."""

from collections.abc import Sequence
from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select, texts
from grantha_contracts.events.fetching import Blob
from grantha_contracts.model import Model


class Holder(NamedTuple):
    """A document that has, or once had, certain bytes."""

    id: str
    url: str
    has_them_now: bool
    asked_as: list[str]


class Filing(NamedTuple):
    source_name: str
    first_source_name: str
    asked_as: list[str]
    """The sources that its imports have named, as they were typed."""


class HeldDocument(Model):
    id: str
    url: str
    is_retracted: bool
    blob: Blob | None
    """What was last read of it. This and the source are null if no reading has succeeded."""
    source_name: str | None
    method: str | None
    """How its first witness was extracted."""


def holders(catalogue: Catalogue, checksum: str) -> list[Holder]:
    """The documents with these bytes, the earliest first. An upload counts even before it is fetched."""
    query = """SELECT key AS id, min(body ->> 'url') AS url,
                      array_remove(array_agg(DISTINCT body ->> 'sourceName'), NULL) AS asked_as,
                      NOT bool_or(is_fetched) OR %(checksum)s = (
                          SELECT body #>> '{blob,checksum}' FROM fetches WHERE key = had.key AND body ? 'blob'
                          ORDER BY version DESC LIMIT 1) AS has_them_now
               FROM (SELECT key, body, at, false AS is_fetched FROM import_requests
                     WHERE body #>> '{upload,checksum}' = %(checksum)s
                     UNION ALL
                     SELECT key, body, at, true FROM fetches
                     WHERE body #>> '{blob,checksum}' = %(checksum)s) AS had
               GROUP BY key ORDER BY min(at), key"""
    return select(catalogue.db, Holder, query, {"checksum": checksum})


def filing(catalogue: Catalogue, document_id: str) -> Filing | None:
    """The source under which a document is filed, or None if it has not been read yet."""
    query = """SELECT (array_agg(source_name ORDER BY run DESC))[1] AS source_name,
                      (array_agg(source_name ORDER BY run))[1] AS first_source_name,
                      ARRAY(SELECT DISTINCT body ->> 'sourceName' FROM fetches
                            WHERE key = %(id)s AND body ->> 'sourceName' NOTNULL) AS asked_as
               FROM extraction_runs WHERE document_id = %(id)s AND outcome = 'completed'
               HAVING count(*) > 0"""
    return next(iter(select(catalogue.db, Filing, query, {"id": document_id})), None)


def standing_of(catalogue: Catalogue, document_ids: Sequence[str]) -> list[HeldDocument]:
    query = """SELECT id,
                      coalesce((SELECT body ->> 'url' FROM import_requests WHERE key = id LIMIT 1), id)
                          AS url,
                      EXISTS (SELECT FROM retractions WHERE key = id AND body -> 'isWithdrawn' = 'false')
                          AS is_retracted,
                      run.body -> 'blob' AS blob, run.body ->> 'sourceName' AS source_name,
                      (SELECT body #>> '{witness,record,extractionMethod}' FROM readings
                       WHERE key = coalesce(run.body #>> '{witnessIds,0}', run.body #>> '{withdrawnIds,0}')
                       ORDER BY version LIMIT 1) AS method
               FROM unnest(%s::text[]) AS given (id) LEFT JOIN LATERAL (
                   SELECT body FROM runs WHERE key = id AND body ? 'witnessIds'
                   ORDER BY version DESC LIMIT 1) AS run ON true
               ORDER BY url"""
    return select(catalogue.db, HeldDocument, query, [list(document_ids)])


def erased(catalogue: Catalogue) -> set[str]:
    """The checksums of erased files, and the ids of erased documents. A log may have only the ids."""
    query = """SELECT body ->> 'erasedChecksum' FROM cancellations WHERE body ->> 'erasedChecksum' NOTNULL
               UNION SELECT id FROM retracted_documents AS r
               WHERE NOT EXISTS (SELECT FROM import_requests WHERE key = r.id)"""
    return set(texts(catalogue.db, query))
