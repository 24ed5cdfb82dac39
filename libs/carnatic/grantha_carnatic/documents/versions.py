"""Which bytes and pages of a document are in force: what was fetched, less what is retracted."""

from collections.abc import Iterable, Sequence

from grantha_carnatic.documents.pages import NO_PAGES, Pages
from grantha_contracts.composition import WitnessRef
from grantha_contracts.events.fetching import Listing, SourceFetched
from grantha_contracts.events.retraction import DocumentRetracted, RetractedPart


def in_force(fetches: Iterable[SourceFetched], parts: Sequence[RetractedPart]) -> list[SourceFetched]:
    """The fetches that are not wholly retracted, oldest first, each without its retracted pages."""
    left = []
    for fetch in sorted(fetches, key=lambda each: each.version):
        pages = asked = Pages.parse(fetch.pages)
        for part in parts:
            if fetch.blob.checksum in part.checksums:
                pages = NO_PAGES
            elif fetch.version in part.fetch_versions:
                pages -= Pages.parse(part.pages)
        if pages:
            left.append(fetch if pages == asked else fetch.but(pages=pages.text))
    return left


def covers(retraction: DocumentRetracted, witness: WitnessRef) -> bool:
    """Whether the witness was read from what is retracted. Its pages may have been imported again since."""
    page = int((witness.page_range or "1").partition("-")[0])
    return not retraction.is_withdrawn or any(
        witness.checksum in part.checksums or (part.fetch_versions and page in Pages.parse(part.pages))
        for part in retraction.parts
    )


def pages_of(fetches: Iterable[SourceFetched]) -> Pages:
    """Every page that any of them asks for."""
    pages = NO_PAGES
    for fetch in fetches:
        pages |= Pages.parse(fetch.pages)
    return pages


def versions_of(fetches: Sequence[SourceFetched]) -> list[SourceFetched]:
    """The last fetch of each different content, newest first, with every page that was asked of those bytes.

    Each also carries the latest of what manifests and indexes had said of the document by then, so that
    fetching the bare URL again changes no witness.
    """
    latest = {}
    listings: dict[tuple[bool, str], Listing] = {}
    for fetch in sorted(fetches, key=lambda each: each.version):
        listings |= {(each.by != "manifest", each.pages or ""): each for each in fetch.listings}
        latest[fetch.blob] = fetch.but(listings=tuple(listings[key] for key in sorted(listings)))
    return [
        last.but(pages=pages_of(each for each in fetches if each.blob == last.blob).text)
        for last in sorted(latest.values(), key=lambda each: -each.version)
    ]
