"""Compares what a manifest or an index lists of a composition with what its document says."""

from collections.abc import Sequence

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.names.likeness import same_name, same_title
from grantha_contracts.events.fetching import Listing
from grantha_contracts.record import ExtractionRecord, Raga, ReadingWarning

CONTRADICTION = "contradicts-listing"


def with_listings(records: Sequence[ExtractionRecord], listings: Sequence[Listing]) -> list[ExtractionRecord]:
    """A listing fills what the document leaves out, and never replaces what it states."""
    result = list(records)
    for listing in listings:
        pages = Pages.parse(listing.pages)
        within = [at for at, record in enumerate(records) if record.first_page in pages]
        named = within if len(within) == 1 else [at for at in within if _has_title(records[at], listing)]
        for at in within:
            # Among several compositions, a listed title and raga belong to one, and a composer to all.
            said = listing if named == [at] else Listing(by=listing.by, composer=listing.composer)
            result[at] = _filled(_flagged(result[at], said), said)
    return result


def contradictions(records: Sequence[ExtractionRecord]) -> tuple[str, ...]:
    return tuple(
        warning.message + (f" on page {record.first_page}" if record.page_range else "")
        for record in records
        for warning in record.warnings
        if warning.code == CONTRADICTION
    )


def _filled(record: ExtractionRecord, listing: Listing) -> ExtractionRecord:
    offered = {
        "title": listing.title,
        "ragas": listing.raga and not _is_ragamalika(listing.raga) and (Raga(name=listing.raga),),
        "tala": listing.tala,
        "composer": listing.composer,
    }
    supplied = {
        field: value
        for field, value in offered.items()
        if value and (not getattr(record, field) or record.inferred.get(field) in ("source", "lyric"))
    }
    return record.but(**supplied, inferred=record.inferred | dict.fromkeys(supplied, listing.by))


def _flagged(record: ExtractionRecord, listing: Listing) -> ExtractionRecord:
    ragas = ", ".join(raga.name for raga in record.ragas)
    fields = (
        ("title", listing.title, record.title, _has_title),
        ("raga", listing.raga, ragas, _has_raga),
        ("composer", listing.composer, record.composer, _has_composer),
    )
    warnings = [
        ReadingWarning(
            code=CONTRADICTION,
            message=f"The {listing.by} gives the {field} {listed}, but the document gives {stated}",
        )
        for field, listed, stated, agrees in fields
        if listed and stated and field not in record.inferred and not agrees(record, listing)
    ]
    return record.but(warnings=(*record.warnings, *warnings))


def _has_title(record: ExtractionRecord, listing: Listing) -> bool:
    """Whether the listed title is the record's title, or the first words of any of its sections."""
    openings = [text.text[:80] for variant in record.lyric_variants[:1] for text in variant.sections]
    names = filter(None, [record.title, record.alternate_title, *openings])
    return any(same_title(listing.title or "", name) for name in names)


def _has_raga(record: ExtractionRecord, listing: Listing) -> bool:
    listed, ragas = listing.raga or "", [raga.name for raga in record.ragas]
    return (len(ragas) > 1 and _is_ragamalika(listed)) or any(
        same_name("raga", listed, raga) for raga in ragas
    )


def _has_composer(record: ExtractionRecord, listing: Listing) -> bool:
    return same_name("composer", listing.composer or "", record.composer or "")


def _is_ragamalika(name: str) -> bool:
    return same_title(name, "ragamalika")
