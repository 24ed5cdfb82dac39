"""Opening a store that an earlier release may have left."""

from collections.abc import Iterator
from contextlib import contextmanager

from grantha_application.notices import tell
from grantha_application.services import all_services
from grantha_runtime.errors import Misconfigured
from grantha_runtime.operations.history import UnreadableEvent
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.settings import Settings
from grantha_runtime.storage.database import Db, lock
from grantha_runtime.storage.format import UpgradeDue, is_upgrade_due, refuse_if_upgrade_due
from grantha_runtime.storage.presence import admit_services, be_alone
from grantha_runtime.store.agreement import check_log_is_whole
from grantha_runtime.store.loss import refuse_if_lost
from grantha_runtime.store.opening import Store, make_ready, migrate_everything, reach_store, try_migrations


@contextmanager
def opened(settings: Settings) -> Iterator[Store]:
    """For any command. A private database is upgraded if need be, and a shared one is refused."""
    with reach_store(settings) as store:
        if not settings.database_url:
            upgrade_if_due(store)
        make_ready(store)
        refuse_if_lost(store)
        yield store


def await_upgrade(store: Store) -> None:
    """Wait for an upgrade that another process is making. Raises UpgradeDue if one has yet to begin."""
    with store.connect() as db, db.transaction():
        lock(db, "upgrade", shared=True)
        refuse_if_upgrade_due(db)


def upgrade_if_due(store: Store) -> None:
    """Rebuild the tables in today's format. While a service runs, it only raises UpgradeDue."""
    with store.connect() as db:
        if not is_upgrade_due(db):
            return
    with store.connect() as db, db.transaction():
        lock(db, "upgrade")  # a second process waits here, and then finds nothing left to do
        with store.connect() as own:
            if is_upgrade_due(own):
                _upgrade(store, own)


def _upgrade(store: Store, db: Db) -> None:
    try:
        be_alone(db)
    except Misconfigured:
        raise UpgradeDue from None
    # Both checks come before the first change, after which the earlier release can't go on.
    check_log_is_whole(db, store.log)  # or the rebuild would drop what only the tables still have
    try_migrations(db)
    migrate_everything(store, services=())
    tell("Upgrading: the tables are rebuilt from the log, once.")
    try:
        rebuild_all(store, all_services())
    except UnreadableEvent as error:
        raise Misconfigured(
            f"{error.finding}\nThe upgrade is not finished, and nothing is lost. To finish it "
            f"without that event, run `grantha rebuild --all --skip {error.event_id}`."
        ) from error
    admit_services(db)  # before those that wait for the upgrade's lock go on
