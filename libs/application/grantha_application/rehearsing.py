"""Runs services on a request, on the live tables, and leaves nothing behind."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from obstore.store import MemoryStore

from grantha_application.services import offline
from grantha_contracts.payload import Payload
from grantha_runtime.delivery.rehearsal import rehearsal
from grantha_runtime.service import AnyEvent, Service
from grantha_runtime.storage.blobs import Blobs
from grantha_runtime.storage.database import Db
from grantha_runtime.store.opening import Store


@contextmanager
def rehearsing(
    store: Store,
    db: Db,
    kinds: Sequence[type[Service]],
    payloads: Sequence[Payload],
    *,
    amid_work: bool = False,
) -> Iterator[list[AnyEvent]]:
    """A `rehearsal` by services that ask no model, and that keep any new blob in memory."""
    blobs = Blobs(MemoryStore(), beneath=store.blobs)
    with ExitStack() as stack:
        services = [stack.enter_context(closing(offline(kind)(store.settings, blobs))) for kind in kinds]
        yield stack.enter_context(rehearsal(db, services, payloads, amid_work=amid_work))
