"""`grantha replay`: run today's code over old inputs."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from grantha_carnatic._sources import site_name
from grantha_catalogue._queries import documents
from grantha_catalogue._queries.catalogue import Catalogue, NotFound
from grantha_catalogue._reports.impact import Impact
from grantha_catalogue._urls import canonical_url, document_at
from grantha_cli import _replay as replaying
from grantha_cli._commands.operate import Skip
from grantha_cli._deployment import Author, Reason, deployment, sign
from grantha_cli._inputs import uri_of
from grantha_cli._sheet import difference_lines
from grantha_cli._terminal import complain, say
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.ids import document_id

app = typer.Typer()


@app.command()
def replay(
    service: Annotated[Literal["extractor", "resolver", "voter", "enricher", "curator"], typer.Argument()],
    source: Annotated[str | None, typer.Option(help="Only this source's documents.")] = None,
    batch: Annotated[
        str | None, typer.Option(help="Only this import's documents: its id, or the start.")
    ] = None,
    document: Annotated[
        list[str] | None, typer.Option(help="Only this URL, path or id. May be repeated.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Change nothing; show what would change.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="However many witnesses it withdraws.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the impact as JSON.")] = False,
    skip: Skip = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Run a service's code again over what it has seen, and record what comes out differently."""
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            chosen = _documents(catalogue, source, batch, document)
        request = ReplayRequested(service=service, document_ids=chosen, signature=sign(author, reason))
        is_stopped = False
        if dry_run or (service == "extractor" and not force):  # no other replay can withdraw a witness
            complain("Trying the replay on a scratch copy of the log")
            impact = replaying.dry_run(deployed, request, skip or ())
            share = deployed.store.settings.replay_withdrawal_share
            is_stopped = not force and impact.withdraws_more_than(share)
        if not (dry_run or is_stopped):
            impact = replaying.replay(deployed, request)
    print(impact.model_dump_json(indent=2)) if as_json else say(*_report(impact))
    for failure in impact.failures:
        complain(failure)
    if is_stopped:
        complain(f"This withdraws more than {share:.0%} of a source's witnesses, so it needs --force.")
    if dry_run or is_stopped:
        complain("Nothing was changed.")
    raise typer.Exit(2 if is_stopped and not dry_run else 1 if impact.failures else 0)


def _documents(
    catalogue: Catalogue, source: str | None, batch: str | None, names: list[str] | None
) -> tuple[str, ...] | None:
    """Those that every given filter allows, or None for all."""

    def matching(what: str, found: list[str]) -> set[str]:
        if found:
            return set(found)
        raise NotFound(f"No document belongs to {what}.")

    allowed = []
    if source is not None:
        allowed.append(
            matching(f"the source {source!r}", documents.ids_of_source(catalogue, site_name(source)))
        )
    if batch is not None:
        allowed.append(matching(f"the batch {batch!r}", documents.ids_of_batch(catalogue, batch)))
    if names:
        named = (matching(repr(name), documents.ids_among(catalogue, _ids_for(name))) for name in names)
        allowed.append(set[str]().union(*named))
    return tuple(sorted(set.intersection(*allowed))) if allowed else None


def _ids_for(name: str) -> list[str]:
    try:
        return [document_at(canonical_url(name))]
    except ValueError:
        return [name, document_id(name), document_id(uri_of(Path(name)))]


def _report(impact: Impact) -> Iterator[str]:
    for krithi in impact.krithis:
        marks = {
            "published": krithi.published,
            "edited": krithi.edited,
            "accepted by a person": krithi.accepted_by_person,
        }
        notes = ", ".join(mark for mark, holds in marks.items() if holds)
        yield f"{krithi.change}  {krithi.id}  {krithi.title}" + (f"  ({notes})" if notes else "")
        yield from difference_lines(krithi.differences)
    for source in impact.sources:
        yield f"{source.source_name} loses {source.withdrawn} of its {source.witnesses} witnesses"
    for each in impact.canon:
        yield f"canon  {each.id}  revision {each.revision}: {each.kind}  {each.title or ''}".rstrip()
    kinds = Counter(each.kind for each in impact.canon)
    yield "The canon gets " + (", ".join(f"{n} {kind}" for kind, n in kinds.items()) or "no event") + "."
    altered = [krithi for krithi in impact.krithis if krithi.change != "added"]
    yield (
        f"{impact.added} added, {impact.changed} changed, {impact.withdrawn} withdrawn, "
        f"{impact.untouched} untouched. "
        f"Of the changed and withdrawn, {sum(k.published for k in altered)} published "
        f"and {sum(k.edited for k in altered)} edited."
    )
