"""`grantha replay`: run today's code over old inputs."""

from collections.abc import Sequence
from typing import Annotated, Literal
from uuid import uuid4

import typer

from grantha_application import replay as replaying
from grantha_application.deployment import Deployment, deployment, sign
from grantha_application.replaying.editions import require_the_same_code
from grantha_application.requests.retracting import chosen_documents
from grantha_application.requests.sampling import faults_restated
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.batches import Batches
from grantha_catalogue.reports.impact import Impact
from grantha_cli.commands.operating.operate import Skip
from grantha_cli.deciding import Author, Reason
from grantha_cli.impact import DryRun, ImpactAsJson, show_impact
from grantha_cli.importing import counting, summary, watching
from grantha_cli.inputs import document_names
from grantha_cli.terminal import complain, counted
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.payload import Payload

app = typer.Typer()

_LARGE = 300
"""Documents or krithis. With fewer, more processes would not repay their start."""


@app.command()
def replay(
    service: Annotated[Literal["extractor", "resolver", "voter", "enricher", "curator"], typer.Argument()],
    source: Annotated[str | None, typer.Option(help="Only this source's documents.")] = None,
    batch: Annotated[
        str | None, typer.Option(help="Only this batch's documents: its id, or the start.")
    ] = None,
    document: Annotated[
        list[str] | None, typer.Option(help="Only this URL, path or id. May be repeated.")
    ] = None,
    dry_run: DryRun = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force",
            help="Replay even if it withdraws many witnesses, or the services have other code.",
        ),
    ] = False,
    as_json: ImpactAsJson = False,
    skip: Skip = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Run a service's code again over what it has seen, and record what comes out differently."""
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            chosen = chosen_documents(catalogue, source, batch, document_names(document), of_replays=True)
            faults = faults_restated(catalogue) if service == "curator" and chosen is None else []
            count = documents.count(catalogue) if chosen is None else len(chosen)
        scope = [source, batch and f"batch {batch}", counted(len(document), "document") if document else None]
        name = f"{service}: {', '.join(filter(None, scope)) or 'everything'}"
        asked = ReplayRequested(
            service=service, document_ids=chosen, batch_name=name, signature=sign(author, reason)
        )
        request, batch_id = [*faults, asked], str(uuid4())
        is_stopped, is_large = False, service == "extractor" and count >= _LARGE
        if dry_run or (service == "extractor" and not force):  # no other replay can withdraw a witness
            impact = _tried(deployed, request, None if dry_run else batch_id, skip or ())
            share = deployed.store.settings.replay_withdrawal_share
            is_stopped = not force and impact.withdraws_more_than(share)
            is_large = len(impact.krithis) >= _LARGE
        elif not force:
            require_the_same_code(deployed.store, service)
        if is_stopped:
            replaying.forget_trial(deployed, batch_id)
        elif not dry_run:
            impact = _carried_out(deployed, request, batch_id, service, is_large)
    show_impact(impact, as_json)
    if is_stopped:
        complain(f"This withdraws more than {share:.0%} of a source's witnesses, so it needs --force.")
    if dry_run or is_stopped:
        complain("Nothing was changed.")
    raise typer.Exit(2 if is_stopped and not dry_run else 1 if impact.failures else 0)


def _tried(
    deployed: Deployment, request: Sequence[Payload], batch_id: str | None, skip: Sequence[str]
) -> Impact:
    complain("Trying the replay first" if batch_id else "Trying the replay")
    try:
        with counting() as progress:
            return replaying.dry_run(deployed, request, batch_id, skip=skip, progress=progress)
    except KeyboardInterrupt:
        complain("Nothing was changed.")
        raise


def _carried_out(
    deployed: Deployment, request: Sequence[Payload], batch_id: str, service: str, is_large: bool
) -> Impact:
    complain(f"The replay is batch {batch_id[:8]}.")
    advice = f"`grantha batch wait {batch_id[:8]}` waits for it to end."
    with watching(of_documents=service == "extractor") as watch:
        impact = replaying.replay(deployed, request, batch_id, watch=watch, advice=advice, is_large=is_large)
    with deployed.catalogue() as catalogue:
        batches = Batches(catalogue)
        complain(summary(batches, batches.get(batch_id)))
    return impact
