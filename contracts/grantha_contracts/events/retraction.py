"""Taking a document back, moving it to its right source, and erasing it."""

from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model
from grantha_contracts.payload import AboutDocument, Payload


class RetractedPart(Model):
    """Some versions of a document, or some of its pages."""

    batch_id: str | None = None
    """The batch that brought it, if it was chosen by that."""
    checksums: tuple[str, ...] = ()
    """These versions attest nothing, however often they are fetched."""
    pages: str | None = None
    fetch_versions: tuple[int, ...] = ()
    """These fetches count as not having asked for the `pages`. A later import may ask for them again."""
    signature: Signature


class DocumentRetracted(AboutDocument):
    """It attests nothing, however often it is fetched. The last in the log wins."""

    TYPE = "grantha.document.retracted.v1"

    is_withdrawn: bool = False
    """Takes the retraction of the whole document back. Its `parts` stay retracted."""
    parts: tuple[RetractedPart, ...] = ()
    """Every part of the document that is now retracted on its own."""
    with_source: str | None = None
    """If its whole source is retracted, whose indexes are then harvested no more."""
    signature: Signature

    @property
    def decided_subject(self) -> str | None:
        return f"retraction/{self.key}"


class DocumentMoved(AboutDocument):
    """It is of this source, whatever its imports said. The last in the log wins."""

    TYPE = "grantha.document.moved.v1"

    source_name: str
    signature: Signature

    @property
    def decided_subject(self) -> str | None:
        return f"move/{self.key}"


class EventErased(Payload):
    """Stands in a restored log, under the same id, for an event that held erased text."""

    TYPE = "grantha.event.erased.v1"

    event_type: str
    subject: str

    @property
    def key(self) -> str:
        return self.subject
