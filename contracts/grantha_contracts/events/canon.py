"""The public canon. For each krithi, the event with the highest `revision` is all there is to know."""

from pydantic import Field

from grantha_contracts.composition import Composition
from grantha_contracts.payload import AboutKrithi
from grantha_contracts.standing import Approval, Assurance


class CanonEvent(AboutKrithi):
    revision: int
    """It counts up from 1 with no gaps, across the krithi's publications, withdrawals and redirects."""

    @property
    def discriminator(self) -> str:
        return f"{self.krithi_id}@{self.revision}"


class CanonPublished(CanonEvent):
    """The krithi's whole record, which replaces any earlier one."""

    TYPE = "grantha.canon.published.v1"

    composition: Composition
    approval: Approval
    assurance: Assurance = Field(
        default_factory=lambda known: known["approval"].assurance if "approval" in known else "rule"
    )
    """How it was examined: by a `rule`, unread in `bulk`, with a `sampled` lot, or `read` by a person."""
    corroborated: bool = False
    """Whether independent sources agree on it."""


class CanonWithdrawn(CanonEvent):
    """The krithi has left the canon. A later revision may bring it back."""

    TYPE = "grantha.canon.withdrawn.v1"

    reason: str


class CanonRedirected(CanonEvent):
    """The krithi was merged, so its id now leads to `into`. That krithi may not be published yet."""

    TYPE = "grantha.canon.redirected.v1"

    into: str
