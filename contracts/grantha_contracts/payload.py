"""The base of every event's `data`."""

from typing import Any, ClassVar

from grantha_contracts.model import Model


class Payload(Model):
    """A released version only gains optional fields. Any other change is a new version.

    A class whose `TYPE` ends in `.v3` has the static methods `from_v1` and `from_v2`. Each takes that
    version's `data`, as JSON has it, and gives the next version's.
    """

    TYPE: ClassVar[str]

    @classmethod
    def former_types(cls) -> list[str]:
        """The types of this event's earlier versions, oldest first."""
        name, _, version = cls.TYPE.rpartition(".v")
        return [f"{name}.v{each}" for each in range(1, int(version))]

    @classmethod
    def upcast(cls, former_type: str, data: dict[str, Any]) -> dict[str, Any]:
        """Bring an earlier version's data up to this one, a version at a time."""
        former = cls.former_types()
        for each in former[former.index(former_type) :]:
            data = getattr(cls, f"from_{each.rpartition('.')[2]}")(data)
        return data

    @property
    def entity_ids(self) -> dict[str, str]:
        """What it is about, for a log line."""
        return {name: getattr(self, name) for name in ("document_id", "krithi_id") if hasattr(self, name)}

    @property
    def key(self) -> str:
        """The entity that the event is about. Order holds among events of one key in one topic."""
        raise NotImplementedError

    @property
    def discriminator(self) -> str:
        """Part of the event's id. It tells apart several events of one type that have the same cause."""
        return f"{self.key}@{getattr(self, 'version', '')}"

    @property
    def decided_subject(self) -> str | None:
        """What a person decides with it, such as `name/raga/todi`, if two people's decisions could cross."""
        return None

    @property
    def gives_way(self) -> bool:
        """Whether later jobs of its key go first while its job is parked. Otherwise they wait for it."""
        return False

    @property
    def is_urgent(self) -> bool:
        """Whether its job goes before every parked job of its key."""
        return False

    def halves(self) -> tuple["Payload", ...]:
        """Smaller jobs to try in place of this one if it fails, so that one fault sets aside little else."""
        return ()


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
