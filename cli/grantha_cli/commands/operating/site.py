"""`grantha site`: the public site, alone."""

from contextlib import ExitStack, closing
from typing import Annotated

import typer

from grantha_application.deployment import deployment
from grantha_cli.hosting import address_of, until_signalled
from grantha_desk.settings import DeskSettings
from grantha_runtime.settings import Settings
from grantha_runtime.telemetry.logs import configure_logging

app = typer.Typer()


@app.command()
def site(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: 8080. 0 takes a free one.")
    ] = None,
) -> None:
    """Serve only the public site and API. With a database's URL it writes nothing, and needs no broker."""
    from grantha_site.app import create_site  # FastAPI is slow to import
    from grantha_web.listening import listening
    from grantha_web.models import ReadModels

    settings, http = Settings(), DeskSettings()
    configure_logging(settings.log_level or "warning")
    stop = until_signalled(settings.shutdown_seconds)
    with ExitStack() as stack:
        given = settings.database_url
        url = (
            given.get_secret_value()
            if given
            else stack.enter_context(deployment(settings)).store.database_url
        )
        site = create_site(stack.enter_context(closing(ReadModels(url))))
        asked = next(each for each in (port, http.http_port, 8080) if each is not None)
        print(
            address_of(http.http_host, stack.enter_context(listening(site, http.http_host, asked))),
            flush=True,
        )
        stop.wait()
