"""Waiting for the rest of a request, so that a service never acts on a state that it only passes through."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from grantha_contracts.events.deferrals import Deferred
from grantha_runtime.delivery import ledger
from grantha_runtime.service import AnyEvent, NotYet, in_parts
from grantha_runtime.settings import Settings
from grantha_runtime.storage.database import Db

_LONGEST = 15
"""The longest wait, as a multiple of `settle_seconds`. A long harvest shows its first krithis by then."""
_SOONEST_LOOK, _LATEST_LOOK = 0.05, 2.0
_EVENT_SECONDS = 0.0005
"""No service upstream is quicker than this, so a long backlog is not looked at as often."""


@dataclass
class Deferring:
    service: str
    upstream: Sequence[str]
    kind: type[Deferred]
    """One of the service's `slow` inputs."""
    settings: Settings
    _moved: dict[str, tuple[int, float]] = field(default_factory=dict)

    def is_more_to_come(self, db: Db, event: AnyEvent) -> bool:
        return any(ledger.still_to_come(db, self.service, event.correlationid, self.upstream))

    def defer(self, cause: AnyEvent, ids: Iterable[str]) -> Iterator[AnyEvent]:
        for part in in_parts(ids, self.settings.batch_size):
            yield cause.causes(self.kind(request_id=cause.correlationid, ids=tuple(part)))

    def wait(self, db: Db, event: AnyEvent) -> None:
        """From `work`. Raises NotYet until the services upstream are done, stuck or too slow."""
        request, now = event.correlationid, time.monotonic()
        upstream, own = ledger.still_to_come(db, self.service, request, self.upstream)
        if not (upstream or own):
            self._moved.pop(request, None)
            return
        if self._moved.get(request, (None,))[0] != upstream:
            self._moved[request] = upstream, now
        still, age = now - self._moved[request][1], (datetime.now(UTC) - event.time).total_seconds()
        if own or max(still, age / _LONGEST) < self.settings.settle_seconds:
            raise NotYet(min(max(age / 20, upstream * _EVENT_SECONDS, _SOONEST_LOOK), _LATEST_LOOK))
