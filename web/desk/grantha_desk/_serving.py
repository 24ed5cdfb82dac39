"""The desk's server, in a thread beside the services."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from threading import Thread

import uvicorn

from grantha_desk._access import User
from grantha_desk._app import create_app
from grantha_desk._desk import Desk, DryRun
from grantha_runtime._errors import Misconfigured
from grantha_runtime._store import Store


@contextmanager
def serving(store: Store, dry_run: DryRun, users: Sequence[User], host: str, port: int) -> Iterator[int]:
    """Gives the port, which is a free one if 0 was asked for."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise Misconfigured(f"Can't listen on {host}:{port}: {error.strerror}. Name another port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener, closing(Desk(store, dry_run)) as desk:
        # No access log: a sign-in link has its token in the URL.
        config = uvicorn.Config(
            create_app(desk, users), log_config=None, access_log=False, timeout_graceful_shutdown=20
        )
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=[[listener]], name="desk", daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()
