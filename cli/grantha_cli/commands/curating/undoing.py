"""`grantha decisions` and `grantha undo`."""

from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.undoing import undoing
from grantha_catalogue.queries.deciding import decided
from grantha_catalogue.reports.decisions import past_requests
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import complain, say, table

app = typer.Typer()


@app.command()
def decisions(limit: Annotated[int, typer.Option(min=1, max=10**6, help="The most to print.")] = 20) -> None:
    """List what people have decided, the latest first."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        page = past_requests(catalogue, 0, limit)
    if not page.items:
        return complain("No one has decided anything yet.")
    rows = [
        (
            it.correlation_id[:8],
            f"{it.at:%Y-%m-%d %H:%M}",
            it.author,
            it.words + " (undone)" * it.is_undone,
            it.reason,
        )
        for it in page.items
    ]
    say(*table(rows, ("ID", "AT (UTC)", "BY", "DECISION", "WHY")))
    return (
        complain(f"These are {limit} of {page.total}. See more with --limit.") if page.total > limit else None
    )


@app.command()
@deciding
def undo(
    decision: Annotated[str, typer.Argument(help="Its id, or the start, as `grantha decisions` prints it.")],
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Strike out a decision, whatever has happened since. The others stay in force."""
    if not decision.strip():
        raise typer.BadParameter("give the decision's id")
    with deployment() as deployed, deployed.catalogue() as catalogue:
        payloads = undoing(catalogue, decided.find(catalogue, decision), sign(author, reason))
        outcome = decide(deployed, payloads)
    raise typer.Exit(int(len(outcome.refused) == len(payloads)))
