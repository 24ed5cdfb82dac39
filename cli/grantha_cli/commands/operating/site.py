"""`grantha site`: the public site, alone."""

from contextlib import ExitStack, closing

import typer

from grantha_application.deployment import deployment
from grantha_cli.hosting import Port, address_of, until_signalled
from grantha_desk.settings import DeskSettings
from grantha_runtime.settings import Settings
from grantha_runtime.telemetry.logs import configure_logging
from grantha_site.app import create_site
from grantha_web.listening import listening
from grantha_web.models import ReadModels

app = typer.Typer()


@app.command()
def site(port: Port = None) -> None:
    """Serve only the public site and API. With a database's URL it writes nothing, and needs no broker."""
    settings, http = Settings(), DeskSettings()
    configure_logging(settings.log_level or "warning")
    stop = until_signalled(settings.shutdown_seconds)
    with ExitStack() as stack:
        if settings.database_url:
            url = settings.database_url.get_secret_value()
        else:
            url = stack.enter_context(deployment(settings)).store.database_url
        site = create_site(stack.enter_context(closing(ReadModels(url))))
        bound = stack.enter_context(listening(site, http.http_host, http.port_or_default(port)))
        print(address_of(http.http_host, bound), flush=True)
        stop.wait()
