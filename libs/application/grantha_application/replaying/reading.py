"""Reads a replay's documents on every core, once for its trial and for the replay itself."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, cast

from grantha_application.readers import as_read
from grantha_application.rehearsing import for_a_trial
from grantha_contracts.envelope import new_event
from grantha_contracts.events.extraction import ExtractionRequested
from grantha_extractor import state, trials
from grantha_runtime.delivery import jobs
from grantha_runtime.errors import is_outage
from grantha_runtime.service import Service, in_parts
from grantha_runtime.storage.database import Db
from grantha_runtime.store.opening import Store

if TYPE_CHECKING:  # only some images have the readers' libraries
    from grantha_extractor.service import ExtractorService

Progress = Callable[[int, int], None]
"""Called with how many documents are read, and how many there are."""

_KEPT_TOGETHER = 100


def read_ahead(
    store: Store, kind: type[Service], among: Sequence[str] | None, request_id: str, progress: Progress
) -> tuple[str, ...]:
    """Keeps the readings for the request, and returns the documents that read differently than they did."""
    differing: list[str] = []
    with store.connect(kind.name) as db:
        trials.forget(db, request_id)
        held = jobs.parked_keys(db, kind.name)  # the replay won't come to these until their import is resumed
        documents = [each for each in state.document_ids(db, among) if each not in held]
        with closing(_each_tried(store, kind, documents, progress)) as tried:
            for part in in_parts(tried, _KEPT_TOGETHER):
                trials.keep(db, request_id, part)
                differing += [each.document_id for each in part if each.differs]
    return tuple(sorted(differing))


def _each_tried(
    store: Store, kind: type[Service], documents: Sequence[str], progress: Progress
) -> Generator[trials.TrialReading, None, None]:
    @contextmanager
    def reader() -> Iterator[Callable[[str], trials.TrialReading]]:
        with (
            closing(cast("ExtractorService", for_a_trial(store, kind))) as service,
            store.connect(kind.name) as db,
        ):
            yield partial(_tried, service, db)

    progress(0, len(documents))
    with closing(as_read(reader, documents)) as results:
        for count, (_, tried) in enumerate(results, 1):
            yield tried
            progress(count, len(documents))


def _tried(service: "ExtractorService", db: Db, document_id: str) -> trials.TrialReading:
    try:
        return service.try_out(db, new_event(ExtractionRequested(document_id=document_id), "trial"))
    except Exception as error:
        if is_outage(error):
            raise
        return trials.TrialReading(
            document_id, 0, differs=True, body=None
        )  # the trial reports it as a dead letter
