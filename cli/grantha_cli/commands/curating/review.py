"""`grantha review`: the queue, and a curator's decisions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, get_args

import typer

from grantha_application.deployment import Deployment, deployment, sign
from grantha_application.requests.decisions import decision_on, in_bulk, overriding
from grantha_catalogue.queries import reviews
from grantha_cli.commands.looking.inspect import KrithiName
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import complain, say, table
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import Action
from grantha_contracts.payload import AboutKrithi
from grantha_contracts.record import SectionType

app = typer.Typer()
review = typer.Typer(no_args_is_help=True, help="List what waits for a curator, and decide.")
app.add_typer(review, name="review")

Krithis = Annotated[list[str], typer.Argument(metavar="KRITHI...", help="Ids, their starts, or titles.")]
Generated = Annotated[bool, typer.Option("--generated", help="Act on the enrichment, not the sources' text.")]
Seen = Annotated[
    int | None,
    typer.Option("--seen", help="The VERSION that `review list` gave. Refuse if it has changed since."),
]


@review.command("list")
def list_reviews(generated: Generated = False) -> None:
    """List the krithis that wait for review, those on which a decision is worth most first."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        rows = reviews.generated_queue(catalogue) if generated else reviews.review_queue(catalogue)
    if not rows:
        return complain("Nothing waits for review.")
    return say(*table([(row.id[:8], *row[1:]) for row in rows], [name.upper() for name in rows[0]._fields]))


@review.command()
@deciding
def accept(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="KRITHI...", help="Ids, their starts, or titles.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="With --generated: every enrichment that waits.")
    ] = False,
    publish: Annotated[bool, typer.Option(help="Whether to publish it too.")] = True,
    generated: Generated = False,
    seen: Seen = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Accept what waits for review, and publish it. Several at once are published as accepted in bulk."""
    if bool(names) == everything or (everything and not generated):
        raise typer.BadParameter("name krithis, or give --generated --all. For a batch, see `batch approve`")
    _decide(
        names, "accept-enrichment" if generated else "accept", sign(author, reason), seen, publish=publish
    )


@review.command()
@deciding
def reject(
    names: Krithis,
    generated: Generated = False,
    seen: Seen = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Reject a krithi, or a change to one that a person accepted."""
    _decide(names, "reject-enrichment" if generated else "reject", sign(author, reason), seen)


@review.command()
@deciding
def publish(names: Krithis, reason: Reason = None, author: Author = None) -> None:
    """Publish an accepted krithi."""
    _decide(names, "publish", sign(author, reason))


@review.command()
@deciding
def withdraw(names: Krithis, reason: Reason = None, author: Author = None) -> None:
    """Take a krithi out of the canon. It stays accepted."""
    _decide(names, "withdraw", sign(author, reason))


@review.command()
@deciding
def undo(names: Krithis, reason: Reason = None, author: Author = None) -> None:
    """Strike out the latest decision on a krithi that is still in force. See also `grantha undo`."""
    _decide(names, "undo", sign(author, reason))


@review.command()
@deciding
def override(
    name: KrithiName,
    sections: Annotated[list[str] | None, typer.Argument(help="Such as pallavi anupallavi charanam.")] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Go back to the sources' vote.")] = False,
    reason: Annotated[str, typer.Option(help="Why, for the record.")] = "",
    author: Author = None,
) -> None:
    """Choose which source's structure wins, whatever the vote says. To change it, see `review edit`."""
    types: Any = tuple(section.upper().replace("-", "_") for section in sections or ())
    if bool(types) == withdraw:
        raise typer.BadParameter("give the sections or --withdraw, but not both")
    if unknown := set(types) - set(get_args(SectionType)):
        raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(get_args(SectionType))}")
    if not (reason.strip() or withdraw):
        raise typer.BadParameter("an override needs one", param_hint="--reason")
    with deployment() as deployed, deployed.catalogue() as catalogue:
        krithi_id = catalogue.krithi(catalogue.find(name)).id
        overridden = overriding(catalogue, krithi_id, types, sign(author, reason or None))
        decide_on(deployed, [overridden])


def _decide(
    names: list[str] | None, action: Action, signature: Signature, seen: Seen = None, publish: bool = True
) -> None:
    """With no `names`, the decision is on every enrichment that waits."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        ids = list(dict.fromkeys(map(catalogue.find, names or ())))
        ids = ids or [row.id for row in reviews.generated_queue(catalogue)]
        krithis = map(catalogue.krithi, ids)
        decisions = [decision_on(each, action, signature, seen=seen, publish=publish) for each in krithis]
        decisions, left = (decisions, {}) if names and len(ids) == 1 else in_bulk(catalogue, decisions)
        for krithi_id, why in left.items():
            complain(f"{krithi_id}: left in review: {why}, so it is decided on its own")
        decide_on(deployed, decisions, Counter(left.values()), is_whole=not (names and left))


def decide_on(
    deployed: Deployment,
    decisions: Sequence[AboutKrithi],
    left: Mapping[str, int] = {},
    *,
    is_whole: bool = True,
) -> None:
    """Carries out decisions on krithis, and lists those krithis. It exits with 1 if any is refused."""
    refused = decide(deployed, decisions, left).refused
    with deployed.catalogue() as catalogue:
        if done := reviews.decided(catalogue, {each.krithi_id for each in decisions} - refused):
            say(*table(done))
    raise typer.Exit(0 if is_whole and not refused else 1)
