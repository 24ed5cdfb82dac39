"""Building a service's tables again from the log: beside the live ones, which then take their rows."""

from collections.abc import Collection

from psycopg import sql
from psycopg.errors import DeadlockDetected, LockNotAvailable
from tenacity import retry, retry_if_exception_type, wait_fixed

from grantha_contracts.topics import topics_read_by
from grantha_runtime.delivery.effects import lock_service
from grantha_runtime.errors import Misconfigured
from grantha_runtime.operations.history import History
from grantha_runtime.operations.refill import refill, tables_of
from grantha_runtime.service import Service, in_parts
from grantha_runtime.storage.database import Db, release_session_lock, try_session_lock
from grantha_runtime.storage.migrate import drop_schema, migrate
from grantha_runtime.store.opening import Store


def rebuild(store: Store, kind: type[Service], skip: Collection[str] = ()) -> int:
    """For a service that only records, such as the projector. It may be running. Returns the events read."""
    service = store.service(kind)
    beside = f"{service.name}_next"
    history = History(store.log, topics_read_by(service.name), skip)
    with store.connect(beside) as db:
        if not try_session_lock(db, "rebuild"):
            raise Misconfigured("Another rebuild is running.")
        try:
            drop_schema(db, beside)
            migrate(db, beside, service.package)
            _fold(db, service, history)
            with db.transaction():
                # With the live service paused, catch up with what it handled in the meantime.
                lock_service(db, service.name)
                _fold(db, service, history)
                _refill_when_free(db, service.name, beside)
            for table in tables_of(db, beside):  # so that the space of the old rows is used again
                db.execute(
                    sql.SQL("VACUUM (ANALYZE, TRUNCATE false) {}").format(sql.Identifier(service.name, table))
                )
        finally:
            if not db.closed:
                drop_schema(db, beside)
            release_session_lock(db, "rebuild")
    return history.count


@retry(retry=retry_if_exception_type((LockNotAvailable, DeadlockDetected)), wait=wait_fixed(0.1))
def _refill_when_free(db: Db, schema: str, model: str) -> None:
    """It gives way before PostgreSQL would end a deadlock by failing the other party."""
    with db.transaction():
        db.execute("SET LOCAL lock_timeout = '100ms'")
        refill(db, schema, model)


def _fold(db: Db, service: Service, history: History) -> None:
    with db.transaction():
        service.record_history(db, in_parts((event for _, event in history), service.settings.batch_size))
