"""`grantha retract`."""

from collections.abc import Sequence
from typing import Annotated
from uuid import uuid4

import typer

from grantha_application import replay as replaying
from grantha_application.deployment import deployment, sign
from grantha_application.requests.moving import moves
from grantha_application.requests.retracting import retraction
from grantha_catalogue.queries import documents
from grantha_cli.deciding import Author, Reason, confirmed, deciding, report
from grantha_cli.impact import DryRun, ImpactAsJson, show_impact
from grantha_cli.inputs import checked_source_name, document_names, shown
from grantha_cli.terminal import complain, counted, say, table
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.payload import Payload

app = typer.Typer()


@app.command()
@deciding
def retract(
    document: Annotated[list[str] | None, typer.Option(help="A URL, path or id. May be repeated.")] = None,
    batch: Annotated[
        str | None,
        typer.Option(help="The documents, versions or pages that an import brought: its id, or the start."),
    ] = None,
    source: Annotated[str | None, typer.Option(help="A source's documents.")] = None,
    move_to: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", callback=checked_source_name, help="Move them to this source instead."
        ),
    ] = None,
    earlier_versions: Annotated[
        bool, typer.Option("--earlier-versions", help="Only the songs that their latest version lacks.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Reverse their retraction.")] = False,
    dry_run: DryRun = False,
    as_json: ImpactAsJson = False,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Take documents back, or move them to their right source. With no option, list what is retracted."""
    is_listing = not (document or batch or source or move_to or earlier_versions or undo or dry_run or reason)
    if undo and move_to:
        raise typer.BadParameter("to undo a move, use `grantha undo`", param_hint="--undo")
    if earlier_versions and move_to:
        raise typer.BadParameter("a document moves with all its versions", param_hint="--earlier-versions")
    if not (is_listing or dry_run or (reason or "").strip()):
        raise typer.BadParameter("say why, for the record", param_hint="--reason")
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            if is_listing:
                rows = [
                    (
                        e.id,
                        shown(e.url or "(erased)") + (f" ({e.part})" if e.part else ""),
                        e.author,
                        e.reason,
                    )
                    for e in documents.retracted_whole_or_in_part(catalogue)
                ]
                return say(*table(rows, ("ID", "DOCUMENT", "BY", "WHY")))
            names, signature = document_names(document), sign(author, reason)
            said: Sequence[Payload]
            if move_to:
                said, left = moves(catalogue, deployed.store.blobs, source, batch, names, move_to, signature)
                for each in left:
                    complain(f"{shown(each.url)} stays: {each.why}.")
            else:
                said = retraction(
                    catalogue, source, batch, names, signature, undo=undo, earlier_versions=earlier_versions
                )
        if dry_run:
            show_impact(impact := replaying.dry_run(deployed, said), as_json)
        else:
            planned, correlation_id = confirmed(deployed, said), str(uuid4())
            show_impact(impact := replaying.replay(deployed, planned.payloads, correlation_id), as_json)
            report(deployed, planned, correlation_id)
    done = "moved" if move_to else "restored" if undo else "retracted"
    partly = sum(isinstance(each, DocumentRetracted) and each.is_withdrawn for each in said)
    if partly and not undo:
        done += " in part" if partly == len(said) else f", {partly} of them in part"
    complain(f"{counted(len(said), 'document')}{' would be' * dry_run} {done}.")
    raise typer.Exit(int(bool(impact.failures)))
