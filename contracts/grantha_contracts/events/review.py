"""Curators' decisions, and what comes of them."""

from typing import Literal

from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model
from grantha_contracts.payload import AboutKrithi
from grantha_contracts.standing import Change, Standing

Action = Literal[
    "accept", "reject", "publish", "withdraw", "edit", "accept-enrichment", "reject-enrichment", "undo"
]


class DecisionSubmitted(AboutKrithi):
    TYPE = "grantha.decision.submitted.v1"

    action: Action
    seen_version: int
    """The `version` of the review status that the curator saw. An outdated one is refused."""
    seen_enrichment: int | None = None
    """The version of the enrichment that the curator saw, for a decision on it."""
    publish: bool = True
    """Whether accepting also publishes."""
    is_bulk: bool = False
    """Whether it is one of many that were decided together, so that no one need have read the record."""
    changes: tuple[Change, ...] = ()
    signature: Signature


class DecisionRefused(AboutKrithi):
    """Answers the `DecisionSubmitted` that is its cause."""

    TYPE = "grantha.decision.refused.v1"

    reasons: tuple[str, ...]
    stale: bool = False


class Undoable(Model):
    """A person's decision, with what it replaced."""

    action: Action
    signature: Signature
    before: Standing
    """The review status before the decision. `edited` is left out, since it can be worked out again."""
    kept_its_record: bool = False
    """Whether `before.accepted` is left out too, since the decision didn't change it."""


class StandingEvent(AboutKrithi):
    """Each of these events carries a krithi's whole review status. One `version` counts them all."""

    version: int
    standing: Standing
    decision: Undoable | None = None
    """The decision that led to this status. It can be undone until something else changes the krithi."""


class ReviewRequested(StandingEvent):
    """The krithi waits for a curator. `standing.review` says why."""

    TYPE = "grantha.review.requested.v1"


class ReviewAccepted(StandingEvent):
    """Accepted by a person or by a rule."""

    TYPE = "grantha.review.accepted.v1"


class ReviewRejected(StandingEvent):
    """A person turned down the krithi, or a change to what was accepted."""

    TYPE = "grantha.review.rejected.v1"


class StandingChanged(StandingEvent):
    """Any other change of review status: an edit, publishing, withdrawing, a merge or a closed review."""

    TYPE = "grantha.standing.changed.v1"
