"""From a request to a blob."""

import re
from typing import Literal

from pydantic import Field

from grantha_contracts.model import Model
from grantha_contracts.payload import AboutDocument

Format = Literal["html", "pdf", "docx", "text", "image"]
TYPED_IN = "file:///transcriptions/"
"""How the URL of a transcription starts."""
ERASED = "it was erased from this store, so it is neither stored nor read again"


def authority_of(url: str) -> str:
    """The host and port of a canonical URL, without `www.`: what a rate limit applies to."""
    return re.split("[/?#]", url.partition("://")[2])[0].lower().removeprefix("www.")


class Blob(Model):
    checksum: str = Field(pattern=r"^[0-9a-f]{64}$")
    """SHA-256 of the bytes, and their name in the blob store."""
    size: int


class Listing(Model):
    """What a manifest's row or an index's entry says of a composition."""

    by: Literal["manifest", "index"]
    title: str | None = None
    raga: str | None = None
    tala: str | None = None
    composer: str | None = None
    pages: str | None = None
    """Where in the document the composition is; null for all of it."""


class RowOfPages(Model):
    place: str
    pages: str | None = None
    title: str | None = None
    raga: str | None = None


class ImportRequested(AboutDocument):
    """A request to import one document, which is a URL or a local file."""

    TYPE = "grantha.import.requested.v1"

    url: str
    source_name: str | None = None
    pages: str | None = None
    """Such as `1-10,15`; null for the whole document."""
    upload: Blob | None = None
    """A local file is stored first, since a service can't read the caller's disk."""
    listings: tuple[Listing, ...] = ()
    format: Format | None = None
    """The format that a manifest expects. It only serves to tell an error page from the document."""
    place: str | None = None
    """Where it was asked for, such as `list.csv, row 12`."""
    columns: dict[str, str] = Field(default_factory=dict)
    """For a data set: the field that each oddly named column holds."""
    rows: tuple[RowOfPages, ...] = ()
    """If several rows of a manifest name this document: each row, so that the report can list it."""

    @property
    def decided_subject(self) -> str | None:
        return self.url if self.url.startswith(TYPED_IN) else None

    @property
    def lane(self) -> str | None:
        return None if self.upload else authority_of(self.url)


class SourceFetched(AboutDocument):
    TYPE = "grantha.source.fetched.v1"

    version: int
    """Counts the document's fetches, failed ones too."""
    url: str
    source_name: str | None = None
    """The source that the request named. The extractor also weighs the URL and the document itself."""
    pages: str | None = None
    blob: Blob
    content_type: str | None = None
    """The server's Content-Type header, which may name the character set."""
    listings: tuple[Listing, ...] = ()
    redirected_to: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    changed: bool | None = None
    """Whether the bytes differ from the last that were fetched; null for the first."""
    columns: dict[str, str] = Field(default_factory=dict)


class FetchFailed(AboutDocument):
    TYPE = "grantha.fetch.failed.v1"

    version: int
    url: str
    reason: str
    status: int | None = None
    """The HTTP status, if the server answered."""
    vanished: bool = False
    """The document was fetched once, and is gone now. Its witnesses and blobs stay."""


class FetchCancelled(AboutDocument):
    """The request gave no document. Unless a field gives another reason, its batch was cancelled."""

    TYPE = "grantha.fetch.cancelled.v1"

    duplicate_of: str | None = None
    """The URL of the document that has these bytes and pages already."""
    erased_checksum: str | None = None
    """The SHA-256 of a file that was erased. A file with this checksum is never stored again."""
