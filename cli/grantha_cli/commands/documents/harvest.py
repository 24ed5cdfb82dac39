"""`grantha harvest`, `reharvest` and `gaps`: whole sites."""

from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests import harvests
from grantha_catalogue.exports.batch_report import as_csv
from grantha_catalogue.reports.gaps import gaps
from grantha_cli.deciding import Author
from grantha_cli.importing import Wait, run_batch
from grantha_cli.inputs import SourceOption
from grantha_cli.terminal import complain, counted, say, table

app = typer.Typer()

_OF_A_GAP = ("title", "raga", "composer", "url", "why")


@app.command()
def harvest(
    name: Annotated[str, typer.Argument(metavar="SOURCE|URL", help="A known source, an index or a sitemap.")],
    source: SourceOption = None,
    match: Annotated[
        str | None, typer.Option(help="Only URLs that fit a pattern such as */kritis/*.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, help="At most this many; 0 only reads the index.")
    ] = None,
    wait: Wait = True,
    author: Author = None,
) -> None:
    """Import every document that a site's index names."""
    try:
        batch = harvests.harvest(name, sign(author), source, match, limit)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    with deployment() as deployed:
        is_whole = run_batch(deployed, batch, wait=wait)
    raise typer.Exit(0 if is_whole else 1)


@app.command()
def reharvest(
    names: Annotated[list[str] | None, typer.Argument(metavar="[SOURCE|URL]...")] = None,
    due: Annotated[
        bool, typer.Option("--due", help="Fetch all that is due, by each source's schedule.")
    ] = False,
    wait: Wait = True,
    author: Author = None,
) -> None:
    """Fetch documents again, and whatever their index has gained."""
    if bool(names) == due:
        raise typer.BadParameter("name sources or URLs, or give --due, but not both")
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            try:
                signature = sign(author)
                batch = (
                    harvests.reharvest(catalogue, names, signature)
                    if names
                    else harvests.due(catalogue, signature)
                )
            except ValueError as error:
                raise typer.BadParameter(str(error)) from None
        if not batch:
            return complain("Nothing is due.")
        is_whole = run_batch(deployed, batch, wait=wait)
    raise typer.Exit(0 if is_whole else 1)


@app.command("gaps")
def list_gaps(
    source: str, csv: Annotated[bool, typer.Option("--csv", help="Print a manifest.")] = False
) -> None:
    """List what a source's index names and the canon lacks."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        rows = [
            [getattr(gap, name) for name in _OF_A_GAP]
            for gap in gaps(catalogue, deployed.store.blobs, source)
        ]
    if csv:
        print(as_csv(_OF_A_GAP, rows), end="")
    elif rows:
        say(*table(rows, [name.upper() for name in _OF_A_GAP]))
    complain(f"The canon lacks {counted(len(rows), 'composition')} of the index.")
