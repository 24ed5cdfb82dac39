"""Long-running processes: services, with the desk beside the curator."""

import os
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Event as Flag, Thread
from typing import TYPE_CHECKING, Annotated

import typer

from grantha_application.deployment import Deployment
from grantha_application.replay import dry_run
from grantha_application.services import service_class
from grantha_cli.signals import on_termination
from grantha_runtime.store.opening import Store
from grantha_runtime.telemetry.logs import logger

if TYPE_CHECKING:
    from grantha_desk.access import User
    from grantha_desk.settings import DeskSettings

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 8080. 0 takes a free one.")]


def until_signalled(seconds: float) -> Flag:
    """A flag that a signal sets. If the process still runs `seconds` later, it exits at once.

    Its locks and transactions end with it, so another replica takes over the unfinished work.
    """
    signalled, stop = Flag(), Flag()

    def give_back() -> None:
        signalled.wait()
        stop.set()
        time.sleep(seconds)
        logger().warning("giving back the work in hand")
        os._exit(0)  # an orderly exit would end a parser first, and fail its document

    Thread(target=give_back, daemon=True).start()
    on_termination(lambda _: signalled.set())
    signal.signal(signal.SIGINT, lambda *_: signalled.set())
    return stop


@contextmanager
def desk_beside(store: Store, settings: "DeskSettings", users: Sequence["User"], stop: Flag) -> Iterator[int]:
    """Runs the pages, the API and the nightly schedule during the block. Gives the port."""
    from grantha_desk.nightly import keep_schedule
    from grantha_desk.serving import serving  # only the curator's image has the desk's libraries

    store.service(service_class("curator"))
    store.service(service_class("projector"))
    trial = partial(dry_run, Deployment(store))
    with serving(store, trial, users, settings.http_host, settings.http_port or 0) as port:
        if settings.nightly != "off":
            Thread(target=keep_schedule, args=[store, settings.nightly, stop], daemon=True).start()
        yield port


def address_of(host: str, port: int) -> str:
    """The URL at which a browser on this machine reaches a server on this host and port."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
