"""People's requests are ordered as they enter the log, whatever a sender's clock says."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from grantha_contracts.envelope import parse_event
from grantha_contracts.topics import TOPICS
from grantha_runtime.log import Log
from grantha_runtime.service import AnyEvent
from grantha_runtime.storage.database import Db, lock, scalar

# The database's clock is only a floor. It keeps a sequence near the time that older decisions count as.
_NEXT = """
    UPDATE runtime.last_request
    SET sequence = greatest(sequence + 1, (extract(epoch FROM clock_timestamp()) * 1e6)::bigint),
        at = greatest(at + interval '1 microsecond', clock_timestamp())
    RETURNING sequence, at"""


def in_sequence(db: Db, log: Log, events: Sequence[AnyEvent]) -> list[AnyEvent]:
    """One request's events, with the next sequence and the database's time.

    Call it in the transaction that sends them. It holds other requests back until that ends.
    """
    start_sequence(db, log)
    ((sequence, moment),) = db.execute(_NEXT)
    return [_stamped(event, sequence, moment) for event in events]


def as_the_next(db: Db, events: Sequence[AnyEvent]) -> list[AnyEvent]:
    """For a rehearsal: the events as if they entered the log now. No sequence is used up."""
    sequence = last_sequence(db) + 1
    return [_stamped(event, sequence, event.time) for event in events]


def last_request_time(db: Db) -> datetime:
    """Every later request's events carry a later time."""
    moment: datetime = scalar(db, "SELECT at FROM runtime.last_request")
    return moment


def last_sequence(db: Db) -> int:
    """Every request so far has this sequence or a lower one, and every later request a higher one."""
    query = """SELECT coalesce((SELECT sequence FROM runtime.last_request),
                               (extract(epoch FROM clock_timestamp()) * 1e6)::bigint)"""
    return int(scalar(db, query))


def start_sequence(db: Db, log: Log) -> None:
    """Find where the log has got to, in a database that doesn't know yet."""
    with db.transaction():
        lock(db, "sequence")
        if not scalar(db, "SELECT true FROM runtime.last_request"):
            highest = max(_versions_in(log), default=0)
            db.execute("INSERT INTO runtime.last_request VALUES (true, %s, now())", [highest])


def _stamped(event: AnyEvent, sequence: int, moment: datetime) -> AnyEvent:
    data = event.data
    if signature := getattr(data, "signature", None):
        data = data.but(signature=signature.but(sequence=sequence))
    return event.but(time=moment, data=data)


def _versions_in(log: Log) -> Iterator[int]:
    for message in log.read([topic.name for topic in TOPICS if topic.producer == "people"]):
        with suppress(ValueError, AttributeError):  # an event that can't be read, or that no one signs
            yield parse_event(message.value).data.signature.version
