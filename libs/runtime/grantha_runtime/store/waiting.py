"""Waiting until everything that follows from a request has happened."""

import time
from collections import deque
from collections.abc import Callable, Collection

from grantha_runtime.delivery import jobs, ledger
from grantha_runtime.delivery.effects import in_a_transaction
from grantha_runtime.errors import is_outage
from grantha_runtime.storage.database import Db, scalar
from grantha_runtime.storage.space import check_space
from grantha_runtime.store.opening import Store

_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.04, 2
_OUTAGE_SECONDS = 0.5


class Stalled(Exception):
    pass


def wait_until_done(
    store: Store,
    correlation_id: str | None = None,
    on_poll: Callable[[Db, dict[str, int]], None] = lambda db, backlog: None,
    ignoring: Collection[str] = (),
    schema: str = "runtime",
    unless_owed_by: str = "",
) -> None:
    """Wait for one correlation id, or for everything. A database restart is waited out.

    `on_poll` gets each service's backlog, and a connection to `schema`.
    """
    signs: object = None
    moved = time.monotonic()
    waiting_for = "the database"
    took = deque([0.0], maxlen=2)  # how long the last two polls took; one may have waited for a core
    while time.monotonic() - moved < store.settings.stall_seconds:
        try:
            with store.connect(schema) as db:
                while time.monotonic() - moved < store.settings.stall_seconds:
                    asked = time.monotonic()
                    backlog = ledger.backlog(db, correlation_id, unless_owed_by=unless_owed_by)
                    on_poll(db, backlog)
                    if backlog.keys() <= set(ignoring):
                        return
                    waiting_for = ", ".join(f"the {name} ({count} events)" for name, count in backlog.items())
                    is_quiet = time.monotonic() - moved > min(1, store.settings.stall_seconds / 4)
                    if is_quiet and (latest := _signs_of_life(db, backlog)) != signs:
                        signs, moved = latest, time.monotonic()
                    check_space(store.settings.home)
                    took.append(time.monotonic() - asked)
                    rest = 50 * min(took)  # counting a long backlog must not slow it
                    time.sleep(min(max(_POLL_SECONDS, rest), _LONGEST_POLL_SECONDS))
        except Exception as error:
            if not is_outage(error):
                raise
            check_space(store.settings.home)
            waiting_for = f"the database ({' '.join(str(error).split())})"
            time.sleep(_OUTAGE_SECONDS)
    raise Stalled(
        f"Nothing has moved for {store.settings.stall_seconds:g} s. Waiting for {waiting_for}. "
        "Nothing is lost: the work goes on when that runs again."
    )


def _signs_of_life(db: Db, backlog: dict[str, int]) -> object:
    """Changes while the services that we wait for are at work, on our events or on others'."""
    if jobs.in_hand(db) & backlog.keys() or in_a_transaction(db, backlog):
        return time.monotonic()
    return backlog, scalar(db, "SELECT count(*) FROM runtime.owed WHERE service = ANY(%s)", [list(backlog)])
