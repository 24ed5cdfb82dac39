"""`grantha rules`: sources, tiers, authority, thresholds and weights."""

import json
from pathlib import Path
from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.rules import as_file, from_file
from grantha_cli.deciding import Author, decide, deciding
from grantha_cli.terminal import complain, say
from grantha_contracts.events.judgements import RulesChanged
from grantha_runtime.delivery.claims import LastSeen, moment_seen

app = typer.Typer()
rules = typer.Typer(no_args_is_help=True, help="Show or change sources, tiers, authority and thresholds.")
app.add_typer(rules, name="rules")


@rules.command()
def show() -> None:
    """Print the rules in force, as JSON."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        current = catalogue.rules()
    complain(f"Rules version {current.version}")
    print(as_file(current))


@rules.command("set")
@deciding
def set_rules(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="JSON, as `rules show` prints it.")
    ],
    reason: Annotated[str, typer.Option(help="Why, for the record.")],
    author: Author = None,
) -> None:
    """Replace the rules. Every krithi is voted on and judged again. A file that is out of date is refused."""
    try:
        written = json.loads(file.read_bytes())
    except ValueError as error:
        raise typer.BadParameter(f"{file} is not JSON: {error}") from None
    with deployment() as deployed, deployed.catalogue() as catalogue:
        last_seen = LastSeen(moment_seen(catalogue.db))
        changed = from_file(written, catalogue.rules())
        change = RulesChanged(rules=changed, signature=sign(author, reason))
        decide(deployed, [change], last_seen=last_seen)
    say(f"Rules version {changed.version} is in force.")
