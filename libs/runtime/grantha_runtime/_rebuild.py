"""Building a service's tables again from the log, beside the live ones."""

from collections.abc import Collection

from psycopg import sql
from psycopg.errors import DeadlockDetected, LockNotAvailable
from tenacity import retry, retry_if_exception_type, wait_fixed

from grantha_contracts.topics import topics_read_by
from grantha_runtime._collecting import seldom_collecting
from grantha_runtime._database import Db, release_session_lock, try_session_lock
from grantha_runtime._effects import lock_service
from grantha_runtime._errors import Misconfigured
from grantha_runtime._history import History
from grantha_runtime._migrate import drop_schema, migrate
from grantha_runtime._service import Service, in_parts
from grantha_runtime._store import Store


@seldom_collecting()
def rebuild(store: Store, kind: type[Service], skip: Collection[str] = ()) -> int:
    """For a service that only records, such as the projector. It may be running. Returns the events read."""
    service = store.service(kind)
    beside, replaced = f"{service.name}_next", f"{service.name}_old"
    history = History(store.log, topics_read_by(service.name), skip)
    with store.connect(beside) as db:
        if not try_session_lock(db, "rebuild"):
            raise Misconfigured("Another rebuild is running.")
        try:
            drop_schema(db, beside)
            _drop_when_unread(db, replaced)
            migrate(db, beside, service.package)
            _fold(db, service, history)
            with db.transaction():
                # With the live service paused, catch up with what it handled in the meantime.
                lock_service(db, service.name)
                _fold(db, service, history)
                # A reader of several statements holds this table. One lock can't deadlock with it.
                db.execute(sql.SQL("LOCK TABLE {}.schema_migrations").format(sql.Identifier(service.name)))
                for names in ((service.name, replaced), (beside, service.name)):
                    db.execute(sql.SQL("ALTER SCHEMA {} RENAME TO {}").format(*map(sql.Identifier, names)))
            _drop_when_unread(db, replaced)
        finally:
            if not db.closed:
                drop_schema(db, beside)
            release_session_lock(db, "rebuild")
    return history.count


@retry(retry=retry_if_exception_type((LockNotAvailable, DeadlockDetected)), wait=wait_fixed(0.1))
def _drop_when_unread(db: Db, schema: str) -> None:
    """It gives way before PostgreSQL would end a deadlock by failing the reader."""
    with db.transaction():
        db.execute("SET LOCAL lock_timeout = '100ms'")
        drop_schema(db, schema)


def _fold(db: Db, service: Service, history: History) -> None:
    with db.transaction():
        service.record_history(db, in_parts((event for _, event in history), service.settings.batch_size))
