"""`grantha demo`: the bundled samples, from documents to canon."""

import shlex
from contextlib import suppress
from importlib.resources import files

import typer

from grantha_application.deployment import Deployment, deployment, sign
from grantha_application.requests.imports import open_batch
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.witnesses import attested
from grantha_cli.commands.looking.inspect import listing
from grantha_cli.importing import run_batch
from grantha_cli.sheet import krithi_sheet
from grantha_cli.terminal import say
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.ids import document_id
from grantha_runtime.errors import LostLog
from grantha_runtime.settings import Settings

app = typer.Typer()

_PLACE = "file:///samples/"  # the same documents, wherever the package is installed


@app.command()
def demo() -> None:
    """Import the bundled samples and show the result. They never mix with your own documents."""
    settings = _demo_settings()
    with deployment(settings) as deployed:
        batch = open_batch("import", "the samples", sign())
        batch.payloads.extend(sample_requests(deployed))
        is_whole = run_batch(deployed, batch)
        with deployed.catalogue() as catalogue:
            say("", *listing(catalogue), "")
            for row in sorted(attested(catalogue), key=lambda each: len(each.witnesses))[-1:]:
                say(*krithi_sheet(catalogue.krithi(row.id), "latin"))
    say(
        "",
        "To look further:",
        f"  export GRANTHA_HOME={shlex.quote(str(settings.home))}",
        "  grantha site    # the public site, at http://127.0.0.1:8080",
        "  grantha serve   # that, and the curators' desk",
        "  grantha review list",
    )
    raise typer.Exit(0 if is_whole else 1)


def sample_requests(deployed: Deployment) -> list[ImportRequested]:
    """Each folder of samples is named for the source whose layout it imitates."""
    return [
        ImportRequested(
            document_id=document_id(url := f"{_PLACE}{source.name}/{sample.name}"),
            url=url,
            source_name=source.name,
            upload=deployed.store.blobs.put(sample.read_bytes()),
        )
        for source in files("grantha_cli").joinpath("samples").iterdir()
        for sample in source.iterdir()
    ]


def _demo_settings() -> Settings:
    """The demo uses GRANTHA_HOME if that is set and holds only samples, and otherwise a folder under it."""
    given = Settings()
    private = given.embedded_in(given.home)
    if "home" in given.model_fields_set:
        with suppress(LostLog), deployment(private) as deployed, deployed.catalogue() as catalogue:
            if documents.are_all_under(catalogue, _PLACE):
                return private
    return given.embedded_in(given.home / "demo")
