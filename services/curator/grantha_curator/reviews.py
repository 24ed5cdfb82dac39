"""The krithis that one batch touches, and the events that each change to them makes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from grantha_carnatic.editing import as_accepted, edited, with_sources
from grantha_carnatic.records.gate import Rights
from grantha_carnatic.text.generating import fingerprint, regenerated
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
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.payload import Payload
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Approval, Standing
from grantha_curator.canon import next_revision
from grantha_curator.decisions import CannotDecide, DecisionContext, decide, undoable
from grantha_curator.judging import LatestProposal, is_held, judge
from grantha_curator.lots import with_its_enrichment, with_its_lot, without_its_lot
from grantha_curator.merging import judge_together
from grantha_curator.retracting import Retracted, on_what_remains

_EVENT_OF: dict[str, type[StandingEvent]] = {"accept": ReviewAccepted, "reject": ReviewRejected}


@dataclass
class Reviews:
    """The state of some krithis, in memory. Each method yields events and applies them to that state."""

    rules: Rules
    proposals: dict[str, LatestProposal]
    standings: dict[str, StandingEvent]
    canon: dict[str, CanonEvent]
    enrichments: dict[str, KrithiEnriched]
    retracted: Retracted = field(default_factory=dict)
    corrections: dict[str, Approval] = field(default_factory=dict)
    """Approvals that were stored as read, where the log shows that they were given in bulk."""

    def reconsider(self, krithi_id: str) -> Iterator[Payload]:
        """Judges a krithi again, together with every krithi that it is or was merged with."""
        return self._judge_family(self._family(krithi_id), {})

    def decide(self, decision: DecisionSubmitted) -> Iterator[Payload]:
        krithi_id = decision.krithi_id
        try:
            context = self._context(decision)
            standing = decide(context)
            if (heir := standing.merged_into) and standing.edits and heir not in self.proposals:
                raise CannotDecide(f"its edits pass to {heir}, which has not reached review yet; try again")
        except CannotDecide as refusal:
            yield DecisionRefused(krithi_id=krithi_id, reasons=refusal.reasons, stale=refusal.stale)
            # After a rebuild, the log may hold only part of the first answer to this decision.
            if krithi_id in self.proposals:
                yield from self.reconsider(krithi_id)
            return
        outcomes = [
            self._change(_EVENT_OF.get(decision.action, StandingChanged), krithi_id, standing),
            *self._judge_family(self._family(krithi_id), {krithi_id: context.approval}),
        ]
        last = self.standings[krithi_id]
        if all(each.key == krithi_id for each in outcomes) and not context.latest.merged_into:
            self.standings[krithi_id] = last.but(decision=undoable(context, last.standing))
        yield from (self.standings[krithi_id] if each is last else each for each in outcomes)

    def follow_lot(self, decision: LotAccepted | LotUndone, krithi_id: str) -> Iterator[Payload]:
        if not (last := self.standings.get(krithi_id)):
            return
        standing, latest = last.standing, self.proposals[krithi_id]
        if isinstance(decision, LotUndone):
            standing = without_its_lot(decision, standing)
            standing = standing if standing is last.standing else judge(standing, latest, self.rules)
        elif decision.draw.queue == "review":
            standing = with_its_lot(decision, krithi_id, standing, latest, self.rules.version)
        else:
            standing = with_its_enrichment(decision, krithi_id, standing, self.enrichments.get(krithi_id))
        if standing is not last.standing:
            is_accepted = standing.accepted and not last.standing.accepted
            yield self._change(
                ReviewAccepted if is_accepted else _kind_of(last.standing, standing), krithi_id, standing
            )
        yield from self.reconsider(krithi_id)

    def _context(self, decision: DecisionSubmitted) -> DecisionContext:
        krithi_id = decision.krithi_id
        if not (last := self.standings.get(krithi_id)) or krithi_id not in self.proposals:
            raise CannotDecide("no such krithi has reached review")
        standing, latest = self._corrected(krithi_id), self.proposals[krithi_id]
        if decision.seen_version != last.version or _awaits_judging(standing, latest):
            raise CannotDecide("it has changed since you saw it", stale=True)
        return DecisionContext(
            decision, standing, latest, self.enrichments.get(krithi_id), self.rules.version, last.decision
        )

    def _corrected(self, krithi_id: str) -> Standing:
        standing = self.standings[krithi_id].standing
        return standing.but(approval=self.corrections.get(krithi_id, standing.approval))

    def _family(self, krithi_id: str) -> list[str]:
        """The krithis that merges link to this one. Survivors come first, so no redirect precedes them."""
        family, reached = set[str](), {krithi_id}
        while reached:
            family |= reached
            linked = (other for each in reached for other in self.kin.get(each, ()))
            reached = {each for each in linked if each in self.proposals} - family
        return sorted(family, key=lambda each: (not self.proposals[each].proposal, each))

    @cached_property
    def kin(self) -> dict[str, set[str]]:
        kin = defaultdict(set)
        for krithi_id, latest in self.proposals.items():
            for other in relatives(latest, self.standings.get(krithi_id)):
                kin[krithi_id].add(other)
                kin[other].add(krithi_id)
        return kin

    def _judge_family(self, family: list[str], approvals: dict[str, Approval]) -> Iterator[Payload]:
        before = {each: self.standings[each].standing for each in family if each in self.standings}
        proposals = {each: self.proposals[each] for each in family}
        remaining = {
            key: on_what_remains(self._corrected(key), proposals[key], self.retracted) for key in before
        }
        after = judge_together(proposals, remaining, self.rules, approvals)
        for krithi_id in family:
            if (standing := self._shown(krithi_id, after[krithi_id])) != before.get(krithi_id):
                yield self._change(_kind_of(before.get(krithi_id), standing), krithi_id, standing)
            standing, last = self.standings[krithi_id].standing, self.canon.get(krithi_id)
            if event := next_revision(krithi_id, standing, last, self._rights(krithi_id)):
                self.canon[krithi_id] = event
                yield event

    def _rights(self, krithi_id: str) -> Rights:
        """A document that has moved is under its new source's rights, even while that change waits."""
        proposal = self.proposals[krithi_id].proposal
        witnesses = proposal.composition.witnesses if proposal else ()
        return Rights(self.rules, {each.document_id: each.source_name for each in witnesses})

    def _change(self, kind: type[StandingEvent], krithi_id: str, standing: Standing) -> StandingEvent:
        last = self.standings.get(krithi_id)
        version = last.version + 1 if last else 1
        event = kind(krithi_id=krithi_id, version=version, standing=self._shown(krithi_id, standing))
        self.standings[krithi_id] = event
        self.corrections.pop(krithi_id, None)
        return event

    def _shown(self, krithi_id: str, standing: Standing) -> Standing:
        """Fills in `edited`: the record with its edits and enrichments. A waiting merge keeps the last."""
        proposal = self.proposals[krithi_id].proposal
        basis = standing.accepted or (proposal.composition if proposal else None)
        if not (basis and (standing.edits or standing.enrichment)):
            return standing if standing.review and standing.edits else standing.but(edited=None)
        standing = standing.but(
            edits=with_sources(standing.edits, basis, proposal.composition if proposal else None)
        )
        if (enrichment := standing.enrichment) and (enrichment.lyric_variants or enrichment.made_from):
            record = edited(basis, standing.edits)
            if (made_from := fingerprint(record)) != enrichment.made_from:
                enrichment = enrichment.but(lyric_variants=regenerated(record), made_from=made_from)
                standing = standing.but(enrichment=enrichment)
        return standing.but(edited=as_accepted(basis, standing))


def relatives(latest: LatestProposal, last: StandingEvent | None) -> list[str]:
    """The krithis that this one's own proposal and review status say it is merged with."""
    absorbed = [each.krithi_id for each in last.standing.absorptions] if last else []
    return [each for each in (latest.merged_into, last and last.standing.merged_into, *absorbed) if each]


def _kind_of(before: Standing | None, after: Standing) -> type[StandingEvent]:
    if after.review:
        return ReviewRequested
    is_news = not before or (before.accepted, before.review) != (after.accepted, None)
    return ReviewAccepted if after.approval and not is_held(after) and is_news else StandingChanged


def _awaits_judging(standing: Standing, latest: LatestProposal) -> bool:
    """Whether a newer proposal has come but is not yet judged. Accepting now would take it unseen."""
    if standing.review:
        return standing.proposal_version != latest.version
    return standing.state == "rejected" and standing.dismissed != latest.fingerprint
