"""Work that a service puts off until the rest of its request has come, so as to do it once."""

from typing import Self

from grantha_contracts.payload import Payload


class Deferred(Payload):
    request_id: str
    """The correlation id of the import, replay or decision."""
    ids: tuple[str, ...]

    @property
    def key(self) -> str:
        return self.request_id

    @property
    def discriminator(self) -> str:
        return f"{self.ids[0]}+{len(self.ids)}"

    @property
    def lane(self) -> str:
        return "deferred"

    def halves(self) -> tuple[Self, ...]:
        middle = len(self.ids) // 2
        return (self.but(ids=self.ids[:middle]), self.but(ids=self.ids[middle:])) if middle else ()


class GroupingDeferred(Deferred):
    """These witnesses are grouped into krithis when the request's other documents are read."""

    TYPE = "grantha.grouping.deferred.v1"


class JudgingDeferred(Deferred):
    """These krithis are judged when the request's other votes are in."""

    TYPE = "grantha.judging.deferred.v1"
