"""Fetching one document, and saying how it differs from the last time."""

from functools import partial
from typing import Any

from grantha_contracts.events.fetching import FetchFailed, ImportRequested, SourceFetched
from grantha_fetcher.checksums import refuse_erased
from grantha_fetcher.error_pages import refuse_error_page
from grantha_fetcher.failures import NotFetched
from grantha_fetcher.links import refresh_of
from grantha_fetcher.visit import Visit
from grantha_runtime.storage.blobs import BlobDamaged, Blobs, blob_of


def fetched(
    request: ImportRequested, last: SourceFetched | None, version: int, visit: Visit, blobs: Blobs
) -> SourceFetched:
    found = partial(
        SourceFetched,
        document_id=request.document_id,
        version=version,
        url=request.url,
        source_name=request.source_name or (last.source_name if last else None),
        pages=request.pages,
        listings=request.listings,
        columns=request.columns or (last.columns if last else {}),
    )
    if request.upload:
        refuse_erased(visit.db, request.upload)
        if last and last.blob == request.upload:
            return found(blob=last.blob, changed=False, **_headers_of(last))
        return found(blob=request.upload, changed=True if last else None)
    answer = visit.get(request.url, _conditions(last, blobs) if last else {})
    moved = answer.url if answer.url != request.url else None
    if last and not answer.data and answer.status != 200:
        return found(blob=last.blob, redirected_to=moved, changed=False, **_headers_of(last))
    refuse_erased(visit.db, blob_of(answer.data))
    refuse_error_page(answer, request)
    blob = blobs.put(answer.data)
    return found(
        blob=blob,
        content_type=answer.headers.get("content-type"),
        redirected_to=moved,
        etag=answer.headers.get("etag"),
        last_modified=answer.headers.get("last-modified"),
        changed=blob != last.blob if last else None,
    )


def failed(request: ImportRequested, why: NotFetched, version: int, *, was_fetched: bool) -> FetchFailed:
    return FetchFailed(
        document_id=request.document_id,
        version=version,
        url=request.url,
        reason=str(why),
        status=why.status,
        vanished=was_fetched and why.is_gone,
    )


def _headers_of(last: SourceFetched) -> dict[str, Any]:
    return last.model_dump(include={"content_type", "etag", "last_modified"}, by_alias=False)


def _conditions(last: SourceFetched, blobs: Blobs) -> dict[str, dict[str, str]]:
    """No conditions are sent if our copy is lost or only leads on, so that the server sends it again."""
    try:
        if refresh_of(last.redirected_to or last.url, {}, blobs.get(last.blob)):
            return {}
    except BlobDamaged:
        return {}
    headers = {"If-None-Match": last.etag, "If-Modified-Since": last.last_modified}
    return {
        last.redirected_to or last.url: {
            name: text for name, text in headers.items() if text and text.isascii()
        }
    }
