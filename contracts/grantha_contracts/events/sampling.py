"""Accepting a lot on the strength of a random sample that a person has read."""

from typing import Literal

from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload


class SampleVerdict(Model):
    krithi_id: str
    is_right: bool
    signature: Signature
    """For a wrong record, the signature's `reason` describes the fault."""


class AboutSample(Payload):
    sample_id: str
    signature: Signature

    @property
    def key(self) -> str:
        return self.sample_id


class Draw(Model):
    queue: Literal["review", "generated"]
    lot: str
    members: dict[str, int]
    """Each krithi of the lot, with the version of its proposal or enrichment."""
    seed: int
    drawn: tuple[str, ...]
    allowed: int
    """How many of those may be wrong."""
    share: float
    confidence: float
    """If at most `allowed` are wrong, then with this confidence less than `share` of the lot is wrong."""


class SampleDrawn(AboutSample):
    TYPE = "grantha.sample.drawn.v1"

    draw: Draw


class SampleRead(AboutSample):
    """A curator has compared one sampled record with its source. The latest verdict on it counts."""

    TYPE = "grantha.sample.read.v1"

    krithi_id: str
    is_right: bool

    @property
    def decided_subject(self) -> str | None:
        return f"sample/{self.key}/{self.krithi_id}"


class FaultNoted(Payload):
    """Sent with a verdict that a krithi's text is wrong, or right after all. The latest counts."""

    TYPE = "grantha.fault.noted.v1"

    krithi_id: str
    is_wrong: bool
    signature: Signature

    @property
    def key(self) -> str:
        return self.krithi_id


class LotAccepted(AboutSample):
    """A curator accepts the lot, except krithis that were found wrong or have changed since the draw."""

    TYPE = "grantha.lot.accepted.v1"

    draw: Draw
    verdicts: tuple[SampleVerdict, ...]
    bound: str
    """A sentence that says how much of the lot may be wrong, and with what confidence."""

    @property
    def decided_subject(self) -> str | None:
        return f"sample/{self.key}"


class LotUndone(AboutSample):
    """Takes back a lot's acceptance, except for krithis that a person has since accepted singly."""

    TYPE = "grantha.lot.undone.v1"

    krithi_ids: tuple[str, ...]

    @property
    def decided_subject(self) -> str | None:
        return f"sample/{self.key}"
