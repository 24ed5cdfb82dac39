"""The curator service."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from grantha_contracts.events.deferrals import JudgingDeferred
from grantha_contracts.events.facts import FactStated
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.review import DecisionRefused, DecisionSubmitted
from grantha_contracts.events.sampling import FaultNoted, LotAccepted, LotUndone
from grantha_contracts.events.spelling import WordRuled
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.events.voting import ProposalWithdrawn, StructureVoted
from grantha_contracts.payload import Payload
from grantha_curator import editions, tables
from grantha_curator.family import Occasion
from grantha_pipeline.deferring import Deferring
from grantha_runtime.service import FLUSH, AnyEvent, Finish, Service, in_parts
from grantha_runtime.storage.database import Db

Direct = DecisionSubmitted | LotAccepted | LotUndone
"""The decisions that go straight to this service."""


class Curator(Service):
    name = "curator"
    exclusive = (Payload,)  # a merge, or its undoing, changes other krithis too
    slow = (JudgingDeferred,)

    def __post_init__(self) -> None:
        self._for_votes = Deferring(self.name, ("voter",), JudgingDeferred, self.settings)
        # This service hears of an undoing directly, before the others have acted on it.
        self._for_all = Deferring(
            self.name, ("extractor", "resolver", "voter"), JudgingDeferred, self.settings
        )

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        tables.record(db, events)

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent | None]:
        request, size = tables.occasion(db, events[-1].correlationid), self.settings.batch_size
        causes = {krithi_id: event for event in events for krithi_id in _to_judge(db, event.data)}
        voted = [each.subject for each in events if isinstance(each.data, StructureVoted | ProposalWithdrawn)]
        causes |= {k: causes[it] for k, it in editions.namesakes_of(db, voted).items() if k not in causes}
        if causes and (deferring := self._deferring(request)).is_more_to_come(db, events[-1]):
            yield from deferring.defer(events[-1], causes)
            causes = {}
        for part in in_parts(causes, size):
            reviews = tables.load(db, request, part)
            yield from (causes[k].causes(each) for k in part for each in reviews.reconsider(k))
            yield FLUSH
        steps = [(e, k) for e in events if isinstance(e.data, Direct) for k in _subjects(e.data)]
        for some in in_parts(steps, size):
            reviews = tables.load(db, request, {key for _, key in some}, is_for_decisions=True)
            yield from (event.causes(each) for event, key in some for each in reviews.follow(event.data, key))
            yield FLUSH

    def work(self, db: Db, event: AnyEvent) -> Finish:
        def finish(db: Db) -> Iterator[Payload]:
            """Other requests may have been handled during the wait, so the occasion is read anew."""
            reviews = tables.load(db, tables.occasion(db, event.correlationid), event.data.ids)
            return chain.from_iterable(map(reviews.reconsider, event.data.ids))

        self._deferring(tables.occasion(db, event.correlationid)).wait(db, event)
        return finish

    def _deferring(self, request: Occasion) -> Deferring:
        return self._for_all if request.undone else self._for_votes


def foreseen(db: Db, decisions: Sequence[Direct]) -> Iterator[Payload]:
    """The events with which the service would answer these decisions now. It writes nothing."""
    request = tables.occasion(db, "foreseen")
    for some in in_parts(((each, key) for each in decisions for key in _subjects(each)), 500):
        reviews = tables.load(db, request, {key for _, key in some}, is_for_decisions=True)
        # Accepting a merge changes its heir, so a decision on the heir beside it would be out of date.
        merged = {key for key, latest in reviews.proposals.items() if latest.merged_into}
        some.sort(key=lambda step: step[1] not in merged)
        for decision, key in some:
            for answer in reviews.follow(decision, key):
                yield answer
                if isinstance(answer, DecisionRefused) and isinstance(decision, DecisionSubmitted):
                    break  # it won't be sent, so nothing else follows from it


def _to_judge(db: Db, fact: Payload) -> Iterable[str]:
    match fact:
        case StructureVoted() | ProposalWithdrawn() | FaultNoted():
            return [fact.krithi_id]
        case FactStated(kind="raga"):
            return tables.with_an_edit_of(db, fact.entity_id)
        case WordRuled():
            return editions.with_word(db, fact)
        case DecisionUndone():
            return tables.with_findings_of(db, fact.request_ids)
        case RulesChanged():
            return tables.under_new_rules(db, fact)
        case ReplayRequested(document_ids=None):
            return tables.PROPOSALS.keys(db)
        case ReplayRequested(document_ids=tuple(documents)):
            return [
                krithi_id
                for krithi_id, latest in tables.PROPOSALS.mentioning(db, documents)
                if latest.composition
                and any(it.document_id in documents for it in latest.composition.witnesses)
            ]
    return ()


def _subjects(decision: Direct) -> Sequence[str]:
    if isinstance(decision, DecisionSubmitted):
        return [decision.krithi_id]
    return decision.krithi_ids if isinstance(decision, LotUndone) else sorted(decision.draw.members)
