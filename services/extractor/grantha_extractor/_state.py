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
from grantha_runtime._database import Db
from grantha_runtime._latest import Latest, version_at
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
    db.cursor().executemany(
        "INSERT INTO fetches VALUES (%s, %s, %s) ON CONFLICT DO NOTHING",
        [(f.document_id, f.version, f.model_dump_json().encode()) for f in payloads(events, SourceFetched)],
    )
    db.cursor().executemany(
        "INSERT INTO cancelled_fetches VALUES (%s, %s) ON CONFLICT DO NOTHING",
        [(each.document_id, each.fetch_version) for each in payloads(events, ExtractionCancelled)],
    )
    MOVES.put(db, [(e.key, version_at(e.signature.decided_at), e) for e in payloads(events, DocumentMoved)])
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
    db.cursor().executemany(
        """INSERT INTO witnesses VALUES (%s, %s, %s, %s, %s, %s)
           ON CONFLICT (id) DO UPDATE
           SET (version, first_page, fingerprint, opening)
             = (excluded.version, excluded.first_page, excluded.fingerprint, excluded.opening)
           WHERE excluded.version > witnesses.version""",
        said,
    )


def fetches(db: Db, document_id: str) -> list[SourceFetched]:
    rows = db.execute("SELECT body FROM wanted_fetches WHERE document_id = %s", [document_id])
    return [SourceFetched.model_validate_json(body) for (body,) in rows]


def document_ids(db: Db, among: Sequence[str] | None) -> list[str]:
    rows = db.execute(
        """SELECT DISTINCT document_id FROM wanted_fetches
           WHERE %(among)s::text[] IS NULL OR document_id = ANY(%(among)s) ORDER BY 1""",
        {"among": None if among is None else list(among)},
    )
    return [document_id for (document_id,) in rows]


def known_witnesses(db: Db, document_id: str) -> dict[str, Known]:
    rows = db.execute(
        """SELECT id, first_page, fingerprint, opening FROM witnesses
           WHERE document_id = %s AND fingerprint NOTNULL ORDER BY id""",
        [document_id],
    )
    return {id: Known(*said) for id, *said in rows}


def next_version(db: Db, document_id: str) -> int:
    """Past the witnesses' too: a rebuild may find part of a run in the log without its end."""
    query = """SELECT coalesce(max(version), 0) + 1 FROM (
                   SELECT version FROM runs WHERE key = %(id)s
                   UNION ALL SELECT version FROM witnesses WHERE document_id = %(id)s) AS versions"""
    return int(db.execute(query, {"id": document_id}).fetchall()[0][0])
