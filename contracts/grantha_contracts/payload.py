"""The base of every event's `data`."""

from typing import ClassVar

from grantha_contracts.model import Model


class Payload(Model):
    """A released version only gains optional fields. Any other change is a new version."""

    TYPE: ClassVar[str]

    @property
    def key(self) -> str:
        """The entity that the event is about. Order holds among events of one key in one topic."""
        raise NotImplementedError

    @property
    def discriminator(self) -> str:
        """Tells apart the events of one type that one cause gives rise to."""
        return f"{self.key}@{getattr(self, 'version', '')}"


class AboutDocument(Payload):
    document_id: str

    @property
    def key(self) -> str:
        return self.document_id


class AboutKrithi(Payload):
    krithi_id: str

    @property
    def key(self) -> str:
        return self.krithi_id
