"""How a service's jobs follow their batch's pause and cancellation. It needs a `Latest` table `batches`."""

from collections.abc import Sequence
from typing import Literal

from grantha_contracts.events.batches import BatchCancelled, BatchEvent, BatchPaused, BatchResumed
from grantha_contracts.model import Model
from grantha_runtime.delivery import jobs
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, NotYet, payloads
from grantha_runtime.storage.database import Db, lock

_LOOK_AGAIN_SECONDS = 2

Order = Literal["pause", "go", "cancel"]
_ORDERS: dict[type, Order] = {BatchPaused: "pause", BatchResumed: "go", BatchCancelled: "cancel"}


class _Told(Model):
    order: Order


_BATCHES = Latest("batches", _Told)


def record_batches(db: Db, events: Sequence[AnyEvent]) -> None:
    _BATCHES.put(
        db,
        [
            (each.batch_id, each.signature.version, _Told(order=_ORDERS[type(each)]))
            for each in payloads(events, BatchEvent)
            if type(each) in _ORDERS
        ],
    )


def park_or_wake_jobs(db: Db, service: str, events: Sequence[AnyEvent]) -> None:
    """From `decide`: park or wake the jobs of the batches that these events are about."""
    for batch_id in {each.batch_id for each in payloads(events, BatchEvent)}:
        (jobs.park if _order(db, batch_id) == "pause" else jobs.wake)(db, service, batch_id)


def is_cancelled(db: Db, service: str, event: AnyEvent) -> bool:
    """From `work`, before all else. Raises NotYet while the event's batch is paused."""
    batch_id = event.correlationid
    if (order := _order(db, batch_id)) != "pause":
        return order == "cancel"
    # This job arrived after the pause. A resume takes the same lock, so no job is parked after a resume.
    with db.transaction():
        lock(db, f"{service}/{batch_id}")
        if _order(db, batch_id) == "pause":
            jobs.park(db, service, batch_id)
    raise NotYet(_LOOK_AGAIN_SECONDS)


def _order(db: Db, batch_id: str) -> Order:
    told = _BATCHES.one(db, batch_id)
    return told.order if told else "go"
