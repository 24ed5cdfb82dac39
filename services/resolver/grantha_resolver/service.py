"""The resolver: witnesses in, krithis out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from grantha_carnatic.names.reference import Reference
from grantha_contracts.events.deferrals import GroupingDeferred
from grantha_contracts.events.extraction import ExtractionCompleted, KrithiExtracted
from grantha_contracts.events.judgements import NameDefined, WitnessesJudged
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged
from grantha_contracts.payload import Payload
from grantha_pipeline.deferring import Deferring
from grantha_resolver import curation, krithis, witnesses
from grantha_resolver.region import Region
from grantha_resolver.succession import Statement
from grantha_runtime.service import AnyEvent, Finish, Service, payloads
from grantha_runtime.storage.database import Db


class Resolver(Service):
    name = "resolver"
    exclusive = (Payload,)  # any witness may match any other
    slow = (GroupingDeferred,)

    def __post_init__(self) -> None:
        self._deferring = Deferring(self.name, ("fetcher", "extractor"), GroupingDeferred, self.settings)

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        _prefer_indexes(db)
        witnesses.put(db, payloads(events, KrithiExtracted))
        witnesses.withdraw(db, payloads(events, ExtractionCompleted))
        curation.define(db, payloads(events, NameDefined))
        curation.judge(db, payloads(events, WitnessesJudged))
        krithis.put(db, [*payloads(events, KrithiResolved), *payloads(events, KrithisMerged)])
        for replay in payloads(events, ReplayRequested):
            if replay.service == self.name:
                witnesses.reindex(db, witnesses.of_documents(db, replay.document_ids))

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
        cause_of = {witness: event for event in events for witness in _touched(db, event.data)}
        if definitions := [event for event in events if isinstance(event.data, NameDefined)]:
            cause_of = dict.fromkeys(_renamed(db, curation.reference(db)), definitions[-1]) | cause_of
        if cause_of and self._deferring.is_more_to_come(db, events[-1]):
            yield from self._deferring.defer(events[-1], cause_of)
            return
        for statement in _regrouped(db, cause_of):
            members = statement.witnesses if isinstance(statement, KrithiResolved) else ()
            causes = (cause_of[witness.id] for witness in members if witness.id in cause_of)
            yield next(causes, events[-1]).causes(statement)

    def work(self, db: Db, event: AnyEvent) -> Finish:
        self._deferring.wait(db, event)
        return lambda db: _regrouped(db, event.data.ids)


def _regrouped(db: Db, witness_ids: Iterable[str]) -> Iterator[Statement]:
    _prefer_indexes(db)
    reference, regrouped = curation.reference(db), set[str]()
    for page in witnesses.pages(witness_ids):
        region = Region(db, reference)
        region.spread_from(set(page) - regrouped)
        regrouped |= region.witness_ids
        yield from region.regroup()


def _touched(db: Db, fact: Payload) -> Iterable[str]:
    match fact:
        case KrithiExtracted():
            return [fact.witness.id]
        case ExtractionCompleted():
            return fact.withdrawn_ids
        case WitnessesJudged():
            return fact.witness_ids
        case ReplayRequested():
            return witnesses.of_documents(db, fact.document_ids)
    return ()


def _renamed(db: Db, reference: Reference) -> Iterator[str]:
    """Witnesses whose names now mean something else, or have other candidates, than was last said."""
    said = krithis.name_digests(db)
    digest_of = cache(lambda printed: krithis.name_digest(printed.resolve(reference)))
    for page in witnesses.pages(sorted(said)):
        for profile in witnesses.profiles(db, page):
            if digest_of(profile.printed) != said[profile.id]:
                yield profile.id


def _prefer_indexes(db: Db) -> None:
    """An import outgrows the planner's statistics, and one scan for each witness is an all-pairs scan."""
    db.execute("SET LOCAL enable_seqscan = off")
