"""Which table keeps what of each event, and the fold that writes it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from grantha_catalogue._queries.bodies import body_of, bundle
from grantha_catalogue._queries.rows import texts
from grantha_contracts.events import (
    audits,
    batches,
    canon,
    extraction,
    fetching,
    harvesting,
    judgements,
    operations,
    resolution,
    retraction,
    review,
    sampling,
    voting,
)
from grantha_contracts.payload import Payload
from grantha_contracts.topics import PAYLOADS
from grantha_runtime._arrays import ByteaArray, TextArray
from grantha_runtime._database import Db
from grantha_runtime._packing import compressed
from grantha_runtime._service import AnyEvent

_HEAD = "event_id, key, version, type, at, correlation_id"


def _own_version(data: Any) -> int:
    fields = vars(data)
    if signature := fields.get("signature"):
        return int(signature.version)
    return int(fields.get("version", fields.get("revision", 0)))


@dataclass(frozen=True)
class Table:
    name: str
    events: tuple[type[Payload], ...]
    latest_only: bool = False
    include: Any = None
    exclude: Any = None
    key: Callable[[Any], str] = lambda data: str(data.key)
    version: Callable[[Any], int] = _own_version
    unless_in: str = ""
    """An earlier table of the latest, which hands a row on to this one when it is replaced."""
    trim: Callable[[Any], Payload] = lambda data: data
    outline: Any = None
    """What scans and generated columns read. In a database that packs its rows, the rest is in a bundle."""
    is_packed: bool = False
    """No view reads the rest, so it is in the column `packed` instead, which SQL can't open."""


def _with_names_in_doubt(data: Payload) -> Payload:
    """A membership's witnesses are read for nothing else."""
    if not isinstance(data, resolution.KrithiResolved):
        return data
    in_doubt = (
        each
        for each in data.witnesses
        if any(
            name and (name.status, name.confidence) != ("resolved", "HIGH")
            for name in (each.composer, each.tala, each.deity, *each.ragas)
        )
    )
    return data.but(witnesses=tuple(in_doubt))


SAYINGS = (
    judgements.NameDefined,
    judgements.WitnessesJudged,
    judgements.VoteOverridden,
    judgements.RulingMade,
    judgements.RulesChanged,
    audits.FindingDismissed,
    retraction.DocumentRetracted,
)
"""What people say, where the latest word on each key stands."""

TABLES = (
    Table("batch_history", (batches.BatchEvent,)),
    Table("skipped_entries", (batches.EntrySkipped,)),
    Table("harvest_requests", (harvesting.HarvestRequested,)),
    Table("index_readings", (harvesting.IndexRead, harvesting.IndexFailed)),
    Table("cancellations", (fetching.FetchCancelled, extraction.ExtractionCancelled)),
    Table("import_requests", (fetching.ImportRequested,)),
    Table("fetches", (fetching.SourceFetched, fetching.FetchFailed)),
    Table("runs", (extraction.ExtractionCompleted, extraction.ExtractionFailed)),
    Table(
        "readings",
        (extraction.KrithiExtracted,),
        key=lambda data: str(data.witness.id),
        outline={
            "document_id": True,
            "witness": {
                "record": {"source_name": True, "confidence": True, "warnings": {"__all__": {"code"}}}
            },
        },
    ),
    Table(
        "memberships",
        (resolution.KrithiResolved, resolution.KrithisMerged),
        latest_only=True,
        exclude={"witnesses": {"__all__": {"record"}}},
        trim=_with_names_in_doubt,
    ),
    Table("lineage", (resolution.KrithisMerged, resolution.KrithiSplit)),
    Table(
        "proposals",
        (voting.StructureVoted, voting.ProposalWithdrawn),
        latest_only=True,
        outline={
            "version": True,
            "proposal": {
                "quality": {"score", "grade"},
                "vote": {"confidence"},
                "composition": {
                    **dict.fromkeys(("title", "composer", "tala"), True),
                    "ragas": {0: {"name"}},
                    "witnesses": {"__all__": {"id", "source_name"}},
                },
            },
        },
    ),
    Table(
        "vote_history",
        (voting.StructureVoted,),
        unless_in="proposals",
        include={"proposal": {"vote", "rules_version"}},
    ),
    Table(
        "proposal_history",
        (voting.StructureVoted,),
        unless_in="proposals",
        include={"proposal": {"composition"}},
    ),
    Table(
        "enrichments",
        (voting.KrithiEnriched,),
        latest_only=True,
        is_packed=True,
        outline={
            "lyric_variants": {"__all__": {"script"}},
            "lore": {"deity": {"name"}, "temple": {"id", "name", "place"}, "tags": {"__all__": set()}},
        },
    ),
    Table("standings", (review.StandingEvent,), latest_only=True),
    Table(
        "review_history",
        (review.StandingEvent,),
        include={  # what `history.changed_since` compares
            "standing": {
                **dict.fromkeys(("state", "proposal_version", "edits"), True),
                "review": {"kind", "reasons"},
                "enrichment": {"version", "signature"},
            }
        },
    ),
    Table("canon_history", (canon.CanonEvent,), outline={"revision"}),
    Table("decisions", (review.DecisionSubmitted, review.DecisionRefused, judgements.VoteOverridden)),
    Table("sayings", SAYINGS),
    Table("retractions", (retraction.DocumentRetracted,), latest_only=True),
    Table("sample_history", (sampling.AboutSample,)),
    Table("rulings", (judgements.RulingMade,), latest_only=True),
    Table("audit_history", (audits.AuditCompleted,)),
    Table("judgements", (judgements.WitnessesJudged,), latest_only=True),
    Table("name_definitions", (judgements.NameDefined,), latest_only=True),
    Table("temple_definitions", (judgements.TempleDefined,), latest_only=True),
    Table("rules", (judgements.RulesChanged,), latest_only=True),
    Table(
        "operations", (operations.ReplayRequested, operations.RetryRequested, operations.EventDeadLettered)
    ),
)


def write_all(db: Db, events: Iterable[AnyEvent], *, is_packing: bool) -> None:
    kept: dict[str, list[AnyEvent]] = defaultdict(list)
    for event in events:
        for name in _tables_of(event.type):
            kept[name].append(event)
    for table in (each for each in TABLES if each.name in kept):
        write(db, table, kept[table.name], is_packing=is_packing)


@cache
def _tables_of(event_type: str) -> list[str]:
    return [table.name for table in TABLES if issubclass(PAYLOADS[event_type], table.events)]


def write(db: Db, table: Table, events: list[AnyEvent], *, is_packing: bool = False) -> None:
    """The large tables keep no cause or correlation id that no query asks them for."""
    if table.latest_only:
        by_version = sorted(events, key=lambda event: table.version(event.data))
        events = list({table.key(event.data): event for event in by_version}.values())
    if table.unless_in and is_packing:
        query = f"SELECT event_id FROM {table.unless_in} WHERE key = ANY(%s)"
        held = set(texts(db, query, [[table.key(event.data) for event in events]]))
        if not (events := [event for event in events if event.id not in held]):
            return
    bodies, packs = _bodies(db, table, [event.data for event in events], is_packing)
    has_causes = not (table.latest_only or table.outline)
    packed = ", packed" if table.is_packed else ""
    columns = f"{_HEAD}, cause_id, body{packed}"
    newer = ", ".join(f"{name} = excluded.{name}" for name in columns.split(", "))
    replace = f"(key) DO UPDATE SET {newer} WHERE excluded.version > kept.version"
    db.execute(
        f"""INSERT INTO {table.name} AS kept ({columns})
            SELECT {_HEAD}, nullif(cause_id, ''), body::jsonb{packed}
            FROM unnest(%b::text[], %b::text[], %b::bigint[], %b::text[], %b::timestamptz[], %b::text[],
                        %b::text[], %b::text[], %b::bytea[]) AS event ({_HEAD}, cause_id, body, packed)
            ON CONFLICT {replace if table.latest_only else "DO NOTHING"}""",
        [
            TextArray(event.id for event in events),
            TextArray(table.key(event.data).replace("\0", "\ufffd") for event in events),
            [table.version(event.data) for event in events],
            TextArray(event.type for event in events),
            [event.time for event in events],
            TextArray("" if table.outline else event.correlationid for event in events),
            TextArray(event.causationid or "" if has_causes else "" for event in events),
            TextArray(bodies),
            ByteaArray(packs),
        ],
    )


def _bodies(
    db: Db, table: Table, payloads: list[Payload], is_packing: bool
) -> tuple[list[bytes], list[bytes]]:
    """The columns `body` and `packed`."""
    if not (table.outline and is_packing):
        return [body_of(table.trim(each), table.include, table.exclude) for each in payloads], []
    if table.is_packed:
        packs = compressed(map(body_of, payloads))
        return [body_of(each, table.outline) for each in payloads], packs
    return bundle(db, payloads, table.outline), []
