"""Taking a document back, moving it to its right source, and erasing it."""

from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model
from grantha_contracts.payload import AboutDocument, Payload


class RetractedPart(Model):
    """Some versions of a document, or some of its pages."""

    batch_id: str | None = None
    """The batch that brought this part, if it was retracted by naming that batch."""
    checksums: tuple[str, ...] = ()
    """The versions with these checksums give no witnesses, even if they are fetched again."""
    pages: str | None = None
    fetch_versions: tuple[int, ...] = ()
    """These fetches count as not having asked for the `pages`. A later import may ask for them again."""
    signature: Signature


class DocumentRetracted(AboutDocument):
    """The document gives no witnesses, even if it is fetched again. Its latest such event applies."""

    TYPE = "grantha.document.retracted.v1"

    is_withdrawn: bool = False
    """True if the document as a whole is not retracted, or no longer is. Its `parts` stay retracted."""
    parts: tuple[RetractedPart, ...] = ()
    """Every part of the document that is now retracted on its own."""
    with_source: str | None = None
    """The source's name, if the whole source is retracted. Its indexes are then harvested no more."""
    signature: Signature

    @property
    def decided_subject(self) -> str | None:
        return f"retraction/{self.key}"

    @property
    def is_urgent(self) -> bool:
        """Taking a whole document back reads nothing, so it need not wait for a paused import."""
        return not self.is_withdrawn


class DocumentMoved(AboutDocument):
    """The document belongs to this source, whatever its imports said. Its latest move applies."""

    TYPE = "grantha.document.moved.v1"

    source_name: str
    signature: Signature

    @property
    def decided_subject(self) -> str | None:
        return f"move/{self.key}"


class EventErased(Payload):
    """In a restored log, this replaces an event that held erased text, and keeps that event's id."""

    TYPE = "grantha.event.erased.v1"

    event_type: str
    subject: str

    @property
    def key(self) -> str:
        return self.subject
