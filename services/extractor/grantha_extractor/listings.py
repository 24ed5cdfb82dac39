"""What a manifest or an index says of a composition, held against what its document says."""

from collections.abc import Callable, Sequence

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
            # Of several compositions, a title and a raga are one's; a composer is every one's.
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
        "ragas": listing.raga and not _is_garland(listing.raga) and (Raga(name=listing.raga),),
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
    ragas = [raga.name for raga in record.ragas]
    checks: tuple[tuple[str, str | None, str | None, Callable[[str], bool]], ...] = (
        ("title", listing.title, record.title, lambda _: _has_title(record, listing)),
        ("raga", listing.raga, ", ".join(ragas), lambda listed: _has_raga(ragas, listed)),
        (
            "composer",
            listing.composer,
            record.composer,
            lambda listed: same_name("composer", listed, record.composer or ""),
        ),
    )
    warnings = [
        ReadingWarning(
            code=CONTRADICTION,
            message=f"The {listing.by} gives the {field} {listed}, but the document gives {stated}",
        )
        for field, listed, stated, agrees in checks
        if listed and stated and field not in record.inferred and not agrees(listed)
    ]
    return record.but(warnings=(*record.warnings, *warnings))


def _has_title(record: ExtractionRecord, listing: Listing) -> bool:
    """A work goes by the first words of any of its sections, too."""
    openings = [text.text[:80] for variant in record.lyric_variants[:1] for text in variant.sections]
    names = filter(None, [record.title, record.alternate_title, *openings])
    return any(same_title(listing.title or "", name) for name in names)


def _has_raga(ragas: list[str], listed: str) -> bool:
    return (len(ragas) > 1 and _is_garland(listed)) or any(same_name("raga", listed, raga) for raga in ragas)


def _is_garland(name: str) -> bool:
    return same_title(name, "ragamalika")
