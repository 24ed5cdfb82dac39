"""`grantha batch`: follow and control an import, a harvest or a replay."""

from typing import Annotated, Literal

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests import batches as orders
from grantha_application.requests.imports import Submission
from grantha_catalogue.exports import batch_report
from grantha_catalogue.queries.batches import FAILED, READ, Batches
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.importing import Wait, remarks, run_batch, summary
from grantha_cli.terminal import complain, counted, say, table
from grantha_contracts.events.judgements import Signature

app = typer.Typer()
batch = typer.Typer(no_args_is_help=True, help="Follow and control imports, harvests and replays.")
app.add_typer(batch, name="batch")

_Id = Annotated[str, typer.Argument(metavar="BATCH", help="Its id, or the start.")]


@batch.command("list")
def list_batches(limit: Annotated[int, typer.Option(min=1, max=10**6)] = 20) -> None:
    """List the latest batches."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        recent = Batches(catalogue).recent(limit)
    rows = [
        (
            b.id[:8],
            f"{b.opened_at:%F %R}",
            b.kind,
            b.state,
            b.total,
            b.number(READ),
            b.number(FAILED),
            b.name[:60],
        )
        for b in recent
    ]
    say(*table(rows, ("ID", "OPENED (UTC)", "KIND", "STATE", "TOTAL", "READ", "FAILED", "NAME")))


@batch.command()
def show(name: _Id) -> None:
    """Show a batch's progress by stage, and what failed."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        batches = Batches(catalogue)
        found = batches.get(batches.find(name))
        say(summary(batches, found), "")
        stages = [(f"waiting for the {service}", count) for service, count in found.backlog.items()]
        say(*table([*found.counts.items(), ("total", found.total), *stages], indent="  "), *found.progress)
        say("", *(line for item in batches.items(found.id) for line in remarks(item)))


@batch.command()
def report(name: _Id, format: Annotated[Literal["csv", "json"], typer.Option()] = "csv") -> None:
    """Print a line for each document and each skipped entry."""
    write = batch_report.report_csv if format == "csv" else batch_report.report_json
    with deployment() as deployed, deployed.catalogue() as catalogue:
        print(write(Batches(catalogue), Batches(catalogue).find(name)), end="")


@batch.command("wait")
def wait_for(name: _Id) -> None:
    """Wait for a batch to end. With the embedded log, this command does the work itself."""
    _give(name, None, sign())


@batch.command()
def pause(name: _Id, reason: Reason = None, author: Author = None) -> None:
    """Fetch and read no more of a batch, until it is resumed."""
    _give(name, "pause", sign(author, reason))


@batch.command()
def resume(name: _Id, wait: Wait = True, reason: Reason = None, author: Author = None) -> None:
    """Go on with a paused batch."""
    _give(name, "resume", sign(author, reason), wait=wait)


@batch.command()
def cancel(name: _Id, reason: Reason = None, author: Author = None) -> None:
    """Drop what is not yet read. What has been read stays."""
    _give(name, "cancel", sign(author, reason))


@batch.command()
def retry(name: _Id, wait: Wait = True, reason: Reason = None, author: Author = None) -> None:
    """Ask again for each document that failed."""
    _give(name, "retry", sign(author, reason), wait=wait)


@batch.command()
def finalize(
    name: _Id,
    force: Annotated[bool, typer.Option("--force", help="Even if krithis wait for review.")] = False,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Sign a batch off. It takes no more retries or decisions."""
    try:
        _give(name, "finalize", sign(author, reason), force=force)
    except orders.StillInReview as why:
        raise orders.StillInReview(
            f"{why} Decide on them first, or give --force to leave them there."
        ) from None


@batch.command()
@deciding
def approve(
    name: _Id,
    include_low: Annotated[bool, typer.Option("--include-low", help="Accept LOW votes too.")] = False,
    publish: Annotated[bool, typer.Option(help="Whether to publish them too.")] = True,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Accept all of a batch's krithis that wait for review."""
    _decide_all(name, "accept", sign(author, reason), include_low, publish)


@batch.command()
@deciding
def reject(name: _Id, reason: Reason = None, author: Author = None) -> None:
    """Reject all of a batch's krithis that wait for review."""
    _decide_all(name, "reject", sign(author, reason))


def _give(
    name: str, action: orders.BatchAction | None, signature: Signature, wait: bool = True, force: bool = False
) -> None:
    """Gives an order on a batch, or with no `action` only waits for the batch."""
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            batch_id = Batches(catalogue).find(name)
            payloads = orders.order(Batches(catalogue), batch_id, action, signature, force) if action else []
        is_whole = run_batch(deployed, Submission(batch_id, payloads), wait=wait)
    only_stops = action in ("pause", "cancel", "finalize")  # so a document that failed earlier is no failure
    raise typer.Exit(0 if is_whole or only_stops else 1)


def _decide_all(name: str, action: Literal["accept", "reject"], signature: Signature, *how: bool) -> None:
    with deployment() as deployed, deployed.catalogue() as catalogue:
        batches = Batches(catalogue)
        decisions, left = orders.decide_all(batches, batches.find(name), action, signature, *how)
        refused = decide(deployed, decisions, left).refused
    for why, count in left.items():
        complain(f"Left {counted(count, 'krithi')} in review: {why}.")
    say(f"{action.title()}ed {counted(len(decisions) - len(refused), 'krithi')}.")
    raise typer.Exit(int(bool(refused)))
