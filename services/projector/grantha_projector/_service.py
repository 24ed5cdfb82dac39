"""The projector."""

from collections.abc import Iterable, Sequence

from grantha_catalogue._queries import canon, card_folding
from grantha_catalogue._queries.event_tables import write_all
from grantha_contracts.events.canon import CanonEvent
from grantha_contracts.events.operations import EventDeadLettered
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_projector import _metrics as metrics
from grantha_runtime import _ledger as ledger
from grantha_runtime._database import Db
from grantha_runtime._packing import is_packing
from grantha_runtime._service import AnyEvent, Service, in_parts, payloads

_ON_CARDS = (StructureVoted, ProposalWithdrawn, KrithiEnriched, StandingEvent)
_CARDS_AT_ONCE = 1000


class Projector(Service):
    name = "projector"
    exclusive = (EventDeadLettered,)
    gauges = metrics.GAUGES

    def count(self, events: Sequence[AnyEvent]) -> None:
        metrics.count(events)

    def prepare(self, db: Db) -> None:
        _refresh(db, card_folding.take_stale(db))

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        """A new krithi's card is made once, at its first standing, or when the curator fails on it."""
        changed, revisions = _write(db, [events])
        if any(each.service == "curator" for each in payloads(events, EventDeadLettered)):
            changed.update(card_folding.without_cards(db))
        elif changed and ledger.is_at(db, "curator", events[0].correlationid):
            changed.difference_update(card_folding.unjudged(db, changed))
        _refresh(db, changed, revisions)

    def record_history(self, db: Db, parts: Iterable[Sequence[AnyEvent]]) -> None:
        with db.pipeline():  # so that PostgreSQL writes one part while the next is parsed
            written = _write(db, parts)
        _refresh(db, *written)


def _write(db: Db, parts: Iterable[Sequence[AnyEvent]]) -> tuple[set[str], list[tuple[str, int]]]:
    """Gives the krithis whose cards may have changed, and the canon's revisions."""
    changed: set[str] = set()
    revisions: list[tuple[str, int]] = []
    packing = is_packing(db)  # asked once, since each answer stalls a rebuild's pipeline
    for events in parts:
        write_all(db, events, is_packing=packing)
        changed.update(event.subject for event in events if isinstance(event.data, _ON_CARDS))
        revisions += [(each.krithi_id, each.revision) for each in payloads(events, CanonEvent)]
    return changed, revisions


def _refresh(db: Db, krithi_ids: Iterable[str], revisions: Sequence[tuple[str, int]] = ()) -> None:
    for part in in_parts(krithi_ids, _CARDS_AT_ONCE):
        card_folding.refresh(db, part)
    if revisions:
        canon.note_changes(db, revisions)
