"""The queue of slow inputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from grantha_contracts.envelope import parse_event
from grantha_runtime._database import Db, release_session_lock
from grantha_runtime._service import AnyEvent

# Lanes take turns by lot, so that none waits for an older one to end. A subquery with LIMIT is not
# flattened, so the lock is tried on its rows in order, until one is had.
# A lease must not read the whole queue. So each part steps along the index on (service, lane, id) a row at
# a time, and only as far as it is read. BETWEEN keeps `lane` in the sort order, where `=` would not.
_IS_FIRST = "id = (SELECT min(id) FROM runtime.jobs WHERE (service, key) = (job.service, job.key))"
_LEASE = f"""
    WITH RECURSIVE lanes (name) AS (
        SELECT min(lane) FROM runtime.jobs WHERE service = %(service)s
        UNION ALL
        SELECT (SELECT min(lane) FROM runtime.jobs WHERE service = %(service)s AND lane > name)
        FROM lanes WHERE name IS NOT NULL),
    heads AS MATERIALIZED (
        SELECT head.* FROM lanes, LATERAL (
            SELECT id, service, key, not_before FROM runtime.jobs
            WHERE service = %(service)s AND lane BETWEEN name AND name
              AND (not_before <= now() AND is_parked OR key NOT IN (
                   SELECT key FROM runtime.jobs WHERE service = %(service)s AND is_parked))
            ORDER BY lane, id LIMIT 1) AS head),
    laneless (id, service, key) AS (
        SELECT 0::bigint, '' COLLATE "C", '' COLLATE "C"
        UNION ALL SELECT next.* FROM laneless AS last, LATERAL (
            SELECT id, service, key FROM runtime.jobs
            WHERE service = %(service)s AND lane IS NULL AND id > last.id AND not_before <= now()
            ORDER BY lane, id LIMIT 1) AS next)
    SELECT id FROM (
        (SELECT id FROM heads AS job WHERE not_before <= now() AND {_IS_FIRST} ORDER BY random() LIMIT 64)
        UNION ALL (SELECT id FROM laneless AS job WHERE {_IS_FIRST} LIMIT 64)) AS due
    WHERE pg_try_advisory_lock(hashtextextended('job/' || id, 0)) LIMIT 1"""
_OF_BATCH = """service = %(service)s AND event_id IN (
    SELECT event_id FROM runtime.owed WHERE service = %(service)s AND correlation_id = %(batch)s)"""


class Job(NamedTuple):
    id: int
    event: AnyEvent
    failures: int


def enqueue(db: Db, service: str, events: Sequence[AnyEvent]) -> None:
    db.execute(
        """INSERT INTO runtime.jobs (service, key, event_id, message, lane)
           SELECT %s, * FROM unnest(%b::text[], %b::text[], %b::bytea[], %b::text[])""",
        [
            service,
            [event.subject for event in events],
            [event.id for event in events],
            [event.to_json() for event in events],
            [_lane(event) for event in events],
        ],
    )


@contextmanager
def lease(db: Db, service: str) -> Iterator[Job | None]:
    """A job that is due and first for its key and its lane, if no one else has it.

    The lease is a session lock: it needs no renewing, and ends the moment its holder dies.
    """
    while row := db.execute(_LEASE, {"service": service}).fetchone():
        (job_id,) = row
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


def park(db: Db, service: str, correlation_id: str) -> None:
    """Until they are woken."""
    db.execute(
        f"""UPDATE runtime.jobs SET is_parked = true, not_before = 'infinity'
            WHERE not_before < 'infinity' AND {_OF_BATCH}""",
        {"service": service, "batch": correlation_id},
    )


def wake(db: Db, service: str, correlation_id: str) -> None:
    db.execute(
        f"""UPDATE runtime.jobs SET is_parked = false, not_before = now()
            WHERE (is_parked OR not_before > now()) AND {_OF_BATCH}""",
        {"service": service, "batch": correlation_id},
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


def _lane(event: AnyEvent) -> str | None:
    """A payload may name a lane. Each batch has lanes of its own, so a small one waits for no large one."""
    lane = getattr(event.data, "lane", None)
    return f"{lane} {event.correlationid}" if lane else None
