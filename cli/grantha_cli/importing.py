"""Carrying out an import, with its progress and its outcome."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from grantha_carnatic.sources import UNKNOWN_SOURCE
from grantha_catalogue.catalogue import Catalogue
from grantha_cli.deployment import Deployment, Watcher
from grantha_cli.inputs import Failure, shown
from grantha_cli.terminal import complain, counted, say
from grantha_contracts.events.fetching import ImportRequested


def run_import(
    deployed: Deployment, requests: Sequence[ImportRequested], refused: Sequence[Failure] = ()
) -> bool:
    """Prints the outcome, and returns whether every document was read."""
    with _progress(len(requests)) as watch:
        correlation_id = deployed.carry_out(requests, watch)
    with deployed.catalogue() as catalogue:
        outcomes = catalogue.rows(
            "SELECT * FROM imports WHERE correlation_id = %s ORDER BY url", [correlation_id]
        )
        read = [row for row in outcomes if row.witnesses is not None]
        states = catalogue.rows(
            """SELECT state, count(*) AS krithis FROM krithis
               WHERE id IN (SELECT krithi_id FROM evidence WHERE document_id = ANY(%s))
               GROUP BY state ORDER BY state""",
            [[row.document_id for row in read]],
        )
    failures = [
        Failure(shown(row.url), row.failure or "see its dead letter")
        for row in outcomes
        if row.witnesses is None
    ]
    dead = deployed.dead_letters(correlation_id)
    for line in (*map(str, failures), *dead):
        complain(line)
    if unknown := sum(row.source_name == UNKNOWN_SOURCE for row in read):
        complain(f"{counted(unknown, 'document')} of no known source, so of tier 5. Name it with --source.")
    by_state = ", ".join(f"{row.krithis} {row.state.replace('_', ' ')}" for row in states)
    say(
        f"Batch {correlation_id[:8]}: {counted(len(read), 'document')} read, "
        f"{len(refused) + len(failures)} failed: "
        f"{counted(sum(row.witnesses for row in read), 'witness')} of "
        f"{counted(sum(row.krithis for row in states), 'krithi')}" + (f" ({by_state})" if states else "")
    )
    return not (refused or failures or dead)


@contextmanager
def _progress(total: int) -> Iterator[Watcher]:
    console = Console(stderr=True)
    columns = (
        TextColumn("Reading"),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    with Progress(*columns, console=console, refresh_per_second=4, redirect_stdout=False) as progress:
        task = progress.add_task("", total=total)

        def watch(catalogue: Catalogue, correlation_id: str, backlog: dict[str, int]) -> None:
            if console.is_terminal or not backlog:
                (done,) = catalogue.rows(
                    """SELECT count(*) AS documents FROM imports
                       WHERE correlation_id = %s AND (witnesses IS NOT NULL OR failure IS NOT NULL)""",
                    [correlation_id],
                )
                waiting = "  ".join(f"{service} {count}" for service, count in sorted(backlog.items()))
                progress.update(task, completed=done.documents, description=waiting)

        yield watch
