"""The inbox, the outbox, and what each service still owes."""

from collections.abc import Iterable, Sequence

from grantha_contracts.topics import READERS, RECORDER, TOPIC_OF
from grantha_runtime.log import InDatabase, Log, Message
from grantha_runtime.service import AnyEvent
from grantha_runtime.storage.database import Db, columns_of, hashed, lock, scalar

_RELAY_BATCH = 500
_PARKED = """SELECT service || event_id FROM runtime.jobs
             WHERE (service, key) IN (SELECT service, key FROM runtime.jobs WHERE is_parked AND NOT gives_way)
               AND NOT is_urgent
             UNION ALL SELECT service || event_id FROM runtime.jobs WHERE is_parked AND gives_way"""
_IS_NOT_PARKED = f"service || event_id NOT IN {hashed(_PARKED)}"


class EventTooLarge(Exception):
    pass


def is_in_inbox(service: str, event_id: str) -> str:
    """A condition on two SQL expressions. With EXISTS, the planner would hash the whole inbox."""
    return f"(SELECT true FROM runtime.inbox WHERE (service, event_id) = ({service}, {event_id})) IS TRUE"


def admit(db: Db, service: str, event_ids: Iterable[str]) -> set[str]:
    """Enter events in the service's inbox, and return those that are new to it."""
    rows = db.execute(
        "INSERT INTO runtime.inbox SELECT %s, unnest(%b::text[]) ON CONFLICT DO NOTHING RETURNING event_id",
        [service, sorted(set(event_ids))],
    )
    return {event_id for (event_id,) in rows}


def owe(db: Db, debts: Sequence[tuple[str, str, str]]) -> None:
    """Each debt is a service, an event's id and its correlation id."""
    if debts:
        db.execute(
            f"""INSERT INTO runtime.owed
               SELECT * FROM unnest(%b::text[], %b::text[], %b::text[]) AS debt (service, event_id)
               WHERE NOT {is_in_inbox("debt.service", "debt.event_id")}
               ON CONFLICT DO NOTHING""",
            columns_of(debts),
        )


def entries(db: Db, service: str, event_ids: Sequence[str]) -> tuple[set[str], set[str]]:
    """Two sets: the ids that this service owes, and the ids of all events that this ledger has seen."""
    rows = db.execute(
        f"""SELECT service, event_id FROM runtime.owed
            WHERE service IN (%(own)s, %(all)s) AND event_id = ANY(%(ids)s)
            UNION ALL SELECT NULL, id FROM unnest(%(ids)s::text[]) AS id
            WHERE {is_in_inbox("%(all)s", "id")}""",
        {"own": service, "all": RECORDER, "ids": list(event_ids)},
    ).fetchall()
    return {event_id for debtor, event_id in rows if debtor == service}, {event_id for _, event_id in rows}


def reopen(db: Db, service: str, event_id: str, correlation_id: str) -> None:
    """Owe again an event that is in the inbox as a dead letter."""
    query = "INSERT INTO runtime.owed VALUES (%s, %s, %s) ON CONFLICT DO NOTHING"
    db.execute(query, [service, event_id, correlation_id])


def discharge(db: Db, service: str, event_ids: Sequence[str]) -> None:
    db.execute(
        "DELETE FROM runtime.owed WHERE service = %s AND event_id = ANY(%b::text[])",
        [service, list(event_ids)],
    )


def forgive(db: Db, service: str) -> None:
    """Cancel all that the service owes. This is for a store in which it will never run, as in a dry run."""
    db.execute("DELETE FROM runtime.owed WHERE service = %s", [service])


def send(db: Db, service: str, events: Sequence[AnyEvent], max_bytes: int, log: Log | None = None) -> None:
    """As part of the caller's transaction: to the log if it is in this database, or else to the outbox."""
    messages = [Message(TOPIC_OF[event.type], event.subject, event.to_json()) for event in events]
    for event, message in zip(events, messages, strict=True):
        # Refused here, the event takes the state change with it. Refused by the broker, it would not.
        if len(message.value) > max_bytes:
            raise EventTooLarge(
                f"{event.type} for {event.subject} is {len(message.value)} bytes, "
                f"past GRANTHA_MAX_EVENT_BYTES ({max_bytes})"
            )
    if isinstance(log, InDatabase):
        log.append_at_commit(db, messages)
    else:
        db.execute(
            """INSERT INTO runtime.outbox (service, correlation_id, topic, key, message)
               SELECT %s, * FROM unnest(%b::text[], %b::text[], %b::text[], %b::bytea[])""",
            [
                service,
                [event.correlationid for event in events],
                [message.topic for message in messages],
                [message.key for message in messages],
                [message.value for message in messages],
            ],
        )
    owe(db, [(reader, event.id, event.correlationid) for event in events for reader in READERS[event.type]])


def unsent(db: Db, correlation_id: str) -> list[bytes]:
    """A request's messages that are still in the outbox."""
    query = "SELECT message FROM runtime.outbox WHERE correlation_id = %s ORDER BY id"
    return [message for (message,) in db.execute(query, [correlation_id])]


def relay(db: Db, log: Log, service: str) -> None:
    """Move the service's outbox to the log, in order, until it is empty."""
    is_waiting = scalar(db, "SELECT min(id) FROM runtime.outbox WHERE service = %s", [service]) is not None
    while is_waiting:
        is_waiting = _relay_some(db, log, service) == _RELAY_BATCH


def _relay_some(db: Db, log: Log, service: str) -> int:
    with db.transaction():
        lock(db, f"relay/{service}")
        rows = db.execute(
            """WITH sent AS (
                   DELETE FROM runtime.outbox WHERE service = %(service)s AND id = ANY(ARRAY(
                       SELECT id FROM runtime.outbox WHERE service = %(service)s ORDER BY id LIMIT %(size)s))
                   RETURNING *)
               SELECT topic, key, message FROM sent ORDER BY id""",
            {"service": service, "size": _RELAY_BATCH},
            binary=True,
        )
        messages = [Message(*row) for row in rows]
        # A receipt vouches for the outputs before it, so it goes only once they are confirmed.
        for are_receipts in (False, True):
            if part := [message for message in messages if (message.topic == "receipts") == are_receipts]:
                log.append(part)
    return len(messages)


def backlog(db: Db, correlation_id: str | None = None, *, unless_owed_by: str = "") -> dict[str, int]:
    """Events that each service has yet to handle or send, in one snapshot. Empty means done.

    Parked jobs, and those queued behind them, don't count. A whole request is left out while the service
    named by `unless_owed_by` still owes something for it.
    """
    rows = db.execute(
        f"""WITH due AS (SELECT service, correlation_id FROM runtime.owed WHERE {_IS_NOT_PARKED})
            SELECT service, count(*) FROM (
                SELECT * FROM due UNION ALL SELECT service, correlation_id FROM runtime.outbox) AS waiting
            WHERE correlation_id = coalesce(%s, correlation_id)
              AND correlation_id NOT IN (SELECT correlation_id FROM due WHERE service = %s)
            GROUP BY service""",
        [correlation_id, unless_owed_by],
    )
    return dict(rows.fetchall())


def still_to_come(db: Db, service: str, correlation_id: str, upstream: Sequence[str]) -> tuple[int, int]:
    """Of one request: what the services upstream owe, and what this one owes and has not taken in."""
    row = db.execute(
        f"""SELECT count(*) FILTER (WHERE service <> %(own)s),
                   count(*) FILTER (WHERE service = %(own)s
                                    AND NOT {is_in_inbox("owed.service", "owed.event_id")})
            FROM runtime.owed
            WHERE service = ANY(%(all)s) AND correlation_id = %(request)s AND {_IS_NOT_PARKED}""",
        {"own": service, "all": [service, *upstream], "request": correlation_id},
        prepare=False,
    ).fetchone()
    assert row
    return row


def is_at(db: Db, service: str, correlation_id: str) -> bool:
    """Whether the service owes anything for a request."""
    query = "SELECT true FROM runtime.owed WHERE (service, correlation_id) = (%s, %s) LIMIT 1"
    return bool(scalar(db, query, [service, correlation_id]))


def lag(db: Db) -> dict[str, int]:
    """How many events each service has yet to take from the log. Those that became jobs are taken."""
    rows = db.execute(
        """SELECT service, count(*) FROM (
               SELECT service, event_id FROM runtime.owed
               EXCEPT SELECT service, event_id FROM runtime.jobs) AS untaken
           GROUP BY service"""
    )
    return dict(rows.fetchall())
