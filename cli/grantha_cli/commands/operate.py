"""`grantha run` and `grantha rebuild`."""

import signal
from threading import Event as Flag
from typing import Annotated, Literal

import structlog
import typer

from grantha_cli.services import all_services, service_class
from grantha_cli.terminal import counted, say
from grantha_runtime import rebuild as rebuilding
from grantha_runtime.errors import is_outage
from grantha_runtime.logs import configure_logging
from grantha_runtime.restore import restore
from grantha_runtime.settings import Settings
from grantha_runtime.store import open_store

app = typer.Typer()

ServiceName = Literal["fetcher", "extractor", "resolver", "voter", "enricher", "curator", "projector"]
Skip = Annotated[
    list[str] | None, typer.Option(metavar="EVENT_ID", help="Leave out an event that can't be read.")
]


@app.command()
def run(service: Annotated[ServiceName, typer.Argument()]) -> None:
    """Run one service until SIGTERM. Start as many replicas as you like."""
    settings = Settings()
    configure_logging(settings.log_level or "info")
    logger = structlog.get_logger("grantha").bind(service=service)
    stop = Flag()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    while not stop.is_set():
        try:
            with open_store(settings) as store, store.running([service_class(service)], stop) as check:
                logger.info("started", log=store.log.name)
                stop.wait()
            check()
        except Exception as error:
            if not is_outage(error):
                raise
            logger.warning("waiting out an outage", cause=str(error))
            stop.wait(1)
    logger.info("stopped")


@app.command()
def rebuild(
    everything: Annotated[
        bool, typer.Option("--all", help="Restore every service. Stop them first.")
    ] = False,
    skip: Skip = None,
) -> None:
    """Build the read models again from the log, beside the live ones, and swap them."""
    with open_store(Settings()) as store:
        if everything:
            with store.services_stopped():
                count = restore(store, all_services(), skip or ())
            say(f"Restored every service from {counted(count, 'event')}.")
        else:
            count = rebuilding.rebuild(store, service_class("projector"), skip or ())
            say(f"Rebuilt the read models from {counted(count, 'event')}.")
