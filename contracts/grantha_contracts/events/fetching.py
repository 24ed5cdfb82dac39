"""From a request to a blob."""

from pydantic import Field

from grantha_contracts.model import Model
from grantha_contracts.payload import AboutDocument


class Blob(Model):
    checksum: str = Field(pattern=r"^[0-9a-f]{64}$")
    """SHA-256 of the bytes, and their name in the blob store."""
    size: int


class ImportRequested(AboutDocument):
    """The one way in, for a URL and a local file alike."""

    TYPE = "grantha.import.requested.v1"

    url: str
    source_name: str | None = None
    pages: str | None = None
    """Such as `1-10,15`; null for the whole document."""
    upload: Blob | None = None
    """A local file is stored first, since a service can't read the caller's disk."""


class SourceFetched(AboutDocument):
    TYPE = "grantha.source.fetched.v1"

    version: int
    """Counts the document's fetches, failed ones too."""
    url: str
    source_name: str | None = None
    """As requested. The extractor settles the source from this, the URL and the document."""
    pages: str | None = None
    blob: Blob
    content_type: str | None = None
    """The server's Content-Type header, which may name the character set."""


class FetchFailed(AboutDocument):
    TYPE = "grantha.fetch.failed.v1"

    version: int
    url: str
    reason: str
    status: int | None = None
    """The HTTP status, if the server answered."""
