"""The extractor's tables."""

from collections.abc import Sequence

from grantha_contracts.events.extraction import (
    ExtractionCancelled,
    ExtractionCompleted,
    ExtractionFailed,
    KrithiExtracted,
)
from grantha_contracts.events.fetching import Blob, SourceFetched
from grantha_contracts.events.retraction import DocumentMoved
from grantha_contracts.model import Model
from grantha_extractor._witnesses import Known, fingerprint, opening_of
from grantha_runtime._database import Db, columns_of
from grantha_runtime._latest import Latest
from grantha_runtime._packing import packed, unpacked
from grantha_runtime._reading_ahead import rows_by_key
from grantha_runtime._service import AnyEvent, payloads


class LastRun(Model):
    version: int = 0
    outcome: ExtractionCompleted | ExtractionFailed | None = None

    @property
    def model_replies(self) -> Blob | None:
        return self.outcome.model_replies if self.outcome else None


RUNS = Latest("runs", LastRun)
MOVES = Latest("moves", DocumentMoved)


def record(db: Db, events: Sequence[AnyEvent]) -> None:
    if fetched := payloads(events, SourceFetched):
        bodies = packed(db, (each.model_dump_json().encode() for each in fetched))
        db.execute(
            """INSERT INTO fetches SELECT * FROM unnest(%b::text[], %b::bigint[], %b::bytea[])
               ON CONFLICT DO NOTHING""",
            [*columns_of((each.document_id, each.version) for each in fetched), bodies],
        )
    if cancelled := payloads(events, ExtractionCancelled):
        db.execute(
            """INSERT INTO cancelled_fetches SELECT * FROM unnest(%b::text[], %b::bigint[])
               ON CONFLICT DO NOTHING""",
            columns_of((each.document_id, each.fetch_version) for each in cancelled),
        )
    MOVES.put(db, [(e.key, e.signature.version, e) for e in payloads(events, DocumentMoved)])
    completed = payloads(events, ExtractionCompleted)
    outcomes = [e.data for e in events if isinstance(e.data, ExtractionCompleted | ExtractionFailed)]
    RUNS.put(
        db, [(run.document_id, run.version, LastRun(version=run.version, outcome=run)) for run in outcomes]
    )
    said: list[tuple[object, ...]] = [
        (
            e.witness.id,
            e.document_id,
            e.version,
            record.first_page,
            fingerprint(record),
            opening_of(record).replace("\0", ""),
        )
        for e in payloads(events, KrithiExtracted)
        for record in [e.witness.record]
    ]
    said += [
        (id, run.document_id, run.version, None, None, None) for run in completed for id in run.withdrawn_ids
    ]
    if said:
        db.execute(
            """INSERT INTO witnesses SELECT DISTINCT ON (id) *
               FROM unnest(%b::text[], %b::text[], %b::bigint[], %b::int[], %b::text[], %b::text[])
                   AS said (id, document_id, version, first_page, fingerprint, opening)
               ORDER BY id, version DESC, fingerprint
               ON CONFLICT (id) DO UPDATE
               SET (version, first_page, fingerprint, opening)
                 = (excluded.version, excluded.first_page, excluded.fingerprint, excluded.opening)
               WHERE excluded.version > witnesses.version""",
            columns_of(said),
        )


def fetches(db: Db, document_id: str) -> list[SourceFetched]:
    rows = rows_by_key(
        db, "SELECT document_id, body FROM wanted_fetches WHERE document_id = ANY(%s)", [document_id]
    )
    return [SourceFetched.model_validate_json(body) for body in unpacked(body for _, body in rows)]


def document_ids(db: Db, among: Sequence[str] | None) -> list[str]:
    rows = db.execute(
        """SELECT DISTINCT document_id FROM wanted_fetches
           WHERE %(among)s::text[] IS NULL OR document_id = ANY(%(among)s) ORDER BY 1""",
        {"among": None if among is None else list(among)},
    )
    return [document_id for (document_id,) in rows]


def known_witnesses(db: Db, document_id: str) -> dict[str, Known]:
    query = """SELECT document_id, id, first_page, fingerprint, opening FROM witnesses
               WHERE document_id = ANY(%s) AND fingerprint NOTNULL ORDER BY id"""
    return {id: Known(*said) for _, id, *said in rows_by_key(db, query, [document_id])}


def next_version(db: Db, document_id: str) -> int:
    """Past the witnesses' too: a rebuild may find part of a run in the log without its end."""
    query = """SELECT key, max(version) FROM (
                   SELECT key, version FROM runs
                   UNION ALL SELECT document_id, version FROM witnesses) AS said
               WHERE key = ANY(%s) GROUP BY key"""
    return 1 + max((version for _, version in rows_by_key(db, query, [document_id])), default=0)
