"""Whether a database and a log that lie apart have the same past. Either may have been put back in time."""

from collections.abc import Iterator
from contextlib import suppress

from grantha_contracts.envelope import parse_event
from grantha_contracts.topics import TOPICS
from grantha_runtime.delivery.ledger import is_in_inbox
from grantha_runtime.errors import Misconfigured
from grantha_runtime.log import Log, Positions
from grantha_runtime.storage.database import Db, scalar

_LAST_RECEIPTS = 20


def note_marks(db: Db, positions: Positions) -> None:
    db.execute(
        """INSERT INTO runtime.marks AS kept
           SELECT * FROM unnest(%s::text[], %s::int[], %s::bigint[]) ORDER BY 1, 2
           ON CONFLICT (topic, partition) DO UPDATE SET next = excluded.next
           WHERE excluded.next > kept.next""",
        [
            [topic for topic, _ in positions],
            [partition for _, partition in positions],
            list(positions.values()),
        ],
    )


def check_log_is_whole(db: Db, log: Log) -> Positions:
    """Refuse a log that ends before the positions that the database has marked as read. Gives its ends."""
    if not scalar(db, "SELECT to_regclass('runtime.marks')"):  # a database of format 1, before its upgrade
        return {}
    marks = db.execute("SELECT topic, partition, next FROM runtime.marks").fetchall()
    ends = log.ends([topic.name for topic in TOPICS])
    if lost := sum(max(0, mark - ends.get((topic, partition), 0)) for topic, partition, mark in marks):
        raise Misconfigured(
            f"The log is behind this database: it lacks at least {lost:,} events that the database has seen. "
            "Check GRANTHA_KAFKA_BOOTSTRAP, or restore a later log. To go on without those events, save "
            "`grantha export --all`, stop the services and run `grantha rebuild --all`."
        )
    return ends


def check_agreement(db: Db, log: Log) -> None:
    """Also refuse a database that is behind: one whose inbox lacks an input that has a receipt in the log."""
    ends = check_log_is_whole(db, log)
    tails = {place: max(0, end - _LAST_RECEIPTS) for place, end in ends.items()}
    handled = list(_handled(log, tails))
    query = f"""SELECT true FROM unnest(%s::text[], %s::text[]) AS receipt (service, event_id)
                WHERE NOT {is_in_inbox("receipt.service", "receipt.event_id")}"""
    if handled and scalar(db, query, map(list, zip(*handled, strict=True))):
        raise Misconfigured(
            "This database is behind its log, as after restoring an old backup of it. "
            "Stop the services and run `grantha rebuild --all`, which makes it again from the log."
        )


def _handled(log: Log, start: Positions) -> Iterator[tuple[str, str]]:
    for message in log.read(["receipts"], start):
        with suppress(ValueError, AttributeError):
            receipt = parse_event(message.value).data
            yield from ((receipt.service, event_id) for event_id in receipt.handled[-1:])
