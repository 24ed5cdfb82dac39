"""`grantha dead-letters`: events that a service could not handle."""

from typing import Annotated

import typer

from grantha_application.deployment import Deployment, deployment, sign
from grantha_catalogue.queries.catalogue import NotFound
from grantha_catalogue.queries.operations import DeadLetter, dead_letters
from grantha_cli.deciding import Author, Reason, exit_on_dead_letters
from grantha_cli.terminal import complain, counted, say, table
from grantha_contracts.events.operations import RetryRequested

app = typer.Typer()
letters = typer.Typer(no_args_is_help=True, help="List, read and retry events that could not be handled.")
app.add_typer(letters, name="dead-letters")


@letters.command("list")
def list_letters() -> None:
    """List the dead letters that have not been retried."""
    with deployment() as deployed:
        rows = _letters(deployed)
    if not rows:
        return complain("There are no dead letters.")
    cells = [
        (row.id[:8], f"{row.at:%F %T}", row.body.service, row.body.event_type, row.body.reason[:200])
        for row in rows
    ]
    return say(*table(cells, ("ID", "AT", "SERVICE", "EVENT", "REASON")))


@letters.command()
def show(name: Annotated[str, typer.Argument(metavar="ID", help="An id, or its start.")]) -> None:
    """Print a dead letter's reason and its message."""
    with deployment() as deployed:
        row = _one(_letters(deployed), name)
        message = deployed.store.blobs.get(row.body.message)
    facts = [
        ("id", row.id),
        ("at", row.at),
        ("service", row.body.service),
        ("event", row.body.event_type),
        ("key", row.body.subject),
    ]
    say(*table(facts), "", row.body.reason, "", message.decode(errors="replace"))


@letters.command()
def retry(
    names: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Retry every dead letter, oldest first.")] = False,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Hand dead letters to their services again, once the cause is fixed."""
    if bool(names) == everything:
        raise typer.BadParameter("give ids or --all, but not both")
    with deployment() as deployed:
        rows = _letters(deployed)
        chosen = {row.id: row for row in ([_one(rows, name) for name in names] if names else rows)}
        requests = [
            RetryRequested.model_validate(dict(row.body) | {"signature": sign(author, reason)})
            for row in chosen.values()
        ]
        exit_on_dead_letters(deployed, deployed.carry_out(requests))
    say(f"Handled {counted(len(requests), 'dead letter')}.")


def _letters(deployed: Deployment) -> list[DeadLetter]:
    with deployed.catalogue() as catalogue:
        return dead_letters(catalogue)


def _one(rows: list[DeadLetter], name: str) -> DeadLetter:
    if len(found := [row for row in rows if name and row.id.startswith(name)]) != 1:
        raise NotFound(f"{counted(len(found), 'dead letter')} with an id that starts {name!r}.")
    return found[0]
