"""The lock by which running services and a rebuild of them all keep each other off."""

from grantha_runtime.errors import Misconfigured, Unavailable
from grantha_runtime.storage.database import Db, release_session_lock, scalar, try_session_lock

_RUNNING = "running"


def be_present(db: Db, refusal: type[Exception] = Unavailable) -> None:
    """For as long as the connection lasts. A service's pool and its embedded reader do this on each."""
    if not scalar(db, "SELECT pg_try_advisory_lock_shared(hashtextextended(%s, 0))", [_RUNNING]):
        raise refusal("The database is being rebuilt. Wait for that to end.")


def be_alone(db: Db) -> None:
    if not try_session_lock(db, _RUNNING):
        raise Misconfigured("Services are running on this database. Stop them first.")


def admit_services(db: Db) -> None:
    """Undo `be_alone` at once. Closing the connection does it too, but a moment later."""
    release_session_lock(db, _RUNNING)
