"""Long-running processes: services, with the desk beside the curator."""

import os
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Event as Flag, Thread
from typing import TYPE_CHECKING

from grantha_application.deployment import Deployment
from grantha_application.replay import dry_run
from grantha_application.services import service_class
from grantha_cli.signals import on_termination
from grantha_runtime.store.opening import Store
from grantha_runtime.telemetry.logs import logger

if TYPE_CHECKING:
    from grantha_desk.access import User
    from grantha_desk.settings import DeskSettings


def until_signalled(seconds: float) -> Flag:
    """Work still in hand so long after a signal is given back: its locks and transactions end with us."""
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
    """The pages, the API and the nightly schedule. Gives the port."""
    from grantha_desk.nightly import keep_schedule
    from grantha_desk.serving import serving  # FastAPI is slow to import

    store.service(service_class("curator"))
    store.service(service_class("projector"))
    trial = partial(dry_run, Deployment(store))
    with serving(store, trial, users, settings.http_host, settings.http_port or 0) as port:
        if settings.nightly != "off":
            Thread(target=keep_schedule, args=[store, settings.nightly, stop], daemon=True).start()
        yield port


def address_of(host: str, port: int) -> str:
    """At which a browser on this machine reaches what listens there."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
