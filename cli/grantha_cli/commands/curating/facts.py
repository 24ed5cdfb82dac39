"""`grantha facts`: the facts of composers, ragas and talas."""

from collections.abc import Callable
from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.facts import stating, withdrawing
from grantha_carnatic.names.naming import BadName, known
from grantha_carnatic.names.stating import as_typed
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.facts import facts_of, stated_facts
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import complain, say, table
from grantha_contracts.events.facts import FactKind, FactName, FactStated
from grantha_contracts.identity import Entity

app = typer.Typer()
facts = typer.Typer(no_args_is_help=True, help="Show or correct the facts of a composer, raga or tala.")
app.add_typer(facts, name="facts")

_Kind = Annotated[FactKind, typer.Argument()]
_Name = Annotated[str, typer.Argument(help="An id or a known name.")]
_Fact = Annotated[FactName, typer.Argument()]


@facts.command("list")
def list_facts() -> None:
    """List the facts that curators have stated, the latest first."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        stated = stated_facts(catalogue)
    if not stated:
        return complain("No curator has stated a fact.")
    rows = [
        (
            e.kind,
            e.entity_id,
            e.fact,
            as_typed(e.fact, e.value) or None,
            e.signature.author,
            e.signature.reason,
        )
        for e in stated
    ]
    return say(*table(rows, ("KIND", "ID", "FACT", "VALUE", "BY", "WHY")))


@facts.command()
def show(kind: _Kind, name: _Name) -> None:
    """Show each fact of a composer, raga or tala, with its source."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        _show(catalogue, known(catalogue.reference(), kind, name))


@facts.command("set")
@deciding
def set_fact(
    kind: _Kind,
    name: _Name,
    fact: _Fact,
    value: Annotated[str, typer.Argument(help='Such as 1767, "S R2 G3 P D2 S" or "4+2+2". "" if not known.')],
    reason: Reason = None,
    author: Author = None,
) -> None:
    """State a fact in place of the reference tables."""
    _decide(
        kind, name, lambda catalogue, entity: stating(catalogue, entity, fact, value, sign(author, reason))
    )


@facts.command()
@deciding
def withdraw(kind: _Kind, name: _Name, fact: _Fact, reason: Reason = None, author: Author = None) -> None:
    """Take a stated fact back, so that the reference tables apply again."""
    _decide(kind, name, lambda catalogue, entity: withdrawing(catalogue, entity, fact, sign(author, reason)))


def _decide(kind: FactKind, name: str, event_for: Callable[[Catalogue, Entity], FactStated]) -> None:
    with deployment() as deployed, deployed.catalogue() as catalogue:
        try:
            entity = known(catalogue.reference(), kind, name)
            said = event_for(catalogue, entity)
        except BadName as why:
            raise typer.BadParameter(f"{why}.") from None
        decide(deployed, [said])
        _show(catalogue, entity)


def _show(catalogue: Catalogue, entity: Entity) -> None:
    rows = [(each.fact, each.text or None, each.source) for each in facts_of(catalogue, entity)]
    say(f"{entity.name} ({entity.id})", *table(rows, ("FACT", "VALUE", "SOURCE"), indent="  "))
