"""`grantha replay`: run today's code over old inputs."""

from typing import Annotated, Literal

import typer

from grantha_application import replay as replaying
from grantha_application.deployment import deployment, sign
from grantha_application.requests.retracting import chosen_documents
from grantha_application.requests.sampling import faults_restated
from grantha_cli.commands.operating.operate import Skip
from grantha_cli.deciding import Author, Reason
from grantha_cli.impact import DryRun, ImpactAsJson, show_impact
from grantha_cli.inputs import document_names
from grantha_cli.terminal import complain
from grantha_contracts.events.operations import ReplayRequested

app = typer.Typer()


@app.command()
def replay(
    service: Annotated[Literal["extractor", "resolver", "voter", "enricher", "curator"], typer.Argument()],
    source: Annotated[str | None, typer.Option(help="Only this source's documents.")] = None,
    batch: Annotated[
        str | None, typer.Option(help="Only this import's documents: its id, or the start.")
    ] = None,
    document: Annotated[
        list[str] | None, typer.Option(help="Only this URL, path or id. May be repeated.")
    ] = None,
    dry_run: DryRun = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replay even if it withdraws many witnesses.")
    ] = False,
    as_json: ImpactAsJson = False,
    skip: Skip = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Run a service's code again over what it has seen, and record what comes out differently."""
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            chosen = chosen_documents(catalogue, source, batch, document_names(document))
            faults = faults_restated(catalogue) if service == "curator" and chosen is None else []
        asked = ReplayRequested(service=service, document_ids=chosen, signature=sign(author, reason))
        request = [*faults, asked]
        is_stopped = False
        if dry_run or (service == "extractor" and not force):  # no other replay can withdraw a witness
            complain("Trying the replay first")
            impact = replaying.dry_run(deployed, request, skip or ())
            share = deployed.store.settings.replay_withdrawal_share
            is_stopped = not force and impact.withdraws_more_than(share)
        if not (dry_run or is_stopped):
            impact = replaying.replay(deployed, request)
    show_impact(impact, as_json)
    if is_stopped:
        complain(f"This withdraws more than {share:.0%} of a source's witnesses, so it needs --force.")
    if dry_run or is_stopped:
        complain("Nothing was changed.")
    raise typer.Exit(2 if is_stopped and not dry_run else 1 if impact.failures else 0)
