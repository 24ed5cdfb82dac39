"""Batches, and how far each has come."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from grantha_catalogue.queries.catalogue import Catalogue, Conflict, NotFound
from grantha_catalogue.queries.listing import Listed, Page, cards
from grantha_catalogue.queries.rows import counts, select, texts
from grantha_contracts.composition import WitnessRef
from grantha_contracts.events.batches import BatchKind
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.events.harvesting import HarvestRequested
from grantha_contracts.model import Model
from grantha_runtime.delivery import jobs, ledger
from grantha_runtime.storage.database import hashed, scalar

Outcome = Literal[
    "fetching", "reading", "read", "changed", "unchanged", "vanished", "failed", "skipped", "cancelled"
]
State = Literal["running", "paused", "cancelling", "finished", "cancelled", "finalized"]

READ: tuple[Outcome, ...] = ("read", "changed", "unchanged")
FAILED: tuple[Outcome, ...] = ("failed", "vanished")
UNDER_WAY: tuple[Outcome, ...] = ("fetching", "reading")
# Also the songs that marks or a replay have since found in a document that the batch brought whole.
_WITNESSES = """
    SELECT jsonb_array_elements_text(witness_ids) FROM batch_documents WHERE batch_id = %(batch)s
    UNION ALL
    SELECT jsonb_array_elements_text(latest.body -> 'witnessIds') FROM import_requests AS q,
    LATERAL (SELECT body -> 'blob' AS blob FROM fetches WHERE cause_id = q.event_id LIMIT 1) AS brought,
    LATERAL (SELECT body FROM runs WHERE key = q.key ORDER BY version DESC LIMIT 1) AS latest
    WHERE q.correlation_id = %(batch)s AND q.body ->> 'pages' IS NULL
      AND latest.body -> 'blob' = brought.blob"""
TOUCHED_BY_REQUEST = " UNION ".join(
    f"SELECT key FROM {table} WHERE correlation_id = %(batch)s"
    for table in ("vote_history", "proposals", "enrichments", "review_history", "canon_history")
)
"""The krithis that a request added or changed. Those of a replay are its batch's."""
# IS TRUE makes the subquery a hash. As a join, it is planned for one row and run once for each witness.
KRITHIS_OF_BATCH = f"""SELECT unnest(ARRAY(
    SELECT krithi_id FROM evidence WHERE witness_id IN {hashed(_WITNESSES)} IS TRUE
    UNION ALL SELECT key FROM ({TOUCHED_BY_REQUEST}) AS touched
    WHERE EXISTS (SELECT FROM replays WHERE id = %(batch)s)))"""
_WAITS = "(reasons <> '{}')"
"""Of a card. A published krithi waits too, while a change to it is in review."""

_ACTIONS: dict[State, tuple[str, ...]] = {
    "running": ("pause", "cancel", "retry"),
    "paused": ("resume", "cancel", "approve", "reject"),
    "cancelling": (),
    "finished": ("retry", "approve", "reject", "finalize"),
    "cancelled": ("approve", "reject", "finalize"),
    "finalized": (),
}


class WrongBatchState(Conflict):
    """The batch is in no state for what was asked. The message says why."""


class Item(Model):
    """A line of a batch's report: a document, or an entry that gave none."""

    outcome: Outcome
    url: str | None
    place: str | None
    title: str | None
    raga: str | None
    reason: str | None
    status: int | None
    document_id: str | None
    source_name: str | None
    witnesses: int
    contradictions: tuple[str, ...]
    kept: int = 0
    """Songs that this version of the document lacks, and that are kept from an earlier one."""
    pages: str | None = None
    """The pages that were asked for; null for all."""


class InReview(Model):
    id: str
    version: int
    state: str
    review_kind: str
    vote_confidence: str | None
    witnesses: tuple[WitnessRef, ...] | None


class _Tally(NamedTuple):
    outcome: Outcome
    items: int
    witnesses: int
    contradictions: int
    pages: list[str | None]


class _Heading(Model):
    id: str
    kind: Literal[BatchKind, "replay"]
    name: str
    author: str
    opened_at: datetime
    replays: str | None = None
    """The service, if the batch is a replay."""


class _Opened(_Heading):
    decision: str


class Batch(_Heading):
    state: State
    total: int
    counts: dict[Outcome, int]
    """Every outcome, with its items. They add up to `total`."""
    witnesses: int
    contradictions: int
    backlog: dict[str, int]
    """The batch's events that each service has yet to handle."""
    progress: tuple[str, ...] = ()
    """A line for each long document that is being read, which says how far it has come."""
    pages: str | None = None
    """The range of pages, if the same one was asked of every document."""

    @property
    def has_ended(self) -> bool:
        return self.state in ("finished", "cancelled", "finalized")

    @property
    def actions(self) -> tuple[str, ...]:
        barred = set() if self.number(FAILED) and self.kind != "replay" else {"retry"}
        if self.replays not in (None, "extractor"):  # only the extractor works a document at a time
            barred |= {"pause", "cancel"}
        return tuple(action for action in _ACTIONS[self.state] if action not in barred)

    def number(self, outcomes: Collection[Outcome]) -> int:
        return sum(self.counts[outcome] for outcome in outcomes)


@dataclass(frozen=True)
class Batches:
    catalogue: Catalogue

    def find(self, name: str) -> str:
        """The id of the batch with this id, or this start of one."""
        start = name.strip().lower().encode(errors="replace").decode().replace("\0", "?")
        found = texts(
            self.catalogue.db, "SELECT id FROM batches WHERE starts_with(id, nullif(%s, ''))", [start]
        )
        if len(found) != 1:
            raise NotFound(f"{len(found) or 'No'} batches have an id that starts {name!r}.")
        return found[0]

    def count(self) -> int:
        return int(scalar(self.catalogue.db, "SELECT count(*) FROM batches"))

    def recent(self, limit: int = 50, offset: int = 0) -> list[Batch]:
        query = "SELECT id FROM batches ORDER BY opened_at DESC, id LIMIT %s OFFSET %s"
        return [self.get(batch_id) for batch_id in texts(self.catalogue.db, query, [limit, offset])]

    def get(self, batch_id: str) -> Batch:
        if "\0" in batch_id:
            raise NotFound("There is no such batch.")
        # The backlog is read first: if it is empty, the rows that are read next are complete.
        backlog = ledger.backlog(self.catalogue.db, batch_id)
        query = """SELECT *, (SELECT service FROM replays WHERE id = b.id) AS replays
                   FROM batches AS b WHERE id = %s"""
        rows = select(self.catalogue.db, _Opened, query, [batch_id])
        if not rows:
            raise NotFound(f"There is no batch {batch_id}.")
        tallies = select(
            self.catalogue.db,
            _Tally,
            """SELECT outcome, count(*) AS items, sum(witnesses) AS witnesses,
                      sum(jsonb_array_length(contradictions)) AS contradictions,
                      coalesce(array_agg(DISTINCT pages) FILTER (WHERE document_id NOTNULL), '{}') AS pages
               FROM batch_items WHERE batch_id = %s GROUP BY outcome""",
            [batch_id],
        )
        items: dict[Outcome, int] = dict.fromkeys(get_args(Outcome), 0) | {
            t.outcome: t.items for t in tallies
        }
        ranges = {pages for tally in tallies for pages in tally.pages}
        return Batch(
            **rows[0].model_dump(by_alias=False, exclude={"decision"}),
            state=_state(rows[0].decision, bool(backlog) or any(items[each] for each in UNDER_WAY)),
            total=sum(items.values()),
            counts=items,
            witnesses=sum(tally.witnesses for tally in tallies),
            contradictions=sum(tally.contradictions for tally in tallies),
            backlog=backlog,
            progress=jobs.progress(self.catalogue.db, batch_id) if backlog else (),
            pages=ranges.pop() if len(ranges) == 1 else None,
        )

    def latest_of(self, document_id: str) -> Batch | None:
        query = """SELECT id FROM import_requests JOIN batches ON id = correlation_id
                   WHERE key = %s ORDER BY at DESC LIMIT 1"""
        return next(map(self.get, texts(self.catalogue.db, query, [document_id])), None)

    def items(
        self, batch_id: str, outcomes: Collection[str] = (), limit: int | None = None, offset: int = 0
    ) -> list[Item]:
        """The items that failed or contradict their listing come first."""
        return select(
            self.catalogue.db,
            Item,
            """SELECT * FROM batch_items WHERE batch_id = %s AND outcome = ANY(%s)
               ORDER BY outcome <> ALL(%s), contradictions = '[]', length(place), place, url
               LIMIT %s OFFSET %s""",
            [batch_id, list(outcomes or get_args(Outcome)), list(FAILED), limit, offset],
        )

    def page(self, batch: Batch, outcomes: Collection[Outcome], limit: int, offset: int) -> Page[Item]:
        total = batch.number(set(outcomes)) if outcomes else batch.total
        return Page(
            items=self.items(batch.id, outcomes, limit, offset), total=total, offset=offset, limit=limit
        )

    def krithis(self, batch_id: str, limit: int = 20, offset: int = 0) -> Page[Listed]:
        """The batch's krithis. Those that wait for review come first."""
        query = f"""SELECT id FROM cards WHERE id IN ({KRITHIS_OF_BATCH})
                    ORDER BY NOT {_WAITS}, title_key, id"""
        ids = texts(self.catalogue.db, query, {"batch": batch_id})
        shown = cards(self.catalogue, on_page := ids[offset : offset + limit])
        items = [shown[each] for each in on_page if each in shown]
        return Page(items=items, total=len(ids), offset=offset, limit=limit)

    def krithi_states(self, batch_id: str) -> dict[str, int]:
        query = f"SELECT state, count(*) FROM cards WHERE id IN ({KRITHIS_OF_BATCH}) GROUP BY 1 ORDER BY 1"
        return counts(self.catalogue.db, query, {"batch": batch_id})

    def waiting(self, batch_id: str) -> dict[str, int]:
        """How many of its krithis wait for review, by their state."""
        query = f"SELECT state, count(*) FROM cards WHERE {_WAITS} AND id IN ({KRITHIS_OF_BATCH}) GROUP BY 1"
        return counts(self.catalogue.db, query, {"batch": batch_id})

    def in_review(self, batch_id: str) -> list[InReview]:
        query = f"""SELECT k.id, s.version, k.state, k.review_kind, k.vote_confidence, k.witnesses
                    FROM krithis AS k JOIN standings AS s ON s.key = k.id
                    WHERE k.review_kind IS NOT NULL AND k.id IN ({KRITHIS_OF_BATCH}) ORDER BY k.id"""
        return select(self.catalogue.db, InReview, query, {"batch": batch_id})

    def document_ids(self, batch_id: str) -> list[str]:
        query = """SELECT document_id FROM batch_documents WHERE batch_id = %(batch)s UNION ALL
                   SELECT document_id FROM replay_documents WHERE batch_id = %(batch)s ORDER BY 1"""
        return texts(self.catalogue.db, query, {"batch": batch_id})

    def failed_requests(self, batch_id: str) -> list[HarvestRequested | ImportRequested]:
        db = self.catalogue.db
        indexes = "SELECT request::text FROM batch_indexes WHERE batch_id = %s AND reason NOTNULL"
        documents = (
            "SELECT request::text FROM batch_documents WHERE batch_id = %s AND outcome = ANY(%s) ORDER BY url"
        )
        return [
            *map(HarvestRequested.model_validate_json, texts(db, indexes, [batch_id])),
            *map(ImportRequested.model_validate_json, texts(db, documents, [batch_id, list(FAILED)])),
        ]


def _state(decision: str, is_under_way: bool) -> State:
    if decision == "finalized":
        return "finalized"
    if decision == "cancelled":
        return "cancelling" if is_under_way else "cancelled"
    if not is_under_way:
        return "finished"
    return "paused" if decision == "paused" else "running"
