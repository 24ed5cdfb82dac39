"""The projector."""

from collections.abc import Iterable, Sequence

from grantha_catalogue._queries import canon, card_folding
from grantha_catalogue._queries.event_tables import write_all
from grantha_contracts.events.canon import CanonEvent
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_projector import _metrics as metrics
from grantha_runtime._database import Db
from grantha_runtime._service import AnyEvent, Service, in_parts, payloads

_ON_CARDS = (StructureVoted, ProposalWithdrawn, KrithiEnriched, StandingEvent)
_CARDS_AT_ONCE = 1000


class Projector(Service):
    name = "projector"
    gauges = metrics.GAUGES

    def count(self, events: Sequence[AnyEvent]) -> None:
        metrics.count(events)

    def prepare(self, db: Db) -> None:
        for krithi_ids in in_parts(card_folding.take_stale(db), _CARDS_AT_ONCE):
            card_folding.refresh(db, krithi_ids)

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        self.record_history(db, [events])

    def record_history(self, db: Db, parts: Iterable[Sequence[AnyEvent]]) -> None:
        changed: set[str] = set()
        revisions: list[tuple[str, int]] = []
        for events in parts:
            write_all(db, events)
            changed.update(event.subject for event in events if isinstance(event.data, _ON_CARDS))
            revisions += [(each.krithi_id, each.revision) for each in payloads(events, CanonEvent)]
        for krithi_ids in in_parts(changed, _CARDS_AT_ONCE):
            card_folding.refresh(db, krithi_ids)
        if revisions:
            canon.note_changes(db, revisions)
