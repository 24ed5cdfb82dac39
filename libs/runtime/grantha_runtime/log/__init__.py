"""The log: what Kafka and the embedded table both provide."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from threading import Event as Flag
from typing import NamedTuple, Protocol, runtime_checkable

from grantha_runtime.storage.database import Db

Positions = Mapping[tuple[str, int], int]
"""The next offset to read, by topic and partition."""


class Message(NamedTuple):
    topic: str
    key: str
    value: bytes
    partition: int = 0
    offset: int = -1


class Log(Protocol):
    """Keeps messages for ever, in order per topic and key."""

    name: str

    def prepare(self) -> None:
        """Create what is missing. Raises Misconfigured if the log would lose messages."""

    def append(self, messages: Sequence[Message]) -> None:
        """Returns once all are durable. After Unavailable, any of them may be."""

    def consume(
        self,
        reader: str,
        topics: Sequence[str],
        handle: Callable[[Sequence[Message]], None],
        stop: Flag,
        joined: Flag | None = None,
    ) -> None:
        """Deliver batches until `stop`, sharing them among the replicas of `reader`.

        A batch is acknowledged when `handle` returns. If it raises, so does this, and the batch is
        delivered again next time. `joined` is set while this replica is a member of its group.
        """

    def read(self, topics: Sequence[str], start: Positions | None = None) -> Iterator[Message]:
        """Everything that is in the topics now. No reader's position moves."""

    def ends(self, topics: Sequence[str]) -> Positions:
        """Where the next message of each partition will stand, or earlier."""

    def weaknesses(self) -> list[str]:
        """How it could lose events, or keep a service from them, each with its remedy."""

    def seek(self, reader: str, positions: Positions) -> None:
        """Move a reader that is not running."""

    def close(self) -> None: ...


@runtime_checkable
class Apart(Protocol):
    """A log that is kept apart from the database, so it records for itself which store it belongs to."""

    def owner(self) -> str | None:
        """The id of the first store that claimed it."""

    def claim(self, store_id: str) -> str:
        """Returns the owner's id, which is another if another store came first."""


@runtime_checkable
class InDatabase(Protocol):
    """A log that is kept in the services' own database, so that it needs no outbox."""

    def append_at_commit(self, db: Db, messages: Sequence[Message]) -> None:
        """As part of the caller's transaction: they follow whatever is committed before it."""
