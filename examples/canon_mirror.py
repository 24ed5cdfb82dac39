"""Keeps a SQLite copy of the canon. It needs only the contracts package and confluent-kafka.

python examples/canon_mirror.py BOOTSTRAP canon.db [--once]
"""

import argparse
import json
import sqlite3
from contextlib import closing, suppress

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition

from grantha_contracts.envelope import UnknownEventType, parse_event
from grantha_contracts.events.canon import CanonPublished, CanonRedirected

SCHEMA = """
CREATE TABLE IF NOT EXISTS krithis (id TEXT PRIMARY KEY, revision INTEGER, record TEXT, redirects_to TEXT);
CREATE TABLE IF NOT EXISTS offsets (partition INTEGER PRIMARY KEY, next INTEGER);
"""


def apply(db: sqlite3.Connection, message: bytes) -> None:
    """The highest revision wins, so repeats do no harm. A withdrawn krithi keeps its row for that reason."""
    with suppress(UnknownEventType):  # a later release may add types
        event = parse_event(message).data
        record = json.loads(message)["data"]["composition"] if isinstance(event, CanonPublished) else None
        target = event.into if isinstance(event, CanonRedirected) else None
        db.execute(
            """INSERT INTO krithis VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
               SET revision = excluded.revision, record = excluded.record,
                   redirects_to = excluded.redirects_to
               WHERE excluded.revision > krithis.revision""",
            [event.krithi_id, event.revision, record and json.dumps(record, ensure_ascii=False), target],
        )


def mirror(consumer: Consumer, topic: str, db: sqlite3.Connection, *, once: bool) -> None:
    """Offsets are kept with the copy, in the same transaction, so a crash loses nothing."""
    stored = dict(db.execute("SELECT * FROM offsets").fetchall())
    described = consumer.list_topics(topic, timeout=30).topics[topic]
    if described.error:
        raise KafkaException(described.error)
    behind = set(described.partitions)
    consumer.assign([TopicPartition(topic, each, stored.get(each, OFFSET_BEGINNING)) for each in behind])
    while behind or not once:
        with db:
            for message in consumer.consume(500, timeout=0.5):
                if not (error := message.error()):
                    apply(db, message.value() or b"")
                    place = [message.partition(), (message.offset() or 0) + 1]
                    db.execute("INSERT OR REPLACE INTO offsets VALUES (?, ?)", place)
                elif error.code() == KafkaError._PARTITION_EOF:
                    behind -= {message.partition()}
                else:
                    raise KafkaException(error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bootstrap")
    parser.add_argument("database")
    parser.add_argument("--topic", default="grantha.canon")
    parser.add_argument("--once", action="store_true", help="stop when the copy has caught up")
    options = parser.parse_args()
    consumer = Consumer(
        {
            "bootstrap.servers": options.bootstrap,
            "group.id": "canon-mirror",
            "enable.auto.commit": False,
            "enable.partition.eof": True,
        }
    )
    with closing(consumer), closing(sqlite3.connect(options.database)) as db, suppress(KeyboardInterrupt):
        db.executescript(SCHEMA)
        mirror(consumer, options.topic, db, once=options.once)


if __name__ == "__main__":
    main()
