"""The projector."""

import re
from collections.abc import Iterable, Sequence

from grantha_catalogue._queries import card_folding
from grantha_catalogue._queries.event_tables import TABLES, Table
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.events.voting import KrithiEnriched, ProposalWithdrawn, StructureVoted
from grantha_projector import _metrics as metrics
from grantha_runtime._database import Db
from grantha_runtime._service import AnyEvent, Service, in_parts

_COLUMNS = "event_id, key, version, type, at, correlation_id, cause_id, body"
_REPLACE = f"""(key) DO UPDATE SET ({_COLUMNS}) = ({", ".join(f"excluded.{c}" for c in _COLUMNS.split(", "))})
               WHERE excluded.version > kept.version"""
_ESCAPE = re.compile(r"\\(u0000|\\)")
_ON_CARDS = (StructureVoted, ProposalWithdrawn, KrithiEnriched, StandingEvent)
_CARDS_AT_ONCE = 1000


class Projector(Service):
    name = "projector"
    gauges = metrics.GAUGES

    def count(self, events: Sequence[AnyEvent]) -> None:
        metrics.count(events)

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        self.record_history(db, [events])

    def record_history(self, db: Db, parts: Iterable[Sequence[AnyEvent]]) -> None:
        changed: set[str] = set()
        for events in parts:
            for table in TABLES:
                if kept := [event for event in events if isinstance(event.data, table.events)]:
                    _write(db, table, kept)
            changed.update(event.subject for event in events if isinstance(event.data, _ON_CARDS))
        for krithi_ids in in_parts(changed, _CARDS_AT_ONCE):
            card_folding.refresh(db, krithi_ids)


def _write(db: Db, table: Table, events: list[AnyEvent]) -> None:
    if table.latest_only:
        by_version = sorted(events, key=lambda event: table.version(event.data))
        events = list({table.key(event.data): event for event in by_version}.values())
    db.execute(
        f"""INSERT INTO {table.name} AS kept ({_COLUMNS})
            SELECT event_id, key, version, type, at, correlation_id, nullif(cause_id, ''), body::jsonb
            FROM unnest(%b::text[], %b::text[], %b::bigint[], %b::text[], %b::timestamptz[], %b::text[],
                        %b::text[], %b::text[]) AS event ({_COLUMNS})
            ON CONFLICT {_REPLACE if table.latest_only else "DO NOTHING"}""",
        [
            [event.id for event in events],
            [table.key(event.data).replace("\0", "\ufffd") for event in events],
            [table.version(event.data) for event in events],
            [event.type for event in events],
            [event.time for event in events],
            [event.correlationid for event in events],
            [event.causationid or "" for event in events],
            [
                _without_nul(e.data.model_dump_json(include=table.include, exclude=table.exclude))
                for e in events
            ],
        ],
    )


def _without_nul(json: str) -> str:
    """PostgreSQL can't hold NUL. The log keeps it; the read models show U+FFFD in its place."""
    if "\\u0000" not in json:
        return json
    return _ESCAPE.sub(lambda escape: escape[0].replace("u0000", "ufffd"), json)
