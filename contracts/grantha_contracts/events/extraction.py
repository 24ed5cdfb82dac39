"""From a blob to witnesses. `version` counts a document's extraction runs."""

from grantha_contracts.events.fetching import Blob
from grantha_contracts.payload import AboutDocument
from grantha_contracts.record import Witness


class ExtractionRequested(AboutDocument):
    """A replay's work for one document: read its stored blob again."""

    TYPE = "grantha.extraction.requested.v1"


class KrithiExtracted(AboutDocument):
    """A witness is new, or reads differently than it did."""

    TYPE = "grantha.krithi.extracted.v1"

    version: int
    witness: Witness

    @property
    def discriminator(self) -> str:
        return f"{self.witness.id}@{self.version}"


class ExtractionCompleted(AboutDocument):
    TYPE = "grantha.extraction.completed.v1"

    version: int
    url: str
    source_name: str
    blob: Blob
    pages: str | None = None
    """The pages that the run covers; null for all."""
    witness_ids: tuple[str, ...]
    """Every witness on those pages, changed or not."""
    withdrawn_ids: tuple[str, ...] = ()
    """Witnesses that an earlier run found on those pages, and that no version in force has now."""
    model_replies: Blob | None = None
    """Recorded replies of a language model, which a replay uses instead of asking again."""
    changed_ids: tuple[str, ...] = ()
    """Witnesses that are new, or read differently than they did."""
    contradictions: tuple[str, ...] = ()
    """Where the document and a manifest or an index disagree."""
    first_pages: tuple[int, ...] = ()
    """Of each of the `witnessIds`."""
    is_retracted: bool = False
    """It was not read, and all its witnesses are withdrawn."""
    kept_ids: tuple[str, ...] = ()
    """Witnesses that this version lacks. They stand, as another stored version of the document has them."""
    remarks: tuple[str, ...] = ()
    """What the person who imported it should know, such as which songs were kept."""


class ExtractionFailed(AboutDocument):
    """The document's earlier witnesses, if it has any, stand."""

    TYPE = "grantha.extraction.failed.v1"

    version: int
    url: str
    blob: Blob
    reason: str
    model_replies: Blob | None = None


class ExtractionCancelled(AboutDocument):
    """The fetch's batch was cancelled before it was read. No replay reads it either."""

    TYPE = "grantha.extraction.cancelled.v1"

    fetch_version: int
