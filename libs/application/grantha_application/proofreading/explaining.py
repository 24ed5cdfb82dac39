"""Why a stored witness reads as it does."""

from contextlib import suppress

from rapidfuzz import fuzz

from grantha_application.proofreading.opening import Proofroom
from grantha_carnatic.documents.pages import Pages
from grantha_catalogue.queries import witnesses
from grantha_catalogue.queries.catalogue import Catalogue, NoEffect, NotFound
from grantha_extractor.proofs.explanation import ExplainedLine
from grantha_extractor.witnesses import opening_of


def explained(
    room: Proofroom, catalogue: Catalogue, witness_id: str, *, in_latest: bool = False
) -> list[ExplainedLine]:
    """The lines of the witness's song, as today's readers and marks give it.

    They are those of the version that it was read from, or else `in_latest` version of its document.
    """
    record, document_id = catalogue.record(witness_id), witnesses.document_of(catalogue, witness_id)
    with room.open(catalogue, document_id, None if in_latest else record.checksum) as document:
        pages = Pages.parse(record.page_range)
        near = [it.number for it in document.reader.draft.lines if it.page and it.page in pages]
        songs = document.reader.proof(
            document.marking, range(min(near), max(near) + 1) if near else None
        ).songs
    opening = opening_of(record)
    best = max(
        songs, key=lambda it: fuzz.ratio(opening, opening_of(it.record)) if it.record else 0, default=None
    )
    return best.lines if best else []


def first_line_of(room: Proofroom, catalogue: Catalogue, witness_id: str) -> int:
    """The number of the line at which the witness's song starts in its document today, or else 0."""
    with suppress(NoEffect, NotFound):
        lines = explained(room, catalogue, witness_id, in_latest=True)
        return next((each.at[0] for each in lines if each.number), 0)
    return 0
