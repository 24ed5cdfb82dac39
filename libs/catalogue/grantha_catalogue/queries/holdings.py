"""What a store already has of a file or an address that is offered to it."""

from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select, texts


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


def erased(catalogue: Catalogue) -> set[str]:
    """The checksums of erased files, and the ids of erased documents. A log may have only the ids."""
    query = """SELECT body ->> 'erasedChecksum' FROM cancellations WHERE body ->> 'erasedChecksum' NOTNULL
               UNION SELECT id FROM retracted_documents AS r
               WHERE NOT EXISTS (SELECT FROM import_requests WHERE key = r.id)"""
    return set(texts(catalogue.db, query))
