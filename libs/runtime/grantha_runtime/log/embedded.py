"""The log as a PostgreSQL table, with one partition a topic."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from threading import Event as Flag

from grantha_runtime.log import Message, Positions
from grantha_runtime.log.notices import notices
from grantha_runtime.log.packs import Pack, packs_of
from grantha_runtime.settings import Settings
from grantha_runtime.storage.database import (
    Db,
    connect,
    release_session_lock,
    scalar,
    try_session_lock,
)
from grantha_runtime.storage.migrate import migrate
from grantha_runtime.storage.presence import be_present

_LOOK_SECONDS = 0.5  # an append wakes its readers, but not a replica that dies
_END = "SELECT coalesce(max(position), 0) FROM messages"
# With `topic = ...` the planner walks the primary key, and a quiet topic costs the whole log.
_NEXT = """
    SELECT position, topic, key, sizes, body FROM (
        SELECT next.*, sum(unread) OVER (ORDER BY position) - unread AS before
        FROM unnest(%(topics)s::text[], %(starts)s::bigint[]) AS wanted (topic, start), LATERAL (
            SELECT *, least(coalesce(cardinality(sizes), 1), position - start + 1) AS unread FROM messages
            WHERE (topic, position) >= (wanted.topic, start) AND topic <= wanted.topic
            ORDER BY topic, position LIMIT %(size)s) AS next) AS counted
    WHERE before < %(size)s ORDER BY position"""
_LAST_OF_TOPIC = """(
    SELECT position FROM messages WHERE topic BETWEEN name AND name
    ORDER BY topic DESC, position DESC LIMIT 1)"""
_IS_BEHIND = f"""
    SELECT bool_or(
        coalesce((SELECT position FROM offsets WHERE (reader, topic) = (%s, name)), 0) <= {_LAST_OF_TOPIC})
    FROM unnest(%s::text[]) AS name"""


class EmbeddedLog:
    name = "embedded"

    def __init__(self, settings: Settings, database_url: str) -> None:
        self._batch_size = settings.batch_size
        self._connect = partial(connect, database_url, "log")

    def prepare(self) -> None:
        with self._connect() as db:
            migrate(db, "log", "grantha_runtime.log")

    def append(self, messages: Sequence[Message]) -> None:
        with self._connect() as db:
            self.append_at_commit(db, messages)

    def append_at_commit(self, db: Db, messages: Sequence[Message]) -> None:
        packs = list(packs_of(messages))
        db.execute(
            "INSERT INTO log.uncommitted VALUES (DEFAULT, %b::text[], %s::int[], %s::int[], %b::bytea[])",
            [
                [pack.topic for pack in packs],
                [size for pack in packs for size in pack.sizes],
                [len(pack.sizes) for pack in packs],
                [pack.body for pack in packs],
            ],
        )

    def consume(
        self,
        reader: str,
        topics: Sequence[str],
        handle: Callable[[Sequence[Message]], None],
        stop: Flag,
        joined: Flag | None = None,
    ) -> None:
        with closing(self._connect()) as db, notices(db, topics, stop) as wait:
            be_present(db)
            db.execute("SET synchronous_commit = off")  # an offset that is lost only repeats a batch
            (joined or Flag()).set()
            while not stop.is_set():
                if not self._deliver(db, reader, topics, handle):
                    wait(_LOOK_SECONDS)

    def read(self, topics: Sequence[str], start: Positions | None = None) -> Iterator[Message]:
        positions = dict(start or {})
        with self._connect() as db:
            end = scalar(db, _END)
            while batch := [
                message for message in self._next(db, topics, positions) if message.offset <= end
            ]:
                yield from batch
                positions |= _after(batch)

    def ends(self, topics: Sequence[str]) -> Positions:
        query = f"SELECT name, coalesce({_LAST_OF_TOPIC} + 1, 0) FROM unnest(%s::text[]) AS name"
        with self._connect() as db:
            return {(topic, 0): end for topic, end in db.execute(query, [list(topics)])}

    def weaknesses(self) -> list[str]:
        return []

    def seek(self, reader: str, positions: Positions) -> None:
        with self._connect() as db:
            _store(db, reader, positions)

    def close(self) -> None:
        """It keeps no connection between calls."""

    def _deliver(
        self, db: Db, reader: str, topics: Sequence[str], handle: Callable[[Sequence[Message]], None]
    ) -> bool:
        is_behind = scalar(db, _IS_BEHIND, [reader, list(topics)])
        if not (is_behind and try_session_lock(db, f"log/read/{reader}")):
            return False
        try:
            rows = db.execute("SELECT topic, position FROM offsets WHERE reader = %s", [reader])
            if batch := self._next(db, topics, {(topic, 0): position for topic, position in rows}):
                handle(batch)
                _store(db, reader, _after(batch))
            return bool(batch)
        finally:
            release_session_lock(db, f"log/read/{reader}")

    def _next(self, db: Db, topics: Sequence[str], positions: Positions) -> list[Message]:
        starts = {topic: positions.get((topic, 0), 0) for topic in topics}
        asked = {"topics": list(starts), "starts": list(starts.values()), "size": self._batch_size}
        rows = db.execute(_NEXT, asked, binary=True)
        messages = (each for row in rows for each in _messages_in(*row))
        return list(
            islice((each for each in messages if each.offset >= starts[each.topic]), self._batch_size)
        )


def _messages_in(
    position: int, topic: str, key: str, sizes: list[int] | None, body: bytes
) -> Iterable[Message]:
    """A row without sizes is from the first release, and holds one message as it is."""
    return Pack(topic, sizes, body).messages(position) if sizes else [Message(topic, key, body, 0, position)]


def _after(batch: Sequence[Message]) -> dict[tuple[str, int], int]:
    return {(message.topic, 0): message.offset + 1 for message in batch}


def _store(db: Db, reader: str, positions: Positions) -> None:
    db.execute(
        """INSERT INTO offsets SELECT %s, * FROM unnest(%s::text[], %s::bigint[])
           ON CONFLICT (reader, topic) DO UPDATE SET position = excluded.position""",
        [reader, [topic for topic, _ in positions], list(positions.values())],
    )
