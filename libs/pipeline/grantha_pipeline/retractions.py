"""Which documents are retracted. A service that asks needs a `Latest` table `retractions`."""

from collections.abc import Iterable, Sequence

from grantha_contracts.events.retraction import DocumentRetracted
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db

_RETRACTIONS = Latest("retractions", DocumentRetracted)


def record_retractions(db: Db, events: Sequence[AnyEvent]) -> None:
    said = payloads(events, DocumentRetracted)
    _RETRACTIONS.put(db, [(each.key, each.signature.version, each) for each in said])


def retracted_among(db: Db, document_ids: Iterable[str]) -> dict[str, DocumentRetracted]:
    """The latest retraction of each of these documents that is retracted, whole or in part."""
    said = _RETRACTIONS.get(db, document_ids)
    return {key: each for key, each in said.items() if each.parts or not each.is_withdrawn}
