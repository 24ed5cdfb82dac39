"""What is retracted, grouped as it can be restored at once: by source, and by batch."""

from typing import Literal, NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select

# Restoring a batch brings back the documents that it was the first to fetch, and the parts that name it.
_GROUPS = """
    WITH whole AS (
        SELECT id, (SELECT correlation_id FROM fetches WHERE key = r.id
                    ORDER BY NOT body ? 'blob', version LIMIT 1) AS batch_id
        FROM retracted_documents AS r WHERE url NOTNULL),
    brought AS (
        SELECT id, batch_id FROM whole
        UNION SELECT key, part ->> 'batchId' FROM retractions, jsonb_array_elements(body -> 'parts') AS part
              WHERE body -> 'isWithdrawn' = 'true')
    SELECT * FROM (
        SELECT 'source' AS by, source_name AS value, source_name AS name, 'source' AS kind,
               count(*) AS documents
        FROM source_documents WHERE id = ANY(ARRAY(SELECT id FROM whole)) AND source_name NOTNULL
        GROUP BY source_name
        UNION ALL
        SELECT 'batch', b.id, b.name, b.kind, count(*)
        FROM brought JOIN batches AS b ON b.id = batch_id GROUP BY b.id, b.name, b.kind) AS found
    ORDER BY by DESC, documents DESC, name"""


class RetractedGroup(NamedTuple):
    by: Literal["source", "batch"]
    value: str
    """The source's name, or the batch's id."""
    name: str
    kind: str
    """`source`, or the kind of the batch, such as `harvest`."""
    documents: int


def retracted_groups(catalogue: Catalogue) -> list[RetractedGroup]:
    return select(catalogue.db, RetractedGroup, _GROUPS)
