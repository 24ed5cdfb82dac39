"""The events by which a curator clears failed documents from the dashboard, or puts them back."""

from collections.abc import Sequence

from grantha_application.requests.retracting import chosen_documents
from grantha_catalogue.queries.catalogue import Catalogue, Conflict
from grantha_catalogue.reports.dashboard import failed_documents
from grantha_contracts.events.audits import FailureCleared
from grantha_contracts.events.judgements import Signature


def clearing(
    catalogue: Catalogue,
    signature: Signature,
    names: Sequence[str] = (),
    source: str = "",
    format: str = "",
    *,
    withdraw: bool = False,
) -> list[FailureCleared]:
    """Clears the failures that pass every filter, and with no filter all. A name is a URL or an id."""
    ids = chosen_documents(catalogue, None, None, names)
    failed = failed_documents(catalogue, source, format, cleared=withdraw)
    if not (chosen := [each for each in failed if ids is None or each.id in ids]):
        state = "a cleared failure" if withdraw else "a failure that is still to be cleared"
        raise Conflict(f"No such document has {state}.")
    return [
        FailureCleared(
            document_id=each.id, fingerprint=each.fingerprint, is_withdrawn=withdraw, signature=signature
        )
        for each in chosen
    ]
