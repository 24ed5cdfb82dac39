"""`grantha rulings`: what a source means by a heading, decided once."""

from typing import Annotated, Any, get_args

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.rulings import ruling
from grantha_catalogue.queries import samples
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import complain, say, table
from grantha_contracts.events.judgements import Signature
from grantha_contracts.record import SectionType

app = typer.Typer()
rulings = typer.Typer(no_args_is_help=True, help="Rule once what a source means by a heading.")
app.add_typer(rulings, name="rulings")

Heading = Annotated[str, typer.Argument(help="A section's type, such as anupallavi or samashti-charanam.")]
Composer = Annotated[str | None, typer.Option(help="Only in this composer's works.")]


@rulings.command("list")
def list_rulings() -> None:
    """List the rulings that are in force."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        found = samples.rulings(catalogue)
    if not found:
        return complain("No ruling stands.")
    rows = [
        (r.source_name, r.composer_id, r.heading, r.means, r.signature.author, r.signature.reason)
        for r in found
    ]
    return say(*table(rows, ("SOURCE", "COMPOSER", "HEADING", "MEANS", "BY", "WHY")))


@rulings.command()
@deciding
def add(
    source: str,
    heading: Heading,
    means: Heading,
    composer: Composer = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Rule that a source's heading means another. It holds for later imports too."""
    _rule(source, heading, means, composer, sign(author, reason))


@rulings.command()
@deciding
def withdraw(
    source: str, heading: Heading, composer: Composer = None, reason: Reason = None, author: Author = None
) -> None:
    """Withdraw a ruling, so that the source's heading counts as it is printed."""
    _rule(source, heading, None, composer, sign(author, reason))


def _rule(source: str, heading: str, means: str | None, composer: str | None, signature: Signature) -> None:
    with deployment() as deployed, deployed.catalogue() as catalogue:
        made = ruling(catalogue, source, _type(heading), _type(means) if means else None, composer, signature)
        decide(deployed, [made])
    list_rulings()


def _type(name: str) -> Any:
    if (kind := name.strip().upper().replace("-", "_").replace(" ", "_")) in get_args(SectionType):
        return kind
    raise typer.BadParameter(f"{name} is not one of {', '.join(get_args(SectionType)).lower()}")
