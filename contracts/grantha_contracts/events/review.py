"""Curators' decisions, and what comes of them."""

from typing import Literal

from pydantic import Field

from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.journal import Entry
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
    undoes: int | None = None
    """For `undo`: the `sequence` of the decision, whatever has happened since. Null undoes the latest."""
    signature: Signature


class DecisionRefused(AboutKrithi):
    """Answers the `DecisionSubmitted` that is its cause, or says why a `LotAccepted` leaves a krithi out."""

    TYPE = "grantha.decision.refused.v1"

    reasons: tuple[str, ...]
    stale: bool = False


class Undoable(Model):
    """In an event without `entered`: a person's decision, with what it replaced."""

    action: Action
    signature: Signature
    before: Standing
    """The review status before the decision. `edited` is left out, since it can be worked out again."""
    kept_its_record: bool = False
    """Whether `before.accepted` is left out too, since the decision didn't change it."""


class LastDecision(Model):
    """The latest decision on a krithi that is in force."""

    action: Action
    signature: Signature


class StandingEvent(AboutKrithi):
    """Each of these events carries a krithi's whole review status. One `version` counts them all."""

    version: int
    standing: Standing
    entered: tuple[Entry, ...] | None = None
    """What is added to the krithi's journal. Null if it has no journal yet, as before release 0.3.0."""
    records: dict[str, Composition | None] = Field(default_factory=dict)
    """The records that those entries are the first to name. Null stands for `standing.accepted`."""
    last_decision: LastDecision | None = None
    decision: Undoable | None = None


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
