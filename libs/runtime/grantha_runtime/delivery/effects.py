"""The transactions of one service. Each commits inbox, state and outputs together, or nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from uuid import uuid4

from grantha_contracts.envelope import Event, Head, new_event, parse_event
from grantha_contracts.events.operations import (
    EventDeadLettered,
    InputsHandled,
    ReplayRequested,
    RetryRequested,
)
from grantha_contracts.ids import derive_id
from grantha_contracts.topics import is_for
from grantha_runtime.delivery import jobs, ledger
from grantha_runtime.log import Log
from grantha_runtime.service import FLUSH, AnyEvent, Finish, Service
from grantha_runtime.storage.database import HELD_LOCKS, Db, lock, lock_all


def lock_service(db: Db, service: str, *, shared: bool = False) -> None:
    """Every transaction of a service holds this, so taking it alone pauses all the replicas."""
    lock(db, f"service/{service}", shared=shared)


def in_a_transaction(db: Db, services: Iterable[str]) -> bool:
    """Whether any of these services has events in hand now. One lot or replay may take it minutes."""
    query = f"""SELECT FROM unnest(%s::text[]) AS name
                WHERE hashtextextended('service/' || name, 0) IN ({HELD_LOCKS})"""
    return bool(db.execute(query, [list(services)]).rowcount)


def concerns(service: str, event: AnyEvent) -> bool:
    return is_for(service, event.data)


@dataclass(frozen=True)
class Effects:
    service: Service
    log: Log | None = field(default=None, kw_only=True)

    def apply(self, db: Db, events: Sequence[AnyEvent]) -> None:
        """Handle those of the events, all of one correlation id, that the service hasn't yet."""
        name = self.service.name
        with db.transaction():
            self._lock(db, events)
            new = ledger.admit(db, name, (event.id for event in events))
            fresh = list({event.id: event for event in events if event.id in new}.values())
            if not fresh:
                return
            fresh += list(self._retried(db, fresh))
            inputs = [event for event in fresh if concerns(name, event)]
            quick = [event for event in inputs if not isinstance(event.data, self.service.slow)]
            slow = [event for event in inputs if isinstance(event.data, self.service.slow)]
            self.service.record(db, inputs)
            if slow:
                jobs.enqueue(db, name, slow)
            if quick := [event for event in quick if not isinstance(event.data, RetryRequested)]:
                self._emit(db, self.service.decide(db, quick))
            if done := [event for event in fresh if not isinstance(event.data, self.service.slow)]:
                self._receipt(db, done[0], InputsHandled(service=name, handled=tuple(e.id for e in done)))

    def finish(self, db: Db, job: jobs.Job, finish: Finish) -> None:
        self.finish_all(db, [(job, finish)])

    def finish_all(self, db: Db, done: Sequence[tuple[jobs.Job, Finish]]) -> None:
        """Jobs of one correlation id, each of another key."""
        with db.transaction():
            self._lock(db, [job.event for job, _ in done])
            ended = jobs.end_all(db, [job for job, _ in done])
            if own := [(job.event, finish) for job, finish in done if job.id in ended]:
                self._emit(db, (event.causes(each) for event, finish in own for each in finish(db)))
                handled = tuple(event.id for event, _ in own)
                self._receipt(db, own[0][0], InputsHandled(service=self.service.name, handled=handled))

    def dead_letter(
        self, db: Db, message: bytes, head: Head, error: Exception, job: jobs.Job | None = None
    ) -> None:
        """Set aside a message, with its reason. Its `head` is the whole event if it could be read."""
        name = self.service.name
        cause = head if isinstance(head, Event) else None
        reason = f"{type(error).__name__}: {error}"[:4000].encode(errors="replace").decode()
        letter = EventDeadLettered(
            service=name,
            event_id=head.id,
            event_type=head.type,
            subject=head.subject[:200],
            reason=reason,
            message=self.service.blobs.put(message),
        )
        event = cause.causes(letter) if cause else new_event(letter, str(uuid4()))
        event = event.but(id=derive_id(event.id, event.correlationid))  # it may die again when retried
        with db.transaction():
            if jobs.end(db, job) if job else ledger.admit(db, name, [head.id]):
                # A letter about a letter would go round for ever. The receipt still shows it.
                if head.type != EventDeadLettered.TYPE:
                    self._send(db, [event])
                self._receipt(db, event, InputsHandled(service=name, dead_lettered=(head.id,)))

    def _lock(self, db: Db, events: Sequence[AnyEvent]) -> None:
        reaching: tuple[type, ...] = (*self.service.exclusive, ReplayRequested, RetryRequested)
        is_exclusive = any(isinstance(event.data, reaching) for event in events)
        lock_service(db, self.service.name, shared=not is_exclusive)
        if not is_exclusive:
            lock_all(db, (f"{self.service.name}/{event.subject}" for event in events))

    def _retried(self, db: Db, events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
        """The dead letters that are asked for again, moved to their request's correlation id."""
        for request in events:
            if isinstance(request.data, RetryRequested) and request.data.service == self.service.name:
                letter = parse_event(self.service.blobs.get(request.data.message))
                letter = letter.but(correlationid=request.correlationid)
                ledger.reopen(db, self.service.name, letter.id, letter.correlationid)
                yield letter
                yield from self._retried(db, [letter])  # a retry that fails is a dead letter too

    def _emit(self, db: Db, outputs: Iterable[AnyEvent | None]) -> None:
        part: list[AnyEvent] = []
        for output in chain(outputs, [FLUSH]):
            part += [output] if output else []
            if part and (output is FLUSH or len(part) == self.service.settings.batch_size):
                self._send(db, part)
                self.service.record(db, part)
                part = []

    def _receipt(self, db: Db, cause: AnyEvent, receipt: InputsHandled) -> None:
        ledger.discharge(db, self.service.name, receipt.handled + receipt.dead_lettered)
        self._send(db, [cause.causes(receipt)])

    def _send(self, db: Db, events: Sequence[AnyEvent]) -> None:
        ledger.send(db, self.service.name, events, self.service.settings.max_event_bytes, self.log)
