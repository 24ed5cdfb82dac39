"""The documents whose latest fetch or reading failed."""

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import select
from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model


class FailedDocument(Model):
    id: str
    url: str
    source_name: str | None
    failure: str
    fingerprint: str
    """It changes if the document fails for another reason, or fails again after it has been read."""
    cleared: Signature | None
    """If a curator has cleared this failure, that decision's signature."""


def failed(catalogue: Catalogue, *, with_cleared: bool = False) -> list[FailedDocument]:
    query = "SELECT * FROM failed_documents WHERE %s OR cleared IS NULL ORDER BY url"
    return select(catalogue.db, FailedDocument, query, [with_cleared])
