"""The desk's server, in a thread beside the services."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from grantha_desk.access import User
from grantha_desk.app import create_app
from grantha_desk.desk import Desk, DryRun
from grantha_runtime.store.opening import Store
from grantha_web.listening import listening


@contextmanager
def serving(store: Store, dry_run: DryRun, users: Sequence[User], host: str, port: int) -> Iterator[int]:
    """Gives the port, which is a free one if 0 was asked for."""
    with closing(Desk(store, dry_run)) as desk, listening(create_app(desk, users), host, port) as bound:
        yield bound
