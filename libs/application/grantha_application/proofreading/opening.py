"""Opens a stored document for proofreading, and keeps the last few open."""

import json
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock

from grantha_carnatic.documents.sources import UNKNOWN_SOURCE
from grantha_carnatic.documents.versions import in_force, versions_of
from grantha_catalogue.queries import documents, holdings
from grantha_catalogue.queries.catalogue import Catalogue, NoEffect, NotFound
from grantha_catalogue.queries.deciding import marks
from grantha_catalogue.queries.deciding.marks import SavedMarks
from grantha_contracts.events.fetching import Blob, SourceFetched
from grantha_contracts.ids import derive_id
from grantha_contracts.marks import Marking
from grantha_extractor.edition import edition_of_readers
from grantha_extractor.extractor import Extractor
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.kept_drafts import Drafts
from grantha_extractor.marked_reading import document_of
from grantha_extractor.model.asking import suggested_marks
from grantha_extractor.proofs.proofreader import Proofreader
from grantha_runtime.store.opening import Store

_MOST_OPEN = 6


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

    @property
    def id(self) -> str:
        return self.fetch.document_id

    @property
    def source_name(self) -> str:
        return self.reader.draft.draft.source.name


@dataclass
class _Place:
    lock: Lock = field(default_factory=Lock)
    reader: Proofreader | None = None


class Proofroom:
    """Any number of threads may use it. Those that open one document take turns."""

    def __init__(self, store: Store) -> None:
        self.store, self._lock = store, Lock()
        self._places: OrderedDict[str, _Place] = OrderedDict()

    @contextmanager
    def open(
        self, catalogue: Catalogue, document_id: str, checksum: str | None = None
    ) -> Iterator[OpenDocument]:
        """Its latest version, or the one with this checksum. Raises NotFound or NoEffect."""
        fetch = version_of(catalogue, document_id, checksum)
        reading = fetch.model_dump_json(include={"document_id", "blob", "pages", "source_name", "columns"})
        replies, saved = marks.model_replies(catalogue, document_id), marks.saved(catalogue, document_id)
        edition = derive_id(reading, edition_of_readers(), replies and replies.checksum)
        place = self._place(edition)
        with place.lock:
            reader = place.reader = place.reader or self._reader(catalogue, fetch, replies)
            taught = marks.taught(catalogue).get(reader.draft.draft.source.name)
            marking = saved.marking.but(habits=taught.habits if taught else ())
            yield OpenDocument(fetch, edition, reader, saved, marking)

    def _place(self, key: str) -> _Place:
        with self._lock:
            place = self._places[key] = self._places.pop(key, None) or _Place()
            if len(self._places) > _MOST_OPEN:
                self._places.popitem(last=False)
            return place

    def _reader(self, catalogue: Catalogue, fetch: SourceFetched, replies: Blob | None) -> Proofreader:
        document = document_of(fetch, self.store.blobs.get(fetch.blob))
        try:
            with self.store.connect("extractor") as db, Extractor() as extractor:
                draft = Drafts(db, extractor, catalogue.rules()).of(fetch.document_id, document)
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
