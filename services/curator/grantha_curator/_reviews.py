"""The krithis that one batch touches, and the events that each change to them makes."""

from collections.abc import Iterator
from dataclasses import dataclass

from grantha_carnatic._edits import as_accepted
from grantha_contracts.events.canon import CanonEvent
from grantha_contracts.events.review import (
    DecisionRefused,
    DecisionSubmitted,
    ReviewAccepted,
    ReviewRejected,
    ReviewRequested,
    StandingChanged,
    StandingEvent,
)
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.payload import Payload
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Standing
from grantha_curator._canon import next_revision
from grantha_curator._decisions import CannotDecide, DecisionContext, decide, inherit
from grantha_curator._judging import LatestProposal, is_held, judge

_EVENT_OF: dict[str, type[StandingEvent]] = {"accept": ReviewAccepted, "reject": ReviewRejected}


@dataclass
class Reviews:
    """Its methods keep it up to date with what they yield."""

    rules: Rules
    proposals: dict[str, LatestProposal]
    standings: dict[str, StandingEvent]
    canon: dict[str, CanonEvent]
    enrichments: dict[str, KrithiEnriched]

    def reconsider(self, krithi_id: str) -> Iterator[Payload]:
        last = self.standings.get(krithi_id)
        standing = judge(last.standing if last else None, self.proposals[krithi_id], self.rules)
        if not last or standing is not last.standing:
            is_approved = standing.approval and not is_held(standing)
            kind = ReviewRequested if standing.review else ReviewAccepted if is_approved else StandingChanged
            yield self._stand(kind, krithi_id, standing)
        yield from self._publish(krithi_id)

    def decide(self, decision: DecisionSubmitted) -> Iterator[Payload]:
        krithi_id = decision.krithi_id
        try:
            context = self._context(decision)
            standing = decide(context)
            if (
                (heir := standing.merged_into)
                and standing.edits
                and not (heir in self.standings and heir in self.proposals)
            ):
                raise CannotDecide(f"its edits pass to {heir}, which has not reached review yet; try again")
        except CannotDecide as refusal:
            yield DecisionRefused(krithi_id=krithi_id, reasons=refusal.reasons, stale=refusal.stale)
            if (
                krithi_id in self.proposals
            ):  # after a rebuild, its first answer may be in the log only in part
                yield from self.reconsider(krithi_id)
            return
        yield self._stand(_EVENT_OF.get(decision.action, StandingChanged), krithi_id, standing)
        yield from self.reconsider(krithi_id)
        if heir and standing.edits:
            inherited = inherit(
                self.standings[heir].standing, self.proposals[heir], standing.edits, context.approval
            )
            yield self._stand(StandingChanged, heir, inherited)
            yield from self.reconsider(heir)

    def _context(self, decision: DecisionSubmitted) -> DecisionContext:
        krithi_id = decision.krithi_id
        if not (last := self.standings.get(krithi_id)) or krithi_id not in self.proposals:
            raise CannotDecide("no such krithi has reached review")
        if decision.seen_version != last.version:
            raise CannotDecide("it has changed since you saw it", stale=True)
        enrichment = self.enrichments.get(krithi_id)
        return DecisionContext(
            decision, last.standing, self.proposals[krithi_id], enrichment, self.rules.version
        )

    def _stand(self, kind: type[StandingEvent], krithi_id: str, standing: Standing) -> StandingEvent:
        last = self.standings.get(krithi_id)
        proposal = self.proposals[krithi_id].proposal
        basis = standing.accepted or (proposal.composition if proposal else None)
        has_additions = standing.edits or standing.enrichment
        standing = standing.but(edited=as_accepted(basis, standing) if basis and has_additions else None)
        event = kind(krithi_id=krithi_id, version=last.version + 1 if last else 1, standing=standing)
        self.standings[krithi_id] = event
        return event

    def _publish(self, krithi_id: str) -> Iterator[CanonEvent]:
        if event := next_revision(krithi_id, self.standings[krithi_id].standing, self.canon.get(krithi_id)):
            self.canon[krithi_id] = event
            yield event
