"""Building a service's tables again from the log, beside the live ones."""

from collections.abc import Collection

from psycopg import sql

from grantha_contracts.topics import topics_read_by
from grantha_runtime.database import Db, release_session_lock, try_session_lock
from grantha_runtime.effects import lock_service
from grantha_runtime.errors import Misconfigured
from grantha_runtime.history import History
from grantha_runtime.migrate import drop_schema, migrate
from grantha_runtime.service import Service, in_parts
from grantha_runtime.store import Store


def rebuild(store: Store, kind: type[Service], skip: Collection[str] = ()) -> int:
    """For a service that only records, such as the projector. It may be running. Returns the events read."""
    service = kind(store.settings, store.blobs)
    beside = f"{service.name}_next"
    history = History(store.log, topics_read_by(service.name), skip)
    with store.connect(beside) as db:
        if not try_session_lock(db, "rebuild"):
            raise Misconfigured("Another rebuild is running.")
        try:
            drop_schema(db, beside)
            migrate(db, beside, service.package)
            count = _fold(db, service, history)
            with db.transaction():
                # With the live service paused, catch up with what it handled in the meantime.
                lock_service(db, service.name)
                count += _fold(db, service, history)
                drop_schema(db, service.name)
                rename = sql.SQL("ALTER SCHEMA {} RENAME TO {}")
                db.execute(rename.format(sql.Identifier(beside), sql.Identifier(service.name)))
        finally:
            if not db.closed:
                drop_schema(db, beside)
            release_session_lock(db, "rebuild")
    return count


def _fold(db: Db, service: Service, history: History) -> int:
    count = 0
    with db.transaction():
        for events in in_parts((event for _, event in history), service.settings.batch_size):
            service.record(db, events)
            count += len(events)
    return count
