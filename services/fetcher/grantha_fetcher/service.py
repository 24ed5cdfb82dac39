"""The fetcher."""

from collections.abc import Sequence
from functools import cached_property, partial

import httpx

from grantha_contracts.events.fetching import FetchFailed, ImportRequested, SourceFetched
from grantha_contracts.payload import Payload
from grantha_fetcher.download import NotFetched, download, new_client
from grantha_runtime.database import Db, scalar
from grantha_runtime.service import AnyEvent, Finish, Service


class Fetcher(Service):
    name = "fetcher"
    slow = (ImportRequested,)
    workers = 4

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        db.cursor().executemany(
            """INSERT INTO fetches VALUES (%s, %s)
               ON CONFLICT (document_id)
               DO UPDATE SET version = greatest(fetches.version, excluded.version)""",
            [(e.subject, e.data.version) for e in events if isinstance(e.data, SourceFetched | FetchFailed)],
        )

    def work(self, db: Db, event: AnyEvent) -> Finish:
        request: ImportRequested = event.data
        outcome = self._fetch(request)

        def finish(db: Db) -> list[Payload]:
            last = scalar(db, "SELECT version FROM fetches WHERE document_id = %s", [request.document_id])
            return [outcome(document_id=request.document_id, url=request.url, version=(last or 0) + 1)]

        return finish

    def close(self) -> None:
        if client := self.__dict__.pop("_client", None):
            client.close()

    def _fetch(self, request: ImportRequested) -> partial[SourceFetched] | partial[FetchFailed]:
        fetched = partial(SourceFetched, source_name=request.source_name, pages=request.pages)
        if request.upload:
            return partial(fetched, blob=request.upload)
        try:
            got = download(self._client, request.url, self.settings.max_document_bytes)
        except NotFetched as failure:
            return partial(FetchFailed, reason=str(failure), status=failure.status)
        return partial(fetched, blob=self.blobs.put(got.data), content_type=got.content_type)

    @cached_property
    def _client(self) -> httpx.Client:
        return new_client()
