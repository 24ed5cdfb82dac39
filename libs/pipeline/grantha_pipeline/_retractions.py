"""Which documents are retracted. A service that asks needs a `Latest` table `retractions`."""

from collections.abc import Iterable, Sequence

from grantha_contracts.events.retraction import DocumentRetracted
from grantha_runtime._database import Db
from grantha_runtime._latest import Latest
from grantha_runtime._service import AnyEvent, payloads

_RETRACTIONS = Latest("retractions", DocumentRetracted)


def record_retractions(db: Db, events: Sequence[AnyEvent]) -> None:
    said = payloads(events, DocumentRetracted)
    _RETRACTIONS.put(db, [(each.key, each.signature.version, each) for each in said])


def retracted_among(db: Db, document_ids: Iterable[str]) -> set[str]:
    return {key for key, each in _RETRACTIONS.get(db, document_ids).items() if not each.is_withdrawn}
