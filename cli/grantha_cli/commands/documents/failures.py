"""`grantha failures`: the documents whose latest fetch or reading failed."""

from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.failures import clearing
from grantha_carnatic.documents.sources import site_name
from grantha_catalogue.reports.dashboard import failed_documents
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.inputs import document_names, shown
from grantha_cli.terminal import complain, counted, say, table

app = typer.Typer()
failures = typer.Typer(no_args_is_help=True, help="List the documents that failed, and clear them.")
app.add_typer(failures, name="failures")

_Source = Annotated[str, typer.Option(help="Only this source's.")]


@failures.command("list")
def list_failures(
    source: _Source = "",
    cleared: Annotated[bool, typer.Option("--cleared", help="Those that are cleared instead.")] = False,
) -> None:
    """List the documents whose latest fetch or reading failed."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        failed = failed_documents(catalogue, site_name(source), cleared=cleared)
    if not failed:
        return complain("No failure is cleared." if cleared else "No failure waits.")
    return say(
        *table([(each.id, shown(each.url), each.failure) for each in failed], ("ID", "DOCUMENT", "WHY"))
    )


@failures.command()
@deciding
def clear(
    documents: Annotated[list[str] | None, typer.Argument(help="URLs, paths or ids.")] = None,
    source: _Source = "",
    everything: Annotated[bool, typer.Option("--all", help="Every failed document.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Put cleared failures back.")] = False,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Stop counting failed documents. One is counted again if it fails in another way."""
    if not (documents or source or everything):
        raise typer.BadParameter("name documents, or give --source or --all")
    with deployment() as deployed, deployed.catalogue() as catalogue:
        names = document_names(documents)
        said = clearing(catalogue, sign(author, reason), names, site_name(source), withdraw=undo)
        decide(deployed, said)
    complain(f"{counted(len(said), 'failed document')} {'put back' if undo else 'cleared'}.")
