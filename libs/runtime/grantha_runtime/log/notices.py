"""Waiting for PostgreSQL's notifications, without waking to see whether to stop."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from selectors import EVENT_READ, DefaultSelector
from socket import socket, socketpair
from threading import Event as Flag, Thread

from psycopg import sql

from grantha_runtime.storage.database import Db

_LINGER_SECONDS = 5


@contextmanager
def notices(db: Db, channels: Sequence[str], stop: Flag) -> Iterator[Callable[[float], None]]:
    """Gives a wait of some seconds. It ends at `stop`, or at any notification since the wait before."""
    db.execute(sql.SQL("; ").join(sql.SQL("LISTEN {}").format(sql.Identifier(each)) for each in channels))
    with DefaultSelector() as selector, _readable_when_set(stop) as stopped:
        selector.register(db.fileno(), EVENT_READ)
        selector.register(stopped, EVENT_READ)

        def wait(seconds: float) -> None:
            if not list(db.notifies(timeout=0)) and selector.select(seconds):
                list(db.notifies(timeout=0))

        yield wait


def _readable_when_set(flag: Flag) -> socket:
    ours, theirs = socketpair()

    def watch() -> None:
        with theirs:
            while not flag.wait(_LINGER_SECONDS) and ours.fileno() != -1:
                pass

    Thread(target=watch, daemon=True).start()
    return ours
