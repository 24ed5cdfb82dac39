"""From a blob to witnesses. `version` counts a document's extraction runs."""

from grantha_contracts.events.fetching import Blob
from grantha_contracts.payload import AboutDocument
from grantha_contracts.record import Witness


class ExtractionRequested(AboutDocument):
    """A replay, or a change of marks, asks the extractor to read this document's stored bytes again."""

    TYPE = "grantha.extraction.requested.v1"

    is_for_marks: bool = False
    """Its marks or its source's habits have changed. If they leave no song, its witnesses are withdrawn."""

    @property
    def gives_way(self) -> bool:
        """It reads the document as it then stands, so a paused replay need hold up no retraction or mark."""
        return True


class ExtractionUnchanged(AboutDocument):
    """A replay is done with this document, and has nothing new to say of it."""

    TYPE = "grantha.extraction.unchanged.v1"

    is_cancelled: bool = False
    """The replay was cancelled before it came to this document."""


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
    """Witnesses that an earlier run found on those pages, and that no unretracted version has now."""
    model_replies: Blob | None = None
    """Recorded replies of a language model, which a replay uses instead of asking again."""
    changed_ids: tuple[str, ...] = ()
    """Witnesses that are new, or read differently than they did."""
    contradictions: tuple[str, ...] = ()
    """Where the document and a manifest or an index disagree."""
    first_pages: tuple[int, ...] = ()
    """The page on which each of the `witnessIds` starts."""
    is_retracted: bool = False
    """Whether the document is retracted. If so, it was not read, and all its witnesses are withdrawn."""
    kept_ids: tuple[str, ...] = ()
    """Witnesses that this version lacks. They are kept, since another stored version has them."""
    remarks: tuple[str, ...] = ()
    """What the person who imported it should know, such as which songs were kept."""
    readers: str | None = None
    """A hash of the code that read it. Reading the same bytes with the same code gives the same result."""
    lost_marks: tuple[str, ...] = ()
    """The ids of the marks whose lines this version lacks."""


class ExtractionFailed(AboutDocument):
    """The document could not be read. It keeps any witnesses that an earlier run found."""

    TYPE = "grantha.extraction.failed.v1"

    version: int
    url: str
    blob: Blob
    reason: str
    model_replies: Blob | None = None


class ExtractionCancelled(AboutDocument):
    """The document was fetched, but its batch was cancelled before it was read. Replays skip it too."""

    TYPE = "grantha.extraction.cancelled.v1"

    fetch_version: int
