"""Each host gets one request at a time, and a pause after each, however many replicas there are."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from grantha_fetcher.failures import NotNow
from grantha_runtime.service import NotYet
from grantha_runtime.storage.database import Db, release_session_lock, scalar, try_session_lock

LONGEST_INTERVAL = 30
_WORTH_SLEEPING = 1.0
_LOOK_AGAIN = 0.3


@contextmanager
def turn(db: Db, host: str, interval: float, *, is_under_way: bool) -> Iterator[None]:
    """A job that has yet to start is put back rather than hold a worker. One that is under way waits."""
    name = f"host/{host}"
    if is_under_way:
        db.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [name])
    elif not try_session_lock(db, name):
        raise NotYet(_LOOK_AGAIN)
    try:
        query = "SELECT extract(epoch FROM not_before - clock_timestamp())::float FROM hosts WHERE host = %s"
        wait = max(0, scalar(db, query, [host]) or 0)
        if wait > (max(interval, LONGEST_INTERVAL) if is_under_way else _WORTH_SLEEPING):
            raise NotYet(wait)
        time.sleep(wait)
        put_off(db, host, interval)  # in case this process dies
        try:
            yield
        except NotNow as failure:
            interval = max(interval, failure.retry_after)
            raise
        finally:
            put_off(db, host, interval)
    finally:
        release_session_lock(db, name)


def put_off(db: Db, host: str, seconds: float) -> None:
    db.execute(
        """INSERT INTO hosts VALUES (%s, clock_timestamp() + make_interval(secs => %s))
           ON CONFLICT (host) DO UPDATE SET not_before = greatest(hosts.not_before, excluded.not_before)""",
        [host, seconds],
    )
