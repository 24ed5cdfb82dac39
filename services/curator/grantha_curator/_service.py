"""The curator service."""

from collections.abc import Collection, Iterator, Sequence

from grantha_carnatic._sources import packaged_rules
from grantha_contracts.events.canon import CanonPublished, CanonRedirected, CanonWithdrawn
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.events.review import DecisionRefused, DecisionSubmitted, StandingEvent
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_curator._canon import LastRevision
from grantha_curator._judging import LatestProposal
from grantha_curator._reviews import Reviews
from grantha_pipeline._rules import current_rules, record_rules
from grantha_runtime._database import Db
from grantha_runtime._latest import Latest
from grantha_runtime._service import AnyEvent, Service, in_parts, payloads

_PROPOSALS = Latest("proposals", LatestProposal)
_ENRICHMENTS = Latest("enrichments", KrithiEnriched)
_STANDINGS = Latest("standings", StandingEvent)
_CANON = Latest("canon", LastRevision)


class Curator(Service):
    name = "curator"
    exclusive = (RulesChanged, DecisionSubmitted)  # accepting a merge changes the other krithi too

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        proposals = [
            (each.krithi_id, LatestProposal(version=each.version, proposal=each.proposal))
            for each in payloads(events, StructureVoted)
        ] + [
            (each.krithi_id, LatestProposal(version=each.version, merged_into=each.merged_into))
            for each in payloads(events, ProposalWithdrawn)
        ]
        _PROPOSALS.put(db, [(krithi_id, latest.version, latest) for krithi_id, latest in proposals])
        _ENRICHMENTS.put(
            db, [(each.krithi_id, each.version, each) for each in payloads(events, KrithiEnriched)]
        )
        _STANDINGS.put(db, [(each.krithi_id, each.version, each) for each in payloads(events, StandingEvent)])
        said = [
            e.data for e in events if isinstance(e.data, CanonPublished | CanonRedirected | CanonWithdrawn)
        ]
        _CANON.put(db, [(each.krithi_id, each.revision, LastRevision(event=each)) for each in said])
        record_rules(db, events)

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
        causes = {e.subject: e for e in events if isinstance(e.data, StructureVoted | ProposalWithdrawn)}
        decisions = [event for event in events if isinstance(event.data, DecisionSubmitted)]
        for change in (event for event in events if isinstance(event.data, RulesChanged)):
            causes = dict.fromkeys(_PROPOSALS.keys(db), change) | causes
        decided = {event.subject for event in decisions}
        reviews = _load(db, (), decided)
        for part in in_parts(causes, self.settings.batch_size):
            others = _load(db, [krithi_id for krithi_id in part if krithi_id not in reviews.proposals], ())
            for krithi_id in part:
                holder = reviews if krithi_id in reviews.proposals else others
                yield from map(causes[krithi_id].causes, holder.reconsider(krithi_id))
        for event in decisions:
            yield from map(event.causes, reviews.decide(event.data))


def refusal_of(db: Db, decision: DecisionSubmitted) -> DecisionRefused | None:
    """What the service would answer at this moment. It writes nothing."""
    answer = next(_load(db, (), [decision.krithi_id]).decide(decision))
    return answer if isinstance(answer, DecisionRefused) else None


def _load(db: Db, voted: Collection[str], decided: Collection[str]) -> Reviews:
    proposals = _PROPOSALS.get(db, {*voted, *decided})
    heirs = {proposals[krithi_id].merged_into for krithi_id in decided if krithi_id in proposals}
    proposals |= _PROPOSALS.get(db, filter(None, heirs))
    return Reviews(
        rules=current_rules(db) or packaged_rules(),
        proposals=proposals,
        standings=_STANDINGS.get(db, proposals),
        canon={krithi_id: said.event for krithi_id, said in _CANON.get(db, proposals).items()},
        enrichments=_ENRICHMENTS.get(db, decided),
    )
