"""The extractor's tables."""

from collections.abc import Sequence

from grantha_carnatic.documents.sources import UNKNOWN_SOURCE
from grantha_contracts.events.extraction import (
    ExtractionCancelled,
    ExtractionCompleted,
    ExtractionFailed,
    KrithiExtracted,
)
from grantha_contracts.events.fetching import Blob, SourceFetched
from grantha_contracts.events.retraction import DocumentMoved
from grantha_contracts.model import Model
from grantha_extractor.sameness import SongSketch
from grantha_extractor.witnesses import Known, fingerprint
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db, columns_of, scalar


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
        db.execute(
            """INSERT INTO fetches SELECT * FROM unnest(%b::text[], %b::bigint[], %b::bytea[])
               ON CONFLICT DO NOTHING""",
            columns_of((each.document_id, each.version, each.model_dump_json().encode()) for each in fetched),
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
    if completed:
        db.execute(
            """INSERT INTO filings AS kept SELECT DISTINCT ON (key) *
               FROM unnest(%b::text[], %b::bigint[], %b::text[]) AS said (key, version, source_name)
               ORDER BY key, version DESC
               ON CONFLICT (key) DO UPDATE
               SET (version, source_name) = (excluded.version, excluded.source_name)
               WHERE excluded.version > kept.version""",
            columns_of(
                (run.document_id, run.version, run.source_name.replace("\0", "")) for run in completed
            ),
        )
    _record_readings(db, payloads(events, KrithiExtracted))
    if withdrawn := [(id, run.document_id, run.version) for run in completed for id in run.withdrawn_ids]:
        db.execute(
            """INSERT INTO witnesses AS kept (id, document_id, version, withdrawn_in)
               SELECT id, document_id, 0, max(version)
               FROM unnest(%b::text[], %b::text[], %b::bigint[]) AS said (id, document_id, version)
               GROUP BY id, document_id
               ON CONFLICT (id) DO UPDATE
               SET withdrawn_in = greatest(kept.withdrawn_in, excluded.withdrawn_in)""",
            columns_of(withdrawn),
        )


def _record_readings(db: Db, readings: Sequence[KrithiExtracted]) -> None:
    rows = [
        (
            e.witness.id,
            e.document_id,
            e.version,
            song.first_page,
            fingerprint(e.witness.record),
            song.lyric,
            song.title,
            song.checksum,
        )
        for e in readings
        for song in [SongSketch.of(e.witness.record)]
    ]
    if rows:
        db.execute(
            """INSERT INTO witnesses SELECT DISTINCT ON (id) *
               FROM unnest(%b::text[], %b::text[], %b::bigint[], %b::int[], %b::text[], %b::text[],
                           %b::text[], %b::text[])
                   AS said (id, document_id, version, first_page, fingerprint, opening, title, checksum)
               ORDER BY id, version DESC, fingerprint
               ON CONFLICT (id) DO UPDATE
               SET (version, first_page, fingerprint, opening, title, checksum)
                 = (excluded.version, excluded.first_page, excluded.fingerprint, excluded.opening,
                    excluded.title, excluded.checksum)
               WHERE excluded.version > witnesses.version""",
            columns_of(rows),
        )


def fetches(db: Db, document_id: str) -> list[SourceFetched]:
    rows = db.execute("SELECT body FROM wanted_fetches WHERE document_id = %s", [document_id], binary=True)
    return [SourceFetched.model_validate_json(body) for (body,) in rows]


def document_ids(db: Db, among: Sequence[str] | None) -> list[str]:
    rows = db.execute(
        """SELECT DISTINCT document_id FROM wanted_fetches
           WHERE %(among)s::text[] IS NULL OR document_id = ANY(%(among)s) ORDER BY 1""",
        {"among": None if among is None else list(among)},
    )
    return [document_id for (document_id,) in rows]


def known_witnesses(db: Db, document_id: str, only_bytes: str | None = None) -> dict[str, Known]:
    """The document's witnesses, even withdrawn ones. `only_bytes` is its checksum, if it has had only one."""
    query = """SELECT id, coalesce(title, ''), coalesce(opening, ''), coalesce(first_page, 0),
                      checksum, fingerprint, version > withdrawn_in
               FROM witnesses WHERE document_id = %s ORDER BY id"""
    return {
        id: Known(SongSketch(title, lyric, page, checksum or only_bytes), *said)
        for id, title, lyric, page, checksum, *said in db.execute(query, [document_id])
    }


def filed_under(db: Db, document_id: str) -> str | None:
    source_name: str | None = scalar(db, "SELECT source_name FROM filings WHERE key = %s", [document_id])
    return source_name


def filed_documents(db: Db, source_name: str) -> list[str]:
    return [key for (key,) in db.execute("SELECT key FROM filings WHERE source_name = %s", [source_name])]


def unfiled(db: Db) -> list[SourceFetched]:
    """The latest fetch of each document that has never been read with success."""
    query = """SELECT DISTINCT ON (document_id) body FROM wanted_fetches
               WHERE NOT EXISTS (SELECT FROM filings WHERE key = document_id)
               ORDER BY document_id, version DESC"""
    return [SourceFetched.model_validate_json(body) for (body,) in db.execute(query, binary=True)]


def source_named(db: Db, latest: SourceFetched) -> str | None:
    """Once a document has a source, only a move changes it."""
    if move := MOVES.one(db, latest.document_id):
        return move.source_name
    filed = filed_under(db, latest.document_id)
    return filed if filed not in (None, UNKNOWN_SOURCE) else latest.source_name


def next_version(db: Db, document_id: str) -> int:
    """The next run's version. Witnesses count too, as a rebuild may find a run in the log without its end."""
    query = """SELECT greatest(
                   (SELECT version FROM runs WHERE key = %s),
                   (SELECT max(greatest(version, withdrawn_in)) FROM witnesses WHERE document_id = %s))"""
    return 1 + (scalar(db, query, [document_id, document_id]) or 0)
