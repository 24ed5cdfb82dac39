"""Why a stored witness reads as it does."""

from collections.abc import Sequence
from threading import Lock

from rapidfuzz import fuzz

from grantha_carnatic.documents.pages import Pages
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_contracts.events.fetching import Blob
from grantha_extractor.extractor import Extractor
from grantha_extractor.formats.document import Document, Unreadable as Unreadable
from grantha_extractor.proofs.explanation import ExplainedLine
from grantha_extractor.proofs.proofreader import Proofreader
from grantha_extractor.witnesses import opening_of
from grantha_runtime.storage.blobs import Blobs

_ONE_AT_A_TIME = Lock()


def explained(catalogue: Catalogue, blobs: Blobs, witness_id: str) -> Sequence[ExplainedLine]:
    """Reads the witness's stored document again, and gives each line with its role. Raises Unreadable."""
    record = catalogue.record(witness_id)
    fetch = documents.fetch_of(catalogue, record.checksum, witness_id)
    document = Document(
        blobs.get(Blob(checksum=record.checksum, size=0)),
        record.source_url,
        record.source_name,
        Pages.parse(record.page_range),
        fetch.content_type if fetch else None,
        fetch.columns if fetch else {},
    )
    with _ONE_AT_A_TIME, Extractor() as extractor:
        draft = extractor.draft(document, catalogue.rules())
    readings = Proofreader(draft, document.url).proof(document.marking).songs
    opening = opening_of(record)
    best = max(
        readings,
        key=lambda each: fuzz.ratio(opening, opening_of(each.record)) if each.record else 0,
        default=None,
    )
    return best.lines if best else []
