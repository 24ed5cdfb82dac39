"""Moving documents to their right source. One that a move would not change is left, with the reason."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grantha_application.requests.admission import canonical_link_in
from grantha_application.requests.retracting import some_documents
from grantha_carnatic.documents.sources import site_name, source_of
from grantha_catalogue.queries import holdings
from grantha_catalogue.queries.catalogue import Catalogue, Conflict
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.retraction import DocumentMoved
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload
from grantha_contracts.rules import Rules
from grantha_runtime.storage.blobs import Blobs

_RETRACTED = "it is retracted, so restore it first"


class LeftDocument(Model):
    id: str
    url: str
    why: str


class Moves(NamedTuple):
    events: list[DocumentMoved]
    left: list[LeftDocument]


def moves(
    catalogue: Catalogue,
    blobs: Blobs,
    source: str | None,
    batch: str | None,
    names: Sequence[str],
    target: str,
    signature: Signature,
) -> Moves:
    """Raises Conflict if none of the documents can move.

    A whole source takes its retracted documents along, so that a later erasure of that source finds them.
    """
    target, rules = site_name(target), catalogue.rules()
    found = Moves([], [])
    for each in holdings.standing_of(catalogue, some_documents(catalogue, source, batch, names)):
        is_left_behind = each.is_retracted and (batch or names)
        if why := _RETRACTED if is_left_behind else _obstacle(each, target, rules, blobs):
            found.left.append(LeftDocument(id=each.id, url=each.url, why=why))
        else:
            found.events.append(DocumentMoved(document_id=each.id, source_name=target, signature=signature))
    if found.events:
        return found
    if len(found.left) == 1:
        raise Conflict(f"The document can't be moved: {found.left[0].why}.")
    reasons = Counter(each.why for each in found.left).most_common()
    raise Conflict(" ".join(["None of them can be moved.", *(f"For {n}, {why}." for why, n in reasons)]))


def needs_an_admin(catalogue: Catalogue, payloads: Sequence[Payload]) -> str | None:
    """Why, if one of the events moves a document out from under its source's restricted rights."""
    if not (targets := {it.document_id: it.source_name for it in payloads if isinstance(it, DocumentMoved)}):
        return None
    rules = catalogue.rules()
    for each in holdings.standing_of(catalogue, [*targets]):
        if {*rules.source(targets[each.id]).public} - {*rules.source(each.source_name or "").public}:
            return f"Only an admin may do this: it shows what the rights of {each.source_name} keep back."
    return None


def _obstacle(document: holdings.HeldDocument, target: str, rules: Rules, blobs: Blobs) -> str | None:
    if not document.blob:
        return "it has never been read, so import it again and name its source"
    if document.source_name == target:
        return f"it is a document of {target} already"
    if document.method == "MANUAL":
        return "it was typed in with its source, so correct the source in what was typed"
    link = canonical_link_in(blobs.get(document.blob)) if document.method == "HTML" else None
    if (own := source_of(rules, document.url, target, link).name) != target:
        return f"it names itself a page of {own}, and that decides its source"
    return None
