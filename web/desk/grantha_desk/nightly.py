"""The night's work: the audits, and re-harvesting what is due."""

from datetime import UTC, datetime, timedelta
from threading import Event as Flag

from grantha_application.requests import harvests
from grantha_catalogue.queries import operations
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.reports import audits
from grantha_contracts.events.judgements import Signature
from grantha_runtime.delivery import ledger
from grantha_runtime.storage.database import try_session_lock
from grantha_runtime.store.opening import Store
from grantha_runtime.telemetry.logs import logger

_AUTHOR = "the nightly schedule"
_LOOK_SECONDS = 300


def keep_schedule(store: Store, hour: int, stop: Flag) -> None:
    started = datetime.now(UTC)
    while not stop.wait(_LOOK_SECONDS):
        try:
            run_if_due(store, hour, started, datetime.now(UTC))
        except Exception:
            logger().exception("the nightly work failed, and will be tried again")


def run_if_due(store: Store, hour: int, started: datetime, now: datetime) -> bool:
    """Once a night, whichever replica sees it first. A night that was missed is made up."""
    with store.connect("projector") as db:
        # While the projector lags, another replica's run may not show in the read models yet.
        if not try_session_lock(db, "nightly") or "projector" in ledger.lag(db):
            return False
        last = operations.last_audit_by(Catalogue(db), _AUTHOR) or started
        since_the_hour = (now - now.replace(hour=hour, minute=0, second=0, microsecond=0)) % timedelta(days=1)
        if last >= now - since_the_hour:
            return False
        signature, catalogue = Signature(author=_AUTHOR, decided_at=now), Catalogue(db)
        store.submit(audits.run(catalogue, store.blobs, signature))
        if batch := harvests.due(catalogue, signature, now):
            store.submit(batch.payloads, batch.batch_id)
    return True
