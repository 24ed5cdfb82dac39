"""What operators ask: totals, dead letters, audits' results and the events of each day."""

from datetime import date, datetime
from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import counts, select
from grantha_contracts.events.fetching import Blob
from grantha_contracts.events.operations import EventDeadLettered
from grantha_contracts.model import Model
from grantha_runtime.storage.database import scalar

_COUNTS = {
    "documents": "source_documents",
    "witnesses": "evidence",
    "krithis": "krithis",
    "published": "canon",
    "waiting for review": "krithis WHERE review_kind IS NOT NULL",
    "revisions": "revisions",
    "failed documents": "failed_documents WHERE cleared IS NULL",
    "dead letters": "dead_letters",
}
_RESULTS = """
    SELECT jsonb_build_object('runId', correlation_id, 'at', at, 'author', body #> '{signature,author}')
           || body
    FROM (SELECT *, row_number() OVER (PARTITION BY key ORDER BY version DESC) AS age
          FROM audit_history) AS kept
    WHERE key = coalesce(%(audit)s, key) AND (age = 1 OR NOT %(latest)s) ORDER BY version DESC, key"""
_LAST_AUDIT = """SELECT max((body #>> '{signature,decidedAt}')::timestamptz) FROM audit_history
           WHERE body #>> '{signature,author}' = %s"""


class DeadLetter(Model):
    id: str
    at: datetime
    body: EventDeadLettered


class DailyCount(NamedTuple):
    series: str
    label: str
    day: date
    events: int
    total: float


class Result(Model):
    run_id: str
    audit: str
    at: datetime
    author: str
    checked: int
    found: int
    findings: Blob | None


def totals(catalogue: Catalogue) -> dict[str, int]:
    return {name: scalar(catalogue.db, f"SELECT count(*) FROM {rows}") for name, rows in _COUNTS.items()}


def dead_letters(catalogue: Catalogue, correlation_id: str | None = None) -> list[DeadLetter]:
    """Those that no one has retried, oldest first."""
    query = "SELECT * FROM dead_letters WHERE correlation_id = coalesce(%s, correlation_id) ORDER BY at, id"
    return select(catalogue.db, DeadLetter, query, [correlation_id])


def dead_letters_by_service(catalogue: Catalogue) -> dict[str, int]:
    return counts(catalogue.db, "SELECT service, count(*) FROM dead_letters GROUP BY 1")


def daily(catalogue: Catalogue) -> list[DailyCount]:
    query = "SELECT series, label, day, events, total::float FROM daily ORDER BY day"
    return select(catalogue.db, DailyCount, query)


def usual_confidence(catalogue: Catalogue) -> dict[str, float]:
    """Each source's mean confidence of extraction, over the days before today."""
    query = """SELECT label, (sum(total) / sum(events))::float FROM daily
               WHERE series = 'readings' AND day < current_date GROUP BY label"""
    return dict(catalogue.db.execute(query).fetchall())


def results(catalogue: Catalogue, audit: str | None = None, *, latest: bool = False) -> list[Result]:
    """Newest first."""
    rows = catalogue.db.execute(_RESULTS, {"audit": audit, "latest": latest})
    return [Result.model_validate(body) for (body,) in rows]


def last_audit_by(catalogue: Catalogue, author: str) -> datetime | None:
    last: datetime | None = scalar(catalogue.db, _LAST_AUDIT, [author])
    return last
