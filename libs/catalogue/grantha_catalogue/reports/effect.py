"""What a decision does to the canon, from the events that follow it or that are foreseen to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from pydantic import Field, computed_field

from grantha_catalogue.queries import reviews
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding import consequences
from grantha_catalogue.queries.deciding.consequences import NewRevision, NewStatus
from grantha_contracts.events.canon import CanonEvent, CanonPublished
from grantha_contracts.events.review import DecisionRefused, StandingEvent
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload

_Change = Literal["withdrawn", "merged", "published", "changed", "poorer"]

_NAMED, _REASONS = 20, 4
_WHY_LEFT = {
    "in_review": "it waits for review",
    "accepted": "a curator keeps it out of the canon",
    "published": "its public record is the same",
    "rejected": "it is rejected",
    "withdrawn": "no witness attests it",
    "merged": "it is merged into another",
}


class Leaving(Model):
    id: str
    title: str | None


class Effect(Model):
    """How many krithis a decision touches in the canon."""

    published: int = 0
    changed: int = 0
    poorer: int = 0
    """Those of the changed whose public record loses its lyric in some script."""
    withdrawn: int = 0
    merged: int = 0
    """Published krithis whose ids now lead to another that is published."""
    dropped_edits: int = 0
    """Edits that go with a krithi which only the undone decision had made, as when a split is undone."""
    left: dict[str, int] = Field(default_factory=dict)
    """The krithis that it concerns and leaves as they are in the canon, counted by the reason."""
    leaving: tuple[Leaving, ...] = ()
    """The first twenty of those that are withdrawn."""
    is_foreseen: bool = False
    """Whether this is what the decision would do, and nothing has been done yet."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        counts = f"{self.published} published, {self.changed} changed, {self.withdrawn} withdrawn"
        counts += f", {self.merged} merged into another" if self.merged else ""
        counts += f". Of the changed, {self.poorer} without a script that it had" if self.poorer else ""
        reasons = [f"{why} ({count})" for why, count in Counter(self.left).most_common(_REASONS)]
        reasons += ["and others"] * (len(self.left) > _REASONS)
        left = f" {sum(self.left.values())} left: {'; '.join(reasons)}." if self.left else ""
        dropped = f" Edits dropped with a krithi that was split off: {self.dropped_edits}."
        start = "The canon would get" if self.is_foreseen else "In the canon"
        return f"{start}: {counts}.{dropped if self.dropped_edits else ''}{left}"

    @property
    def is_serious(self) -> bool:
        """Whether a person should see the figures first."""
        return bool(self.withdrawn or self.poorer or self.dropped_edits) or self.published + self.changed > 1


def effect_of(
    catalogue: Catalogue,
    correlation_id: str,
    left: Mapping[str, int] = {},
    refused: Sequence[DecisionRefused] = (),
) -> Effect:
    """What a request has done. `left` and `refused` are what was left out before it was sent."""
    revisions = consequences.revisions(catalogue, correlation_id)
    statuses = consequences.statuses(catalogue, correlation_id)
    return _effect(
        catalogue, revisions, statuses, [*refused, *reviews.refusals(catalogue, correlation_id)], left
    )


class Forecast:
    """What counts of the events that are foreseen. Those of a large lot would fill the memory."""

    def __init__(self, events: Iterable[Payload]) -> None:
        self.revisions: list[NewRevision] = []
        self.statuses: list[NewStatus] = []
        self.refusals: list[DecisionRefused] = []
        for it in events:
            if isinstance(it, CanonEvent):
                kind, into = it.TYPE.split(".")[2], getattr(it, "into", None)
                self.revisions.append(NewRevision(it.krithi_id, it.revision, kind, into, _scripts(it)))
            elif isinstance(it, StandingEvent):
                state, is_open = it.standing.state, bool(it.standing.review)
                self.statuses.append(NewStatus(it.krithi_id, it.version, state, is_open, _dropped_edits(it)))
            elif isinstance(it, DecisionRefused):
                self.refusals.append(it)

    def effect(self, catalogue: Catalogue, left: Mapping[str, int] = {}) -> Effect:
        return _effect(catalogue, self.revisions, self.statuses, self.refusals, left).but(is_foreseen=True)


def _effect(
    catalogue: Catalogue,
    revisions: Sequence[NewRevision],
    statuses: Sequence[NewStatus],
    refusals: Sequence[DecisionRefused],
    left_out: Mapping[str, int],
) -> Effect:
    changes = _changes(catalogue, sorted(revisions))
    last = {each.id: each for each in sorted(statuses) if each.id not in changes}
    for refusal in refusals:
        last.pop(refusal.krithi_id, None)
    left = (
        Counter(left_out)
        + Counter(each.reasons[0] for each in refusals)
        + Counter(map(_why_left, last.values()))
    )
    gone = [key for key, change in changes.items() if change == "withdrawn"][:_NAMED]
    leaving = [Leaving(id=key, title=it) for key, it in consequences.public_titles(catalogue, gone).items()]
    counts = Counter(changes.values())
    return Effect(
        published=counts["published"],
        changed=counts["changed"] + counts["poorer"],
        poorer=counts["poorer"],
        withdrawn=counts["withdrawn"],
        merged=counts["merged"],
        dropped_edits=sum(each.dropped_edits for each in statuses),
        left=dict(sorted(left.items())),
        leaving=tuple(leaving),
    )


def _changes(catalogue: Catalogue, revisions: Sequence[NewRevision]) -> dict[str, _Change]:
    if not revisions:
        return {}
    last = {each.id: each for each in revisions}
    first = {each.into_id: 2**62 for each in revisions if each.into_id}
    first |= {each.id: each.revision for each in reversed(revisions)}
    before = consequences.published_before(catalogue, first)
    after = (before.keys() - last.keys()) | {key for key, each in last.items() if each.kind == "published"}
    changes: dict[str, _Change] = {}
    for key, each in last.items():
        if key in after:
            is_poorer = not {*each.scripts}.issuperset(before.get(key, ()))
            changes[key] = "poorer" if is_poorer else "changed" if key in before else "published"
        elif key in before:
            changes[key] = "merged" if each.into_id in after else "withdrawn"
    return changes


def _scripts(event: CanonEvent) -> list[str]:
    return [it.script for it in event.composition.lyric_variants] if isinstance(event, CanonPublished) else []


def _dropped_edits(event: StandingEvent) -> int:
    """An entry of no request only restates a merge that an earlier release made."""
    is_unmade = any(each.request_id and not each.hands_over for each in event.entered or ())
    return sum(not each.inherited_from for each in event.standing.edits) if is_unmade else 0


def _why_left(status: NewStatus) -> str:
    is_a_change = status.has_review and status.state != "in_review"
    return "a change to it waits for review" if is_a_change else _WHY_LEFT[status.state]
