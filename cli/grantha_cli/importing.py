"""Carrying out a batch, with its progress and its outcome."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from grantha_application.deployment import Deployment, Watcher
from grantha_application.requests.imports import Submission
from grantha_carnatic.documents.sources import UNKNOWN_SOURCE
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.batches import FAILED, READ, UNDER_WAY, Batch, Batches, Item
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_cli.inputs import shown
from grantha_cli.terminal import complain, counted, say
from grantha_contracts.events.batches import BatchOpened

Wait = Annotated[
    bool, typer.Option(help="With --no-wait, running services do the work, and this prints its id.")
]

_REFRESH_SECONDS = 0.5


def run_batch(deployed: Deployment, submission: Submission, *, wait: bool = True) -> bool:
    """Prints the outcome, and returns whether nothing failed."""
    batch_id, payloads = submission
    if not wait:
        deployed.store.check_attached()
        opening = [each for each in payloads if isinstance(each, BatchOpened)]
        if opening and not deployed.store.settings.kafka_bootstrap:
            deployed.carry_out(opening, correlation_id=batch_id)  # or no later command would find the batch
        else:
            opening = []
        say(deployed.store.submit([each for each in payloads if each not in opening], batch_id))
        return True
    with watching() as watch:
        deployed.carry_out(payloads, watch, batch_id, _how_to_go_on(batch_id[:8]))
    with deployed.catalogue() as catalogue:
        batches = Batches(catalogue)
        batch, items = batches.get(batch_id), batches.items(batch_id)
        outcome = summary(batches, batch)
        listed = {UNKNOWN_SOURCE, None, *(source.name for source in catalogue.rules().sources)}
        taken_back = set(documents.retracted_sources(catalogue))
    dead = deployed.dead_letters(batch_id)
    for line in (*(line for item in items for line in remarks(item)), *dead):
        complain(line)
    if unknown := sum(item.source_name == UNKNOWN_SOURCE for item in items):
        complain(f"{counted(unknown, 'document')} of no known source, so of tier 5. Name it with --source.")
    for name in dict.fromkeys(item.source_name for item in items if item.source_name not in listed):
        complain(f"{name} is not a listed source, so it is of tier 5.")
    for name in sorted(taken_back & {item.source_name for item in items if item.witnesses}):
        complain(f"{name} was retracted. If these should go too: grantha retract --batch {batch_id[:8]}")
    say(outcome)
    return not (batch.number(FAILED) or dead)


def _how_to_go_on(batch: str) -> str:
    return (
        f"`grantha batch wait {batch}` waits for the batch to end. `grantha batch cancel {batch}` drops what "
        f"is not yet read, and `grantha retract --batch {batch}` takes back what is."
    )


def remarks(item: Item) -> list[str]:
    name = ", ".join(dict.fromkeys(filter(None, [item.place, item.url and shown(item.url)])))
    name += f" ({item.title})" if item.title and not item.url else ""
    return [f"{name}: {remark}" for remark in (item.reason, *item.contradictions) if remark]


def summary(batches: Batches, batch: Batch) -> str:
    states = batches.krithi_states(batch.id)
    others = ("changed", "unchanged", "vanished", "skipped", "cancelled", *UNDER_WAY)
    counts = ", ".join(f"{count} {name}" for name, count in batch.counts.items() if count and name in others)
    by_state = ", ".join(f"{count} {state.replace('_', ' ')}" for state, count in states.items())
    read = f"{counted(batch.number(READ), 'document')} read, {batch.number(FAILED)} failed"
    read += f" ({counts}): " if counts else ": "
    krithis = counted(sum(states.values()), "krithi")
    if batch.replays:
        found = f"{read if batch.replays == 'extractor' else ''}{krithis} added or changed"
    else:
        found = f"{read}{counted(batch.witnesses, 'witness')} of {krithis}"
    state = "" if batch.state == "finished" else f" is {batch.state}"
    if batch.replays and (held := batches.waiting(batch.id).get("published")):
        by_state += f"; {counted(held, 'change')} to the published held for review"
    return f"Batch {batch.id[:8]}{state}: {found}" + (f" ({by_state})" if states else "")


def _bar(of_documents: bool = True) -> Progress:
    columns = (
        *((TextColumn("Reading"), BarColumn(), MofNCompleteColumn()) if of_documents else ()),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    return Progress(*columns, console=Console(stderr=True), refresh_per_second=4, redirect_stdout=False)


@contextmanager
def counting() -> Iterator[Callable[[int, int], None]]:
    """A bar for documents that this process reads. It shows from the first count."""
    progress = _bar()
    task = progress.add_task("", total=None)

    def count(done: int, total: int) -> None:
        progress.update(task, completed=done, total=total)
        progress.start()

    try:
        yield count
    finally:
        if progress.live.is_started:
            progress.stop()


@contextmanager
def watching(of_documents: bool = True) -> Iterator[Watcher]:
    """Shows what each service has yet to do, and how many of the batch's documents are read."""
    with _bar(of_documents) as progress:
        task, due = progress.add_task("", total=None), 0.0

        def watch(catalogue: Catalogue, batch_id: str, backlog: dict[str, int]) -> None:
            nonlocal due
            if not backlog or (progress.console.is_terminal and time.monotonic() > due):
                started = time.monotonic()
                with suppress(NotFound):  # the projector has yet to hear of it
                    batch = Batches(catalogue).get(batch_id)
                    waiting = "  ".join(f"{service} {count}" for service, count in sorted(backlog.items()))
                    done = batch.total - batch.number(UNDER_WAY)
                    progress.update(
                        task,
                        total=batch.total,
                        completed=done,
                        description="  ".join([*batch.progress, waiting]),
                    )
                due = started + max(_REFRESH_SECONDS, 10 * (time.monotonic() - started))

        yield watch
