"""The projector."""

from collections.abc import Iterable, Sequence

from grantha_contracts.events.operations import EventDeadLettered
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_pipeline.acceptances import record_acceptances, reinterpreted
from grantha_projector import metrics
from grantha_projector.folds import filing, gating
from grantha_projector.folds.event_tables import write_all
from grantha_runtime.delivery import ledger
from grantha_runtime.service import AnyEvent, Service, in_parts, payloads
from grantha_runtime.storage.database import Db

_ON_CARDS = (StructureVoted, ProposalWithdrawn, KrithiEnriched, StandingEvent)
_CARDS_AT_ONCE = 1000


class Projector(Service):
    name = "projector"
    exclusive = (EventDeadLettered,)
    gauges = metrics.GAUGES

    def count(self, events: Sequence[AnyEvent]) -> None:
        metrics.count(events)

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        """A new krithi's card waits until the curator service has judged it, or has failed to.

        Otherwise an import would make each card three times: at its vote, its enrichment and its review.
        """
        has_new_rights = gating.changes_rights(db, events)
        changed = _write(db, events) | reinterpreted(db, events)
        if any(each.service == "curator" for each in payloads(events, EventDeadLettered)):
            changed.update(filing.without_cards(db))
        elif changed and ledger.is_at(db, "curator", events[0].correlationid):
            changed.difference_update(filing.unjudged(db, changed))
        _refresh(db, changed)
        gating.follow(db, events, has_new_rights)

    def record_history(self, db: Db, parts: Iterable[Sequence[AnyEvent]]) -> None:
        changed = set[str]().union(*(_write(db, events) for events in parts))
        _refresh(db, changed)
        gating.gate_everything(db)


def _write(db: Db, events: Sequence[AnyEvent]) -> set[str]:
    """Gives the krithis whose cards may have changed."""
    write_all(db, events)
    record_acceptances(db, events)
    return {event.subject for event in events if isinstance(event.data, _ON_CARDS)}


def _refresh(db: Db, krithi_ids: Iterable[str]) -> None:
    for part in in_parts(krithi_ids, _CARDS_AT_ONCE):
        filing.refresh(db, part)
