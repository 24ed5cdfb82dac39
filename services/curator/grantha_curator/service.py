"""The curator service."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.events.canon import CanonPublished, CanonRedirected, CanonWithdrawn
from grantha_contracts.events.deferrals import JudgingDeferred
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.review import DecisionRefused, DecisionSubmitted, StandingEvent
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_contracts.payload import Payload
from grantha_curator.canon import LastRevision
from grantha_curator.judging import LatestProposal
from grantha_curator.retracting import cited_by
from grantha_curator.reviews import Reviews, relatives
from grantha_pipeline.acceptances import in_bulk, record_acceptances
from grantha_pipeline.deferring import Deferring
from grantha_pipeline.retractions import record_retractions, retracted_among
from grantha_pipeline.rules import current_rules, record_rules
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import FLUSH, AnyEvent, Finish, Service, in_parts, payloads
from grantha_runtime.storage.database import Db

_PROPOSALS = Latest("proposals", LatestProposal)
_ENRICHMENTS = Latest("enrichments", KrithiEnriched)
_STANDINGS = Latest("standings", StandingEvent)
_CANON = Latest("canon", LastRevision)


class Curator(Service):
    name = "curator"
    exclusive = (Payload,)  # a merge, or its undoing, changes other krithis too
    slow = (JudgingDeferred,)

    def __post_init__(self) -> None:
        self._deferring = Deferring(self.name, ("voter",), JudgingDeferred, self.settings)

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        proposals = [
            (each.krithi_id, LatestProposal(version=each.version, proposal=each.proposal))
            for each in payloads(events, StructureVoted)
        ] + [
            (each.krithi_id, LatestProposal(version=each.version, merged_into=each.merged_into))
            for each in payloads(events, ProposalWithdrawn)
        ]
        _PROPOSALS.put(db, [(krithi_id, latest.version, latest) for krithi_id, latest in proposals])
        _put_merges(db, [each for each in payloads(events, ProposalWithdrawn) if each.merged_into])
        _ENRICHMENTS.put(
            db, [(each.krithi_id, each.version, each) for each in payloads(events, KrithiEnriched)]
        )
        _STANDINGS.put(db, [(each.krithi_id, each.version, each) for each in payloads(events, StandingEvent)])
        canon = [
            e.data for e in events if isinstance(e.data, CanonPublished | CanonRedirected | CanonWithdrawn)
        ]
        _CANON.put(db, [(each.krithi_id, each.revision, LastRevision(event=each)) for each in canon])
        record_rules(db, events)
        record_acceptances(db, events)
        record_retractions(db, events)

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent | None]:
        causes = {krithi_id: event for event in events for krithi_id in _to_judge(db, event.data)}
        if causes and self._deferring.is_more_to_come(db, events[-1]):
            yield from self._deferring.defer(events[-1], causes)
            causes = {}
        for part in in_parts(causes, self.settings.batch_size):
            reviews = _load(db, part)
            yield from (causes[k].causes(each) for k in part for each in reviews.reconsider(k))
            yield FLUSH
        for event in events:
            if isinstance(event.data, LotAccepted | LotUndone):
                for part in in_parts(_members(event.data), self.settings.batch_size):
                    reviews = _load(db, part, is_for_decisions=True)
                    outcomes = chain.from_iterable(reviews.follow_lot(event.data, each) for each in part)
                    yield from map(event.causes, outcomes)
                    yield FLUSH
        if decisions := [event for event in events if isinstance(event.data, DecisionSubmitted)]:
            reviews = _load(db, {event.subject for event in decisions}, is_for_decisions=True)
            yield from (event.causes(each) for event in decisions for each in reviews.decide(event.data))

    def work(self, db: Db, event: AnyEvent) -> Finish:
        self._deferring.wait(db, event)
        return lambda db: chain.from_iterable(map(_load(db, event.data.ids).reconsider, event.data.ids))


def refusal_of(db: Db, decision: DecisionSubmitted) -> DecisionRefused | None:
    """The refusal that the service would give this decision now, if any. It writes nothing."""
    answer = next(_load(db, [decision.krithi_id], is_for_decisions=True).decide(decision))
    return answer if isinstance(answer, DecisionRefused) else None


def _to_judge(db: Db, fact: Payload) -> Iterable[str]:
    match fact:
        case StructureVoted() | ProposalWithdrawn():
            return [fact.krithi_id]
        case RulesChanged() | ReplayRequested(document_ids=None):
            return _PROPOSALS.keys(db)
        case ReplayRequested(document_ids=tuple(documents)):
            return [
                krithi_id
                for krithi_id, latest in _PROPOSALS.mentioning(db, documents)
                if latest.proposal
                and any(each.document_id in documents for each in latest.proposal.composition.witnesses)
            ]
    return ()


def _members(decision: LotAccepted | LotUndone) -> Sequence[str]:
    if isinstance(decision, LotUndone):
        return decision.krithi_ids
    return sorted(
        decision.draw.members.keys() - {each.krithi_id for each in decision.verdicts if not each.is_right}
    )


def _put_merges(db: Db, merges: Sequence[ProposalWithdrawn]) -> None:
    with db.cursor() as cursor:
        cursor.executemany(
            """INSERT INTO merges AS kept VALUES (%s, %s, %s) ON CONFLICT (key) DO UPDATE
               SET version = excluded.version, target = excluded.target
               WHERE excluded.version > kept.version""",
            [(each.krithi_id, each.version, each.merged_into) for each in merges],
        )


def _load(db: Db, krithi_ids: Collection[str], *, is_for_decisions: bool = False) -> Reviews:
    """Loads these krithis, and every krithi that a merge links them to."""
    proposals: dict[str, LatestProposal] = {}
    standings: dict[str, StandingEvent] = {}
    wanted = set(krithi_ids)
    while found := _PROPOSALS.get(db, wanted - proposals.keys()):
        proposals |= found
        standings |= _STANDINGS.get(db, found)
        wanted = {
            key for (key,) in db.execute("SELECT key FROM merges WHERE target = ANY(%s)", [list(found)])
        }
        wanted.update(*(relatives(latest, standings.get(key)) for key, latest in found.items()))
    return Reviews(
        rules=current_rules(db) or packaged_rules(),
        proposals=proposals,
        standings=standings,
        canon={krithi_id: last.event for krithi_id, last in _CANON.get(db, proposals).items()},
        enrichments=_ENRICHMENTS.get(db, krithi_ids) if is_for_decisions else {},
        corrections=in_bulk(db, {key: (key, each.standing.approval) for key, each in standings.items()}),
        retracted=retracted_among(db, {d for each in standings.values() for d in cited_by(each.standing)}),
    )
