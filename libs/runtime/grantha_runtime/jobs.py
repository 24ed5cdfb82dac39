"""The queue of slow inputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from grantha_contracts.envelope import parse_event
from grantha_runtime.database import Db, release_session_lock, try_session_lock
from grantha_runtime.service import AnyEvent


class Job(NamedTuple):
    id: int
    event: AnyEvent
    failures: int


def enqueue(db: Db, service: str, events: Sequence[AnyEvent]) -> None:
    db.execute(
        """INSERT INTO runtime.jobs (service, key, event_id, message)
           SELECT %s, * FROM unnest(%b::text[], %b::text[], %b::bytea[])""",
        [service, [e.subject for e in events], [e.id for e in events], [e.to_json() for e in events]],
    )


@contextmanager
def lease(db: Db, service: str) -> Iterator[Job | None]:
    """The oldest job that is due and first for its key, if no one else has it.

    The lease is a session lock: it needs no renewing, and ends the moment its holder dies.
    """
    due = db.execute(
        """SELECT id FROM runtime.jobs AS job
           WHERE service = %s AND not_before <= now() AND id = (
               SELECT min(id) FROM runtime.jobs WHERE (service, key) = (job.service, job.key))
           ORDER BY id LIMIT 64""",
        [service],
    ).fetchall()
    for (job_id,) in due:
        if not try_session_lock(db, f"job/{job_id}"):
            continue
        try:
            query = "SELECT message, failures FROM runtime.jobs WHERE id = %s AND not_before <= now()"
            if row := db.execute(query, [job_id]).fetchone():  # else its last holder has just ended it
                yield Job(job_id, parse_event(row[0]), row[1])
                return
        finally:
            release_session_lock(db, f"job/{job_id}")
    yield None


def postpone(db: Db, job: Job, seconds: float, *, failed: bool = False, parked: bool = False) -> None:
    db.execute(
        """UPDATE runtime.jobs
           SET not_before = now() + make_interval(secs => %s), failures = failures + %s, is_parked = %s
           WHERE id = %s""",
        [seconds, int(failed), parked, job.id],
    )


def end(db: Db, job: Job) -> bool:
    """False if another worker has ended it."""
    return db.execute("DELETE FROM runtime.jobs WHERE id = %s", [job.id]).rowcount == 1


def in_hand(db: Db) -> set[str]:
    """The services with a job that a worker holds now, or that is put off until later."""
    rows = db.execute(
        """SELECT DISTINCT service FROM runtime.jobs
           WHERE (not_before > now() AND NOT is_parked) OR hashtextextended('job/' || id, 0) IN (
               SELECT classid::bigint << 32 | objid::bigint FROM pg_locks
               WHERE locktype = 'advisory'
                 AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))"""
    )
    return {service for (service,) in rows}
