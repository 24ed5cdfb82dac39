"""What the commands that decide something share."""

from typing import Annotated

import typer

from grantha_application.deployment import Deployment
from grantha_cli.terminal import complain

Author = Annotated[str | None, typer.Option("--author", help="Who decides. Default: your user name.")]
Reason = Annotated[str | None, typer.Option("--reason", help="Why, for the record.")]


def exit_on_dead_letters(deployed: Deployment, correlation_id: str) -> None:
    if failures := deployed.dead_letters(correlation_id):
        complain("\n".join(failures))
        raise typer.Exit(1)
