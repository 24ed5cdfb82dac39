"""Choosing documents, and taking them back."""

from collections.abc import Sequence
from contextlib import suppress

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.documents.sources import site_name
from grantha_carnatic.documents.versions import in_force, pages_of, versions_of
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.catalogue import Catalogue, Conflict, NotFound
from grantha_catalogue.queries.documents import PastFetch
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.retraction import DocumentRetracted, RetractedPart
from grantha_contracts.ids import document_id
from grantha_contracts.payload import Payload
from grantha_pipeline.urls import canonical_url, document_at


class AlreadySo(Conflict):
    pass


def chosen_documents(
    catalogue: Catalogue,
    source: str | None,
    batch: str | None,
    names: Sequence[str],
    *,
    of_replays: bool = False,
) -> tuple[str, ...] | None:
    """The ids of the documents that pass every filter, or None without filters. A name is a URL or an id.

    The batch must be one that brought them, unless `of_replays` allows one that only read them again.
    """

    def matching(what: str, found: list[str]) -> set[str]:
        if found:
            return set(found)
        raise NotFound(f"No document belongs to {what}.")

    allowed = []
    if source is not None:
        allowed.append(
            matching(f"the source {source!r}", documents.ids_of_source(catalogue, site_name(source)))
        )
    if batch is not None:
        read_again = documents.ids_of_replay(catalogue, batch) if of_replays else []
        allowed.append(
            matching(f"the batch {batch!r}", documents.ids_of_batch(catalogue, batch) + read_again)
        )
    if names:
        named = (matching(repr(name), documents.ids_among(catalogue, _ids_for(name))) for name in names)
        allowed.append(set[str]().union(*named))
    return tuple(sorted(matching("all that you named", [*set.intersection(*allowed)]))) if allowed else None


def some_documents(
    catalogue: Catalogue, source: str | None, batch: str | None, names: Sequence[str]
) -> tuple[str, ...]:
    if ids := chosen_documents(catalogue, source, batch, names):
        return ids
    raise NotFound("No document answers to that. Name a source, a batch or documents.")


def document_named(catalogue: Catalogue, name: str) -> str:
    """The id of the document with this URL or id. It need only have been asked for."""
    for each in _ids_for(name.encode(errors="replace").decode().replace("\0", "")):
        if documents.uploads_under(catalogue, only=each) or documents.ids_among(catalogue, [each]):
            return each
    raise NotFound(f"No document belongs to {name!r}. Import it first, or try marks with `grantha extract`.")


def retraction(
    catalogue: Catalogue,
    source: str | None,
    batch: str | None,
    names: Sequence[str],
    signature: Signature,
    *,
    undo: bool = False,
    earlier_versions: bool = False,
) -> list[Payload]:
    ids = some_documents(catalogue, source, batch, names)
    said, changes = documents.retractions(catalogue), list[Payload]()
    by_batch = batch if not (names or earlier_versions) else None
    histories = documents.history_of(catalogue, ids) if by_batch or earlier_versions else {}
    whole_source = site_name(source) if source and not (batch or names or earlier_versions) else None
    is_anything_chosen = False
    for each in ids:
        was = said.get(each) or DocumentRetracted(document_id=each, is_withdrawn=True, signature=signature)
        if earlier_versions:
            now = _without_earlier_versions(was, histories[each], signature, undo)
        elif by_batch:
            now = _without_batch(was, histories[each], by_batch, signature, undo)
        elif undo and was.is_withdrawn:
            now = was.but(parts=()) if names else was
        else:
            now = was.but(is_withdrawn=undo)
        is_anything_chosen |= now is not None
        if now and now != was:
            is_as_it_was = now.is_withdrawn == was.is_withdrawn
            changes.append(
                now.but(with_source=was.with_source if is_as_it_was else whole_source, signature=signature)
            )
    if not is_anything_chosen:
        raise NotFound(
            "None of those documents has an earlier version that is in force."
            if earlier_versions
            else "Earlier batches brought in all of its documents. Name them, or their source."
        )
    if not changes:
        raise AlreadySo("None of those documents is retracted." if undo else "Those are retracted already.")
    return changes


def _without_earlier_versions(
    was: DocumentRetracted, history: Sequence[PastFetch], signature: Signature, undo: bool
) -> DocumentRetracted | None:
    if undo:
        return was.but(parts=tuple(part for part in was.parts if part.batch_id))
    earlier = versions_of(in_force((each.fetch for each in history), was.parts))[1:]
    part = RetractedPart(checksums=tuple(each.blob.checksum for each in earlier), signature=signature)
    return was.but(parts=(*was.parts, part)) if earlier else None


def _without_batch(
    was: DocumentRetracted, history: Sequence[PastFetch], start_of_id: str, signature: Signature, undo: bool
) -> DocumentRetracted | None:
    """Retracts what a batch brought: the whole document, a version or some pages. None if it brought none."""
    others = tuple(part for part in was.parts if not (part.batch_id or "").startswith(start_of_id))
    if others != was.parts:
        return was.but(parts=others) if undo else was
    fetches = in_force((each.fetch for each in history), was.parts)
    batch_of = {each.fetch.version: each.batch_id for each in history}
    own = next((each for each in reversed(fetches) if batch_of[each.version].startswith(start_of_id)), None)
    if not own:  # it has fetched nothing yet, or nothing that is in force
        return None if history else was.but(is_withdrawn=undo)
    repeats = {each.fetch.version for each in history if each.is_reharvest}
    earlier = [
        each
        for each in fetches
        if batch_of[each.version] != batch_of[own.version] and each.version < own.version
    ]
    later = [each for each in fetches if each.version > own.version]
    imported = [each for each in later if each.version not in repeats]
    pages = Pages.parse(own.pages)
    has_more_pages = bool(pages_of(each for each in imported if each.blob == own.blob) - pages)
    if not earlier and (undo or not (has_more_pages or any(each.blob != own.blob for each in imported))):
        return was.but(is_withdrawn=undo)
    if undo:
        return was
    part = RetractedPart(batch_id=batch_of[own.version], signature=signature)
    same_bytes = [each for each in earlier if each.blob == own.blob]
    if not (same_bytes or has_more_pages):
        return was.but(parts=(*was.parts, part.but(checksums=(own.blob.checksum,))))
    if not (new_pages := pages - pages_of(same_bytes)):
        return None
    asking = (own, *(each for each in later if each.version in repeats or each.blob == own.blob))
    part = part.but(pages=new_pages.text, fetch_versions=tuple(each.version for each in asking))
    return was.but(parts=(*was.parts, part))


def _ids_for(name: str) -> list[str]:
    with suppress(ValueError):
        return [document_at(canonical_url(name))]
    return [name, document_id(name)]
