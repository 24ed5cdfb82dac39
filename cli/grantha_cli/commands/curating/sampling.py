"""The `grantha review` commands that accept a lot of similar krithis after a sample of them is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.planning import is_decision
from grantha_application.requests import sampling
from grantha_carnatic.records.titles import heading_of
from grantha_catalogue.queries import samples
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.samples import Sample
from grantha_catalogue.queries.witnesses import attested
from grantha_catalogue.reports.causes import causes
from grantha_cli.commands.curating.edit import app as app, review
from grantha_cli.commands.curating.review import Krithis
from grantha_cli.commands.curating.setting import set_field as set_field
from grantha_cli.deciding import Author, Reason, decide, deciding, exit_on_dead_letters
from grantha_cli.inputs import shown
from grantha_cli.terminal import complain, say, table
from grantha_contracts.payload import Payload

SampleId = Annotated[str, typer.Argument(metavar="SAMPLE", help="Its id, or the start.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the sample as JSON.")]


@review.command("causes")
def list_causes() -> None:
    """Group the queue by cause, the largest group first."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        found = causes(catalogue)
    if not found:
        return complain("Nothing waits for review.")
    return say(*table((each.krithis, each.words) for each in found))


@review.command()
def sample(
    lot: Annotated[
        str | None, typer.Argument(help="Its name, or the start. Without it, list the lots.")
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Default: a random one. It is recorded.")] = None,
    allow: Annotated[
        int | None, typer.Option(min=0, max=20, help="How many may be wrong. More need a longer sample.")
    ] = None,
    as_json: AsJson = False,
    author: Author = None,
) -> None:
    """Draw a random sample from a lot, or show the one that is under way."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        if lot is None:
            return say(*_overview(catalogue))
        named = sampling.lot_named(catalogue, lot)
        begun = sampling.under_way(catalogue, named)
        if begun and seed in (None, begun.draw.seed) and allow in (None, begun.draw.allowed):
            return _show(catalogue, begun, as_json)
        drawn = sampling.draw(catalogue, named, sign(author), seed, allow)
        deployed.carry_out([drawn])
        return _show(catalogue, samples.sample(catalogue, drawn.sample_id), as_json)


@review.command()
def verdict(
    sample_id: SampleId,
    names: Krithis,
    fault: Annotated[
        str | None,
        typer.Option("--wrong", metavar="FAULT", help="What is wrong. Without it, they are right."),
    ] = None,
    as_json: AsJson = False,
    author: Author = None,
) -> None:
    """Record that you have read krithis of a sample beside their sources."""
    signature = sign(author, fault and fault.strip())
    with _deciding_on(sample_id, as_json) as (catalogue, found, events):
        ids = (catalogue.find(each, follow=False) for each in names)
        for each in ids:
            events += sampling.verdict(catalogue, found, each, fault is None, signature)


@review.command("accept-lot")
@deciding
def accept_lot(
    sample_id: SampleId, as_json: AsJson = False, reason: Reason = None, author: Author = None
) -> None:
    """Accept and publish the lot of a sample that has passed."""
    with _deciding_on(sample_id, as_json) as (catalogue, found, events):
        events.append(sampling.accept(found, sign(author, reason), samples.samples(catalogue)))


@review.command("undo-lot")
@deciding
def undo_lot(
    sample_id: SampleId, as_json: AsJson = False, reason: Reason = None, author: Author = None
) -> None:
    """Take back a lot's acceptance. Each of its krithis is then as it would be without it."""
    with _deciding_on(sample_id, as_json) as (_, found, events):
        events.append(sampling.undo(found, sign(author, reason)))


@contextmanager
def _deciding_on(sample_id: str, as_json: bool) -> Iterator[tuple[Catalogue, Sample, list[Payload]]]:
    """Carries out the events that the block adds to the list, and then shows the sample."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        events: list[Payload] = []
        yield catalogue, samples.sample(catalogue, sample_id), events
        if is_decision(events):
            decide(deployed, events)
        else:
            exit_on_dead_letters(deployed, deployed.carry_out(events))
        _show(catalogue, samples.sample(catalogue, sample_id), as_json)


def _overview(catalogue: Catalogue) -> Iterator[str]:
    kinds = {"review": "text", "generated": "enrichment"}
    lots = [(each.krithis, kinds[each.queue], each.name) for each in samples.lots(catalogue)]
    yield from table(lots, ("KRITHIS", "OF", "LOT")) if lots else ["No lot waits."]
    if drawn := [
        (each.id[:8], each.state, each.signature.author, each.draw.lot) for each in samples.samples(catalogue)
    ]:
        yield from ("", *table(drawn, ("SAMPLE", "STATE", "DRAWN BY", "LOT")))


def _show(catalogue: Catalogue, found: Sample, as_json: bool) -> None:
    if as_json:
        return print(found.model_dump_json())
    draw = found.draw
    drawn = f"{len(draw.drawn)} of the {len(draw.members)} in “{draw.lot}”, seed {draw.seed}."
    say(f"Sample {found.id[:8]} is {found.state}: {drawn}")
    say(
        f"{len(found.verdicts)} read, {len(found.faults)} wrong; up to {draw.allowed} may be ({found.bound})."
    )
    say(*table(((each.krithi_id[:8], each.signature.reason) for each in found.faults), indent="  wrong  "))
    if found.state == "open":
        rows = [
            (
                each.id[:8],
                heading_of(each),
                *(f"{shown(w.source_url)} {w.page_range or ''}" for w in each.witnesses[:1]),
            )
            for each in attested(catalogue, found.unread)
        ]
        say(*table(rows, indent="  to read  "))
    return say(_NEXT[found.state].format(id=found.id[:8], lot=draw.lot))


_NEXT = {
    "open": "Read each with `grantha show`, then: grantha review verdict {id} KRITHI... [--wrong FAULT]",
    "passed": "Accept the lot with: grantha review accept-lot {id}",
    "refused": "The lot stays. Mend what made these faults ({lot}), replay, and draw again.",
    "accepted": "To take it back: grantha review undo-lot {id}",
    "undone": "Its krithis are as they would be without it.",
}
