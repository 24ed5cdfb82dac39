"""A web application's server, in a thread of its own."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

import uvicorn
from fastapi import FastAPI

from grantha_runtime.errors import Misconfigured


@contextmanager
def listening(app: FastAPI, host: str, port: int) -> Iterator[int]:
    """Gives the port, which is a free one if 0 was asked for."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise Misconfigured(f"Can't listen on {host}:{port}: {error.strerror}. Name another port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener:
        # No access log: a sign-in link has its token in the URL.
        server = uvicorn.Server(
            uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=20)
        )
        thread = Thread(target=server.run, args=[[listener]], name="web", daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()
