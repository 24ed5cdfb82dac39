"""From a site's index to requests."""

from grantha_contracts.events.fetching import Blob, Listing, authority_of
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload


class AboutIndex(Payload):
    url: str
    """The address of the index or sitemap."""
    source_name: str

    @property
    def key(self) -> str:
        return self.url


class HarvestRequested(AboutIndex):
    """The fetcher reads the index, and adds an `ImportRequested` to the batch for each document in it."""

    TYPE = "grantha.harvest.requested.v1"

    match: str | None = None
    """Only URLs that fit this shell pattern, such as `*/kritis/*`."""
    limit: int | None = None
    """At most this many documents. With 0 the index is only read, for the gap report."""
    only_new: bool = False
    """Leave out the documents that have been fetched before."""

    @property
    def lane(self) -> str:
        return authority_of(self.url)


class IndexEntry(Model):
    url: str | None = None
    """Null for an entry with no link, whose page was not found."""
    listing: Listing | None = None


class IndexRead(AboutIndex):
    TYPE = "grantha.index.read.v1"

    entries: Blob
    """A JSON array of `{url, listing}`: all that the index names."""
    entry_count: int
    pages: tuple[Blob, ...]
    """The index, and the sitemaps and feeds that it led to."""


class IndexFailed(AboutIndex):
    TYPE = "grantha.index.failed.v1"

    reason: str
