"""The queue of slow inputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from grantha_contracts.envelope import parse_event
from grantha_runtime.delivery.job_choice import BY_STEPS, LEASE, LEASE_FOLLOWING
from grantha_runtime.service import AnyEvent
from grantha_runtime.storage.database import HELD_LOCKS, Db, hashed, release_session_lock, scalar

_OF_BATCH = """service = %(service)s AND event_id IN (
    SELECT event_id FROM runtime.owed WHERE service = %(service)s AND correlation_id = %(batch)s)"""
_NOT_PARKED_KEYS = "SELECT key FROM runtime.jobs WHERE service = %(service)s AND NOT is_parked"


class Job(NamedTuple):
    id: int
    event: AnyEvent
    failures: int


def enqueue(db: Db, service: str, events: Sequence[AnyEvent]) -> None:
    db.execute(
        """INSERT INTO runtime.jobs (service, key, event_id, message, lane, gives_way, is_urgent)
           SELECT %s, * FROM unnest(
               %b::text[], %b::text[], %b::bytea[], %b::text[], %b::boolean[], %b::boolean[])""",
        [
            service,
            [event.subject for event in events],
            [event.id for event in events],
            [event.to_json() for event in events],
            [_lane(event) for event in events],
            [event.data.gives_way for event in events],
            [event.data.is_urgent for event in events],
        ],
    )


def are_any(db: Db, service: str) -> bool:
    """Whether the service has any job, due or not. Asking this is cheaper than trying for a lease."""
    return scalar(db, "SELECT min(key) FROM runtime.jobs WHERE service = %s", [service]) is not None


@contextmanager
def lease(db: Db, service: str) -> Iterator[Job | None]:
    """A job that is due and first for its key and its lane, if no one else has it.

    The lease is a session lock: it needs no renewing, and ends the moment its holder dies.
    """
    while chosen := _choose(db, LEASE, service=service, after=0):
        (job_id,) = chosen
        try:
            query = "SELECT message, failures FROM runtime.jobs WHERE id = %s AND not_before <= now()"
            if row := db.execute(query, [job_id]).fetchone():  # else its last holder has just ended it
                yield Job(job_id, parse_event(row[0]), row[1])
                return
        finally:
            release_session_lock(db, f"job/{job_id}")
    _give_way(db, service)
    yield None


@contextmanager
def lease_following(db: Db, service: str, job: Job, most: int) -> Iterator[Iterator[Job]]:
    """The next jobs in no lane, for the holder of `job` to do along with it."""
    ids = _choose(db, LEASE_FOLLOWING, service=service, after=job.id, most=most)
    try:
        query = """SELECT id, message, failures FROM runtime.jobs
                   WHERE id = ANY(%s) AND not_before <= now() ORDER BY id"""
        rows = db.execute(query, [ids], binary=True).fetchall()
        yield (Job(job_id, parse_event(message), failures) for job_id, message, failures in rows)
    finally:
        if ids:
            release_session_lock(db, *(f"job/{job_id}" for job_id in ids))


def postpone(db: Db, job: Job, seconds: float, *, failed: bool = False, parked: bool = False) -> None:
    """A job that `park` has set aside meanwhile stays so."""
    db.execute(
        """UPDATE runtime.jobs
           SET not_before = CASE not_before WHEN 'infinity' THEN not_before
                                ELSE now() + make_interval(secs => %s) END,
               failures = failures + %s, is_parked = %s OR not_before = 'infinity'
           WHERE id = %s""",
        [seconds, int(failed), parked, job.id],
    )


def park(db: Db, service: str, correlation_id: str) -> None:
    """Set a batch's jobs aside until `wake` is called for it."""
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


def parked_keys(db: Db, service: str) -> set[str]:
    """Any later job with one of these keys waits too, unless it is urgent."""
    query = "SELECT key FROM runtime.jobs WHERE service = %s AND is_parked AND NOT gives_way"
    return {key for (key,) in db.execute(query, [service])}


def end(db: Db, job: Job) -> bool:
    """False if another worker has ended it."""
    return bool(end_all(db, [job]))


def end_all(db: Db, done: Sequence[Job]) -> set[int]:
    """The ids of those that no other worker has ended."""
    rows = db.execute("DELETE FROM runtime.jobs WHERE id = ANY(%s) RETURNING id", [[job.id for job in done]])
    return {job_id for (job_id,) in rows}


def note_progress(db: Db, service: str, event: AnyEvent, words: str) -> None:
    query = "UPDATE runtime.jobs SET progress = %s WHERE (service, key, event_id) = (%s, %s, %s)"
    db.execute(query, [words, service, event.subject, event.id])


def progress(db: Db, correlation_id: str) -> tuple[str, ...]:
    query = """SELECT progress FROM runtime.jobs JOIN runtime.owed USING (service, event_id)
               WHERE progress IS NOT NULL AND correlation_id = %s ORDER BY id"""
    return tuple(words for (words,) in db.execute(query, [correlation_id]))


def counts(db: Db, *, parked: bool) -> dict[str, int]:
    """How many jobs each service has."""
    query = "SELECT service, count(*) FROM runtime.jobs WHERE is_parked = %s GROUP BY 1"
    return dict(db.execute(query, [parked]).fetchall())


def in_hand(db: Db) -> set[str]:
    """The services with a job that a worker holds now, or that is put off until later."""
    rows = db.execute(
        f"""SELECT DISTINCT service FROM runtime.jobs
           WHERE (not_before > now() AND NOT is_parked)
              OR hashtextextended('job/' || id, 0) IN ({HELD_LOCKS})"""
    )
    return {service for (service,) in rows}


def _choose(db: Db, query: str, **values: object) -> list[int]:
    with db.pipeline():  # one exchange, and one transaction for the setting to last
        db.execute(BY_STEPS)
        rows = db.execute(query, values)
    return [job_id for (job_id,) in rows]


def _give_way(db: Db, service: str) -> None:
    """Send to the back each parked job that holds up an urgent one of its key, or any if it gives way.

    An idle worker does this, since a job may be added while the one before it is being parked. The job gets
    a new id, so a worker that still has it in hand can't end it, and that work is dropped.
    """
    own = "FROM runtime.jobs AS job WHERE service = %(service)s"
    is_possible = f"SELECT {own} AND (is_urgent OR is_parked AND gives_way) LIMIT 1"
    if db.execute(is_possible, {"service": service}).rowcount:
        db.execute(
            f"""UPDATE runtime.jobs SET id = DEFAULT WHERE id = ANY(ARRAY(
                    SELECT id {own} AND is_parked AND key IN {hashed(_NOT_PARKED_KEYS)} IS TRUE
                    AND id < (SELECT max(id) FROM runtime.jobs
                              WHERE (service, key) = (job.service, job.key) AND NOT is_parked
                                AND (is_urgent OR job.gives_way))
                    FOR UPDATE SKIP LOCKED))""",
            {"service": service},
            prepare=False,
        )


def _lane(event: AnyEvent) -> str | None:
    """A payload may name a lane. Each batch has lanes of its own, so a small one waits for no large one."""
    lane = getattr(event.data, "lane", None)
    return f"{lane} {event.correlationid}" if lane else None
