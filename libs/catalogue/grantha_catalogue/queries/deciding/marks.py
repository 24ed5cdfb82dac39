"""The marks and habits that are in force, and the documents that have them."""

from collections.abc import Sequence
from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select, texts
from grantha_contracts.events.fetching import Blob
from grantha_contracts.events.marking import DocumentDescribed, LineMarked, SourceTaught, marking_of
from grantha_contracts.marks import Marking
from grantha_contracts.model import Model

_IN_FORCE = "SELECT body::text FROM markings WHERE body -> 'isWithdrawn' = 'false' AND type = %s"
_OF_DOCUMENTS = f"{_IN_FORCE} AND body ->> 'documentId' = ANY(%s) ORDER BY version, key"
_MARKED = """
    SELECT id, asked.body ->> 'url' AS url, marks, lost,
           coalesce((SELECT body ->> 'sourceName' FROM runs WHERE key = id AND body ? 'witnessIds'
                     ORDER BY version DESC LIMIT 1), asked.body ->> 'sourceName') AS source_name
    FROM (SELECT document_id AS id, count(*) AS marks, count(*) FILTER (WHERE is_lost) AS lost
          FROM marks GROUP BY 1) AS marked,
    LATERAL (SELECT body FROM import_requests WHERE key = id ORDER BY at DESC LIMIT 1) AS asked
    WHERE NOT EXISTS (SELECT FROM retractions WHERE key = id AND body -> 'isWithdrawn' = 'false')
    ORDER BY lost = 0, url"""


class MarkedDocument(Model):
    id: str
    url: str
    source_name: str | None
    marks: int
    lost: int
    """How many of the marked lines are gone from its latest version."""


class SavedMarks(NamedTuple):
    """The statements in force on one document."""

    marks: list[LineMarked]
    descriptions: list[DocumentDescribed]

    @property
    def marking(self) -> Marking:
        return marking_of(self.marks, self.descriptions)


def saved(catalogue: Catalogue, document_id: str) -> SavedMarks:
    bodies = texts(catalogue.db, _OF_DOCUMENTS, [LineMarked.TYPE, [document_id]])
    return SavedMarks([*map(LineMarked.model_validate_json, bodies)], descriptions(catalogue, [document_id]))


def descriptions(catalogue: Catalogue, document_ids: Sequence[str]) -> list[DocumentDescribed]:
    bodies = texts(catalogue.db, _OF_DOCUMENTS, [DocumentDescribed.TYPE, [*document_ids]])
    return [*map(DocumentDescribed.model_validate_json, bodies)]


def taught(catalogue: Catalogue) -> dict[str, SourceTaught]:
    """By the source's name."""
    bodies = texts(catalogue.db, f"{_IN_FORCE} ORDER BY key", [SourceTaught.TYPE])
    return {each.source_name: each for each in map(SourceTaught.model_validate_json, bodies)}


def marked_documents(catalogue: Catalogue) -> list[MarkedDocument]:
    """Those that have lost a marked line come first. Retracted documents are left out."""
    return select(catalogue.db, MarkedDocument, _MARKED)


def model_replies(catalogue: Catalogue, document_id: str) -> Blob | None:
    query = "SELECT body ->> 'modelReplies' FROM runs WHERE key = %s ORDER BY version DESC LIMIT 1"
    return next(
        (Blob.model_validate_json(it) for it in texts(catalogue.db, query, [document_id]) if it), None
    )
