"""Reading the log's whole history as events."""

from collections.abc import Collection, Iterator, Sequence

from grantha_contracts.envelope import parse_event
from grantha_runtime.delivery.loop import head_of
from grantha_runtime.log import Log, Message
from grantha_runtime.service import AnyEvent


class UnreadableEvent(Exception):
    def __init__(self, event_id: str, finding: str) -> None:
        super().__init__(
            f"{finding}\nNothing was changed. Upgrade grantha if a later release wrote it, "
            f"or leave it out with --skip {event_id}"
        )
        self.event_id, self.finding = event_id, finding


class History:
    """Iterating over it a second time gives only the events that were appended since the first."""

    def __init__(self, log: Log, topics: Sequence[str], skip: Collection[str] = ()) -> None:
        """Messages with an id in `skip` may be unreadable. Any other such raises UnreadableEvent."""
        self.positions: dict[tuple[str, int], int] = {}
        self.count = 0
        self._log = log
        self._topics = topics
        self._skip = skip

    def __iter__(self) -> Iterator[tuple[Message, AnyEvent]]:
        for message in self._log.read(self._topics, dict(self.positions)):
            self.positions[message.topic, message.partition] = message.offset + 1
            try:
                event = parse_event(message.value)
            except ValueError as error:
                if (head := head_of(message.value)).id in self._skip:
                    continue
                cause = " ".join(str(error).splitlines()[:3])
                raise UnreadableEvent(
                    head.id,
                    f"Event {head.id} (topic {message.topic}, partition {message.partition}, offset "
                    f"{message.offset}) can't be read: {cause}",
                ) from error
            self.count += 1
            yield message, event
