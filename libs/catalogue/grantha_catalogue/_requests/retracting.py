"""Choosing documents, to take back or to move."""

from collections.abc import Sequence
from contextlib import suppress

from grantha_carnatic._sources import site_name
from grantha_catalogue._queries import documents
from grantha_catalogue._queries.catalogue import Catalogue, NotFound
from grantha_catalogue._urls import canonical_url, document_at
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.ids import document_id
from grantha_contracts.payload import Payload


class AlreadySo(NotFound):
    pass


def chosen_documents(
    catalogue: Catalogue, source: str | None, batch: str | None, names: Sequence[str]
) -> tuple[str, ...] | None:
    """Those that every given filter allows, or None if none is given. A name is a URL or an id."""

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
        allowed.append(matching(f"the batch {batch!r}", documents.ids_of_batch(catalogue, batch)))
    if names:
        named = (matching(repr(name), documents.ids_among(catalogue, _ids_for(name))) for name in names)
        allowed.append(set[str]().union(*named))
    return tuple(sorted(set.intersection(*allowed))) if allowed else None


def retraction(
    catalogue: Catalogue,
    source: str | None,
    batch: str | None,
    names: Sequence[str],
    signature: Signature,
    *,
    undo: bool = False,
    move_to: str | None = None,
) -> list[Payload]:
    if not (ids := chosen_documents(catalogue, source, batch, names)):
        raise NotFound("No document answers to that. Name a source, a batch or documents.")
    if move_to:
        return [
            DocumentMoved(document_id=each, source_name=site_name(move_to), signature=signature)
            for each in ids
        ]
    if batch and not names:
        older = set(documents.older_than_batch(catalogue, batch))
        if not (ids := tuple(each for each in ids if each not in older)):
            raise NotFound("Earlier batches brought in all of its documents. Name them, or their source.")
    retracted = {each.id for each in documents.retracted(catalogue)}
    if not (changed := [each for each in ids if (each in retracted) == undo]):
        raise AlreadySo("None of those documents is retracted." if undo else "Those are retracted already.")
    whole = site_name(source) if source and not (batch or names) else None
    return [
        DocumentRetracted(document_id=each, is_withdrawn=undo, with_source=whole, signature=signature)
        for each in changed
    ]


def _ids_for(name: str) -> list[str]:
    with suppress(ValueError):
        return [document_at(canonical_url(name))]
    return [name, document_id(name)]
