"""`grantha review edit`: a curator's changes to one krithi's record."""

from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.decisions import decision_on
from grantha_application.requests.editing import editing
from grantha_carnatic.names.naming import BadName
from grantha_cli.commands.curating.review import Seen, app as app, report, review as review
from grantha_cli.commands.looking.inspect import KrithiName
from grantha_cli.deciding import Author, Reason
from grantha_contracts.record import Script
from grantha_contracts.standing import Change, EditableField


@review.command()
def edit(
    name: KrithiName,
    field: Annotated[EditableField, typer.Argument()],
    value: Annotated[str | None, typer.Argument(help="An empty value clears the field.")] = None,
    section: Annotated[
        int | None, typer.Option(help="For `text`, `meaning` or `boundary`: its number.")
    ] = None,
    script: Annotated[Script, typer.Option(help="For `text`.")] = "latin",
    witness: Annotated[str | None, typer.Option(help="For `school`: the witness's id.")] = None,
    revert: Annotated[bool, typer.Option("--revert", help="Take back the edit of this field.")] = False,
    seen: Seen = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Set a field, or a section's text, meaning or boundary (the words that it begins with)."""
    if (value is None) != revert:
        raise typer.BadParameter("give a value or --revert, but not both")
    if field != "meaning" and (field in ("text", "boundary")) != (section is not None):
        why = "it goes with `text` and `boundary`, which need it, and with `meaning`"
        raise typer.BadParameter(why, param_hint="--section")
    if (field == "school") != (witness is not None):
        raise typer.BadParameter("it goes with the field `school`, which needs it", param_hint="--witness")
    asked = Change(
        field=field, value=value, section_order=section, script=script, witness_id=witness, revert=revert
    )
    with deployment() as deployed, deployed.catalogue() as catalogue:
        krithi = catalogue.krithi(catalogue.find(name))
        try:
            change = editing(catalogue, krithi, asked)
        except BadName as why:
            raise typer.BadParameter(f"{why}. See `grantha names`.") from None
        decision = decision_on(krithi, "edit", sign(author, reason), seen=seen, changes=[change])
        report(deployed, deployed.carry_out([decision]), [krithi.id])
