"""The fetcher."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.documents.sources import site_name
from grantha_contracts.events.fetching import (
    FetchCancelled,
    FetchFailed,
    ImportRequested,
    SourceFetched,
    authority_of,
)
from grantha_contracts.events.harvesting import HarvestRequested, IndexFailed
from grantha_contracts.payload import Payload
from grantha_fetcher import checksums, documents
from grantha_fetcher.discovery import Discovery
from grantha_fetcher.download import Downloader
from grantha_fetcher.failures import NotFetched, NotNow
from grantha_fetcher.settings import FetcherSettings
from grantha_fetcher.visit import Visit, note_robots
from grantha_pipeline.batches import is_cancelled, park_or_wake_jobs, record_batches
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, Finish, NotYet, Service, payloads
from grantha_runtime.storage.database import Db, columns_of, scalar

_COPIES = Latest("copies", SourceFetched)
_LONGEST_BACKOFF = 300


class Fetcher(Service):
    name = "fetcher"
    slow = (ImportRequested, HarvestRequested)
    workers = 8

    def __post_init__(self) -> None:
        self._own = FetcherSettings()

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        ended = [event.data for event in events if isinstance(event.data, SourceFetched | FetchFailed)]
        if ended:
            db.execute(
                """INSERT INTO fetches SELECT id, max(version)
                   FROM unnest(%b::text[], %b::bigint[]) given (id, version) GROUP BY id
                   ON CONFLICT (document_id)
                   DO UPDATE SET version = greatest(fetches.version, excluded.version)""",
                columns_of((each.document_id, each.version) for each in ended),
            )
        _COPIES.put(db, [(each.document_id, each.version, each) for each in payloads(events, SourceFetched)])
        checksums.record(db, events)
        record_batches(db, events)

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Sequence[AnyEvent]:
        park_or_wake_jobs(db, self.name, events)
        return ()

    def work(self, db: Db, event: AnyEvent) -> Finish:
        outputs = (self._harvest if isinstance(event.data, HarvestRequested) else self._fetch)(db, event)
        if self.is_brief(db, event):
            return lambda _: outputs

        def finish(db: Db) -> Sequence[Payload]:
            db.execute("DELETE FROM attempts WHERE event_id = %s", [event.id])
            return outputs

        return finish

    def is_brief(self, db: Db, event: AnyEvent) -> bool:
        return isinstance(event.data, ImportRequested) and event.data.upload is not None

    def _fetch(self, db: Db, event: AnyEvent) -> Sequence[Payload]:
        request: ImportRequested = event.data
        if is_cancelled(db, self.name, event):
            return [FetchCancelled(document_id=request.document_id)]
        last = _COPIES.one(db, request.document_id)
        query = "SELECT version FROM fetches WHERE document_id = %s"
        version = 1 + (scalar(db, query, [request.document_id]) or 0)

        def fetch(visit: Visit) -> Sequence[Payload]:
            fetched = documents.fetched(request, last, version, visit, self.blobs)
            return [fetched if last or request.upload else _unless_a_copy(db, fetched)]

        try:
            return self._try(db, event, fetch)
        except NotFetched as failure:
            return [documents.failed(request, failure, version, was_fetched=bool(last))]

    def _harvest(self, db: Db, event: AnyEvent) -> Sequence[Payload]:
        request: HarvestRequested = event.data
        failed = partial(IndexFailed, url=request.url, source_name=request.source_name)
        if is_cancelled(db, self.name, event):
            return [failed(reason="the batch was cancelled before the index was read")]

        def discover(visit: Visit) -> Sequence[Payload]:
            return Discovery(request, visit, self.blobs).outputs(
                event.correlationid, partial(_COPIES.get, db)
            )

        try:
            return self._try(db, event, discover)
        except NotFetched as failure:
            return [failed(reason=str(failure))]

    def _try(self, db: Db, event: AnyEvent, task: Callable[[Visit], Sequence[Payload]]) -> Sequence[Payload]:
        """A failure that may pass puts the job back, until its attempts are spent."""
        try:
            return task(Visit(db, self._own, self._downloader, self.settings.max_document_bytes, event.time))
        except NotNow as failure:
            made = scalar(
                db,
                """INSERT INTO attempts VALUES (%s, 1)
                   ON CONFLICT (event_id) DO UPDATE SET made = attempts.made + 1 RETURNING made""",
                [event.id],
            )
            if made < self._own.fetch_attempts:
                backoff = min(self._own.fetch_backoff_seconds * 2 ** (made - 1), _LONGEST_BACKOFF)
                raise NotYet(max(backoff, failure.retry_after)) from failure
            if failure.unreachable_origin:
                note_robots(db, failure.unreachable_origin, failure=str(failure))
            raise

    @cached_property
    def _downloader(self) -> Downloader:
        return Downloader(self._own)


def _unless_a_copy(db: Db, fetched: SourceFetched) -> Payload:
    """If the same source already has these bytes at another URL, the fetch is dropped as a duplicate."""
    pages = checksums.holders(db, fetched.blob)
    for holder_id, holder in sorted(_COPIES.get(db, pages).items()) if pages else ():
        if _source_of(holder) in ("", _source_of(fetched)):
            if Pages.parse(fetched.pages) - pages[holder_id]:
                raise NotFetched(f"it is the same file as {holder.url}. Import these pages from there")
            return FetchCancelled(document_id=fetched.document_id, duplicate_of=holder.url)
    return fetched


def _source_of(fetch: SourceFetched) -> str:
    """Empty for a file whose import named none."""
    return site_name(fetch.source_name or authority_of(fetch.url))
