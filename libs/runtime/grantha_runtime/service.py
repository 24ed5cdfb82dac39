"""What a service gives the runtime."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, NamedTuple, TypeVar

from grantha_contracts.envelope import Event, P
from grantha_contracts.payload import Payload
from grantha_runtime.settings import Settings
from grantha_runtime.storage.blobs import Blobs
from grantha_runtime.storage.database import Db

T = TypeVar("T")
AnyEvent = Event[Any]
FLUSH = None
"""Yielded by `decide` to have its outputs so far recorded, before it reads its tables again."""
Finish = Callable[[Db], Iterable[Payload]]


def payloads(events: Iterable[AnyEvent], kind: type[P]) -> list[P]:
    return [event.data for event in events if isinstance(event.data, kind)]


def in_parts(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part


class NotYet(Exception):
    """Raised by `work` to put its job back for a while. It is not counted as a failure.

    A `parked` job waits for a person, so no one waits for it or for the jobs behind it.
    """

    def __init__(self, seconds: float, *, parked: bool = False) -> None:
        super().__init__(seconds)
        self.parked = parked
        self.seconds = seconds


class Gauge(NamedTuple):
    """A metric that is read from the database when it is asked for."""

    name: str
    about: str
    measure: Callable[[Db], Iterable[tuple[float, dict[str, str]]]]


@dataclass
class Service:
    """A batch is one transaction: `record(inputs)`, `decide(inputs)`, then `record(outputs)`.

    A batch holds new events of one correlation id, of the types that the topic table gives the
    service. `db` has the service's own schema on its path, migrated from the `migrations` folder of
    the package that gives it its `name`.
    """

    name: ClassVar[str]
    slow: ClassVar[tuple[type[Payload], ...]] = ()
    """Inputs that become jobs: they are recorded, and go to `work` instead of `decide`."""
    exclusive: ClassVar[tuple[type[Payload], ...]] = ()
    """Inputs that reach past their own key. They lock out the other replicas; others lock their key."""
    workers: ClassVar[int] = 1
    gauges: ClassVar[tuple[Gauge, ...]] = ()

    settings: Settings
    blobs: Blobs

    def __post_init__(self) -> None:
        """Read the service's own settings here, so that a wrong one stops it at the start."""

    def record(self, db: Db, events: Sequence[AnyEvent]) -> None:
        """Fold facts into the service's tables: its inputs, and its own outputs.

        A rebuild calls nothing else, with events in any order and some twice. So this decides
        nothing, calls nothing outside, and lets the highest version win.
        """

    def decide(self, db: Db, events: Sequence[AnyEvent]) -> Iterable[AnyEvent | None]:
        """The outputs, each made with `cause.causes(payload)`. It leaves the tables to `record`.

        A long run of outputs is recorded in parts while it is still being yielded.
        """
        return ()

    def work(self, db: Db, event: AnyEvent) -> Finish:
        """Do a slow input's work, outside any transaction and in order per key.

        What it returns is called in the transaction that ends the job, and gives the outputs.
        """
        raise NotImplementedError

    def is_brief(self, db: Db, event: AnyEvent) -> bool:
        """Whether this job takes a moment and waits for nothing, so that it may end along with others."""
        return False

    def record_history(self, db: Db, parts: Iterable[Sequence[AnyEvent]]) -> None:
        """A rebuild's batches, in one transaction. What is derived from the tables may wait for the last."""
        for events in parts:
            self.record(db, events)

    def count(self, events: Sequence[AnyEvent]) -> None:
        """Add to metrics, once a batch is committed. An event that is delivered twice counts twice."""

    def close(self) -> None:
        """Release what the service opened."""

    @property
    def package(self) -> str:
        named = next(kind for kind in type(self).__mro__ if "name" in vars(kind))
        return named.__module__.partition(".")[0]
