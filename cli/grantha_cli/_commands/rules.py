"""`grantha rules`: sources, tiers, authority, thresholds and weights."""

import json
from pathlib import Path
from typing import Annotated

import typer

from grantha_cli._deployment import Author, deployment, sign
from grantha_cli._terminal import complain, say
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.rules import Rules

app = typer.Typer()
rules = typer.Typer(no_args_is_help=True, help="Show or change sources, tiers, authority and thresholds.")
app.add_typer(rules, name="rules")


@rules.command()
def show() -> None:
    """Print the rules in force, as JSON."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        current = catalogue.rules()
    complain(f"Rules version {current.version}")
    print(current.model_dump_json(indent=2, exclude_defaults=True))


@rules.command("set")
def set_rules(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="JSON, as `rules show` prints it.")
    ],
    reason: Annotated[str, typer.Option(help="Why, for the record.")],
    author: Author = None,
) -> None:
    """Replace the rules. Every krithi is voted on and judged again."""
    try:
        written = json.loads(file.read_bytes())
    except ValueError as error:
        raise typer.BadParameter(f"{file} is not JSON: {error}") from None
    changed = Rules.model_validate(written, extra="forbid")  # a misspelt key must not pass for no rule
    with deployment() as deployed:
        correlation_id = deployed.carry_out([RulesChanged(rules=changed, signature=sign(author, reason))])
        deployed.exit_on_dead_letters(correlation_id)
    say(f"Rules version {changed.version} is in force.")
