"""The enricher: what can be added to a proposal without a further source."""

from collections.abc import Iterator, Sequence

from grantha_contracts.composition import Composition
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_contracts.model import Model
from grantha_enricher.scripts import Generated, generate_scripts
from grantha_runtime.database import Db
from grantha_runtime.latest import Latest
from grantha_runtime.service import AnyEvent, Service, in_parts, payloads


class _Proposed(Model):
    composition: Composition | None
    """Null once the proposal is withdrawn."""


_KRITHIS = Latest("krithis", _Proposed)
_ENRICHMENTS = Latest("enrichments", KrithiEnriched)


class Enricher(Service):
    name = "enricher"

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        votes = [event.data for event in events if isinstance(event.data, StructureVoted | ProposalWithdrawn)]
        _KRITHIS.put(db, [(vote.key, vote.version, _proposed(vote)) for vote in votes])
        _ENRICHMENTS.put(db, [(each.key, each.version, each) for each in payloads(events, KrithiEnriched)])

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
        causes: dict[str, AnyEvent] = {}
        for event in events:
            is_replay = isinstance(event.data, ReplayRequested)
            causes |= dict.fromkeys(_replayed(db, event.data) if is_replay else [event.subject], event)
        for krithi_ids in in_parts(causes, self.settings.batch_size):
            for enrichment in _news(db, krithi_ids):
                yield causes[enrichment.krithi_id].causes(enrichment)


def _proposed(vote: StructureVoted | ProposalWithdrawn) -> _Proposed:
    return _Proposed(composition=vote.proposal.composition if isinstance(vote, StructureVoted) else None)


def _replayed(db: Db, replay: ReplayRequested) -> list[str]:
    if replay.document_ids is None:
        return _KRITHIS.keys(db)
    documents = set(replay.document_ids)
    return [
        key
        for key, krithi in _KRITHIS.items(db)
        if krithi.composition and any(each.document_id in documents for each in krithi.composition.witnesses)
    ]


def _news(db: Db, krithi_ids: Sequence[str]) -> Iterator[KrithiEnriched]:
    krithis, said = _KRITHIS.get(db, krithi_ids), _ENRICHMENTS.get(db, krithi_ids)
    generated = generate_scripts({key: it.composition for key, it in krithis.items() if it.composition})
    for krithi_id in krithi_ids:
        last = said.get(krithi_id) or KrithiEnriched(krithi_id=krithi_id, version=0)
        variants, notes = generated.get(krithi_id, Generated())
        enrichment = last.but(lyric_variants=variants, notes=notes)
        if enrichment != last:
            yield enrichment.but(version=last.version + 1)
