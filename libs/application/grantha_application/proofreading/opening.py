"""Opens a stored document for proofreading, and keeps the last few open."""

import json
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Lock, Thread

from grantha_carnatic.documents.sources import UNKNOWN_SOURCE
from grantha_carnatic.documents.versions import in_force, versions_of
from grantha_catalogue.queries import documents, holdings
from grantha_catalogue.queries.catalogue import Catalogue, NoEffect, NotFound
from grantha_catalogue.queries.deciding import marks
from grantha_catalogue.queries.deciding.marks import SavedMarks
from grantha_contracts.events.fetching import Blob, SourceFetched
from grantha_contracts.ids import derive_id
from grantha_contracts.marks import Marking
from grantha_contracts.rules import Rules
from grantha_extractor.edition import edition_of_readers
from grantha_extractor.extractor import Extractor
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.progress import listening
from grantha_extractor.kept_drafts import Drafts
from grantha_extractor.marked_reading import document_of
from grantha_extractor.model.asking import suggested_marks
from grantha_extractor.proofs.proofreader import Proofreader
from grantha_runtime.store.opening import Store

_MOST_OPEN, _SECONDS_OF_A_FAILURE = 6, 20


@dataclass(frozen=True)
class OpenDocument:
    fetch: SourceFetched
    """The version that is open, with every page that has been asked of it."""
    edition: str
    """It changes whenever the lines may be numbered differently."""
    reader: Proofreader
    saved: SavedMarks
    marking: Marking
    """The saved marks, and the habits of its source."""
    steps_taken: dict[object, Marking]
    """What each marking and step led to. A page sends all its unsaved steps again with every new one."""

    @property
    def id(self) -> str:
        return self.fetch.document_id

    @property
    def source_name(self) -> str:
        return self.reader.draft.draft.source.name


class StillReading(Exception):
    """The message says how far the reading has come."""


@dataclass
class _Place:
    lock: Lock = field(default_factory=Lock)
    reader: Future[Proofreader] = field(default_factory=Future)
    progress: str = "Its lines are being read"
    steps_taken: dict[object, Marking] = field(default_factory=dict)
    good_until: float = math.inf
    """A failure is kept only for those who wait to hear of it, since its cause may pass."""

    def fill(self, read: Callable[[], Proofreader]) -> None:
        try:
            self.reader.set_result(read())
        except BaseException as error:  # whoever waits for the reader raises it
            self.good_until = time.monotonic() + _SECONDS_OF_A_FAILURE
            self.reader.set_exception(error)

    def fill_with_progress(self, read: Callable[[], Proofreader]) -> None:
        def note(done: int, total: int) -> None:
            self.progress = f"OCR is at page {done} of {total}"

        with listening(note):
            self.fill(read)


class Proofroom:
    """Any number of threads may use it. Those that open one document take turns."""

    def __init__(self, store: Store) -> None:
        self.store, self._lock = store, Lock()
        self._places: dict[str, _Place] = {}

    @contextmanager
    def open(
        self,
        catalogue: Catalogue,
        document_id: str,
        checksum: str | None = None,
        patience: float | None = None,
    ) -> Iterator[OpenDocument]:
        """Its latest version, or the one with this checksum. Raises NotFound or NoEffect.

        After `patience` seconds it raises StillReading, and the reading goes on for a later call.
        """
        fetch = version_of(catalogue, document_id, checksum)
        reading = fetch.model_dump_json(include={"document_id", "blob", "pages", "source_name", "columns"})
        replies, saved = marks.model_replies(catalogue, document_id), marks.saved(catalogue, document_id)
        edition = derive_id(reading, edition_of_readers(), replies and replies.checksum)
        read = partial(self._reader, catalogue.rules(), fetch, replies)
        place, is_new = self._place(edition)
        if is_new and patience:
            Thread(target=place.fill_with_progress, args=[read], daemon=True).start()
        elif is_new:
            place.fill(read)
        if wait([place.reader], patience).not_done:
            raise StillReading(place.progress)
        reader = place.reader.result()
        taught = marks.taught(catalogue).get(reader.draft.draft.source.name)
        marking = saved.marking.but(habits=taught.habits if taught else ())
        with place.lock:
            yield OpenDocument(fetch, edition, reader, saved, marking, place.steps_taken)

    def _place(self, key: str) -> tuple[_Place, bool]:
        """Also whether it is new, and so the caller's to fill. One that is being filled is never dropped."""
        with self._lock:
            known = self._places.pop(key, None)
            known = known if known and time.monotonic() < known.good_until else None
            for idle in [each for each, it in self._places.items() if it.reader.done()][: 1 - _MOST_OPEN]:
                del self._places[idle]
            place = self._places[key] = known or _Place()
            return place, not known

    def _reader(self, rules: Rules, fetch: SourceFetched, replies: Blob | None) -> Proofreader:
        document = document_of(fetch, self.store.blobs.get(fetch.blob))
        try:
            with self.store.connect("extractor") as db, Extractor() as extractor:
                draft = Drafts(db, extractor, rules).of(fetch.document_id, document)
        except Unreadable as why:
            raise NoEffect(f"The document's lines can't be read: {why}.") from why
        said = json.loads(self.store.blobs.get(replies)) if replies else {}
        return Proofreader(draft, document.url, suggested_marks(draft, said))


def version_of(catalogue: Catalogue, document_id: str, checksum: str | None = None) -> SourceFetched:
    """A version as the extractor would be given it. An upload has one even before it is fetched."""
    fetches = [each.fetch for each in documents.history_of(catalogue, [document_id])[document_id]]
    if checksum:
        versions = [each for each in versions_of(fetches) if each.blob.checksum == checksum]
    else:
        retraction = documents.retractions(catalogue).get(document_id)
        versions = versions_of(in_force(fetches, retraction.parts if retraction else ()))
    if not fetches:
        versions = [
            SourceFetched(version=0, blob=each.upload, **dict(each))
            for each in documents.uploads_under(catalogue, only=document_id)
            if each.upload
        ]
    if not versions:
        raise NotFound("No bytes of that document are stored, or all of them are retracted.")
    filing = holdings.filing(catalogue, document_id)
    is_filed = filing and filing.source_name != UNKNOWN_SOURCE
    return versions[0].but(source_name=filing.source_name) if filing and is_filed else versions[0]
