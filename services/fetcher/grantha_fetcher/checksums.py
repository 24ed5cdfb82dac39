"""The bytes that the fetcher knows: those that a document has, and those that were erased."""

from collections.abc import Sequence

from grantha_carnatic.documents.pages import NO_PAGES, Pages
from grantha_contracts.events.fetching import ERASED, Blob, FetchCancelled, SourceFetched
from grantha_fetcher.failures import NotFetched
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db, columns_of, scalar


def record(db: Db, events: Sequence[AnyEvent]) -> None:
    if erased := {each.erased_checksum for each in payloads(events, FetchCancelled)} - {None}:
        db.execute("INSERT INTO erased SELECT unnest(%s::text[]) ON CONFLICT DO NOTHING", [list(erased)])
    if fetched := payloads(events, SourceFetched):
        db.execute(
            """INSERT INTO holders SELECT * FROM unnest(%b::text[], %b::text[], %b::bigint[], %b::text[])
               ON CONFLICT DO NOTHING""",
            columns_of((each.blob.checksum, each.document_id, each.version, each.pages) for each in fetched),
        )


def refuse_erased(db: Db, blob: Blob) -> None:
    if scalar(db, "SELECT true FROM erased WHERE checksum = %s", [blob.checksum]):
        raise NotFetched(ERASED)


def holders(db: Db, blob: Blob) -> dict[str, Pages]:
    """The documents that have had these bytes, each with the pages that were asked of them."""
    query = "SELECT document_id, pages FROM holders WHERE checksum = %s"
    found: dict[str, Pages] = {}
    for document_id, pages in db.execute(query, [blob.checksum]):
        found[document_id] = found.get(document_id, NO_PAGES) | Pages.parse(pages)
    return found
