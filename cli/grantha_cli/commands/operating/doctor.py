"""`grantha doctor`."""

from collections import defaultdict
from collections.abc import Iterator

import psycopg
import typer

from grantha_catalogue.queries import history, operations
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_cli.terminal import complain, counted, say
from grantha_contracts.events.canon import CanonEvent
from grantha_contracts.topics import RECORDER, TOPICS
from grantha_runtime.delivery import ledger
from grantha_runtime.operations.doctor import RESTORE, Doctor
from grantha_runtime.service import AnyEvent
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import Store, make_ready, reach_store

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Check the blobs, the log, the read models, topics, rights and versions."""
    revisions: dict[str, set[int]] = defaultdict(set)

    def see(event: AnyEvent) -> None:
        if isinstance(event.data, CanonEvent):
            revisions[event.subject].add(event.data.revision)

    with reach_store(Settings()) as store:
        make_ready(store)
        examined = Doctor(store, see)
        found = {
            "versions": list(examined.versions()),
            "topics and rights": store.log.weaknesses(),
            "database": list(examined.database()),
            "blobs": list(examined.blobs()),
            "log": [*examined.gaps(), *_torn(revisions)],
            "read models": list(_of_the_read_models(store, revisions)),
        }
        with store.connect() as db:
            waiting = sum(ledger.backlog(db).values())
        if not any(store.log.ends([topic.name for topic in TOPICS]).values()):
            complain("The log is empty. Is this the store that you meant?")
    if waiting:
        complain(f"The services have {counted(waiting, 'event')} to go. See `grantha status`.")
    for name, faults in found.items():
        say(
            f"{name}: {counted(len(faults), 'fault') if faults else 'well'}",
            *(f"  {each}" for each in faults),
        )
    raise typer.Exit(int(any(found.values())))


def _torn(revisions: dict[str, set[int]]) -> Iterator[str]:
    if torn := sorted(key for key, made in revisions.items() if len(made) < max(made)):
        yield f"The canon lacks revisions of {counted(len(torn), 'krithi')}, such as {torn[0]}. {RESTORE}"


def _of_the_read_models(store: Store, revisions: dict[str, set[int]]) -> Iterator[str]:
    with store.connect(RECORDER) as db:
        is_idle = not ledger.backlog(db)
        try:
            held, dead = history.last_revisions(Catalogue(db)), operations.dead_letters(Catalogue(db))
        except psycopg.ProgrammingError:
            held, dead = {}, []
    if is_idle and (stale := [key for key, made in revisions.items() if held.get(key, 0) < max(made)]):
        yield f"They lack the latest revision of {counted(len(stale), 'krithi')}. Run `grantha rebuild`."
    if dead:
        yield f"{counted(len(dead), 'event')} failed. See `grantha dead-letters list`, and retry."
