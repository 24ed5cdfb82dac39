"""What the routes share: the read models, and the way into the log."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from copy import copy
from threading import Lock
from typing import Annotated, Literal

from fastapi import Depends, Header, Request, Response

from grantha_application.requests.undoing import is_undoable
from grantha_catalogue.reports.impact import Impact
from grantha_contracts.model import Model
from grantha_contracts.payload import Payload
from grantha_runtime.delivery import ledger
from grantha_runtime.delivery.claims import LastSeen
from grantha_runtime.storage.database import open_pool
from grantha_runtime.store.opening import Store
from grantha_web.models import ReadModels
from grantha_web.problems import Problem

DryRun = Callable[[Payload | Sequence[Payload]], Impact]
_LOG_SECONDS, _EFFECT_SECONDS = 4, 8


class Receipt(Model):
    correlation_id: str
    """For an import or a harvest, the batch's id."""
    status: Literal["done", "logged", "queued"]
    """`done`: its effects can be read. `logged`: the services are at work. `queued`, with 202: it is
    safe in the database, and goes to the log when the broker is back."""
    can_be_undone: bool = False
    """Whether a POST to `/v1/admin/decisions/{correlationId}/undo` can undo it, once it is done."""


class Desk(ReadModels):
    def __init__(self, store: Store, dry_run: DryRun) -> None:
        super().__init__(store.database_url)
        self.store = store
        self.curator_pool = open_pool(store.database_url, "curator", size=4)
        self._dry_run, self._in_dry_run = dry_run, Lock()
        self._courier = ThreadPoolExecutor(1)
        self.last_seen: LastSeen | None = None
        self.response = Response()

    def close(self) -> None:
        self._courier.shutdown(cancel_futures=True)
        super().close()
        self.curator_pool.close()

    def submit(
        self, payloads: Sequence[Payload], batch_id: str | None = None, *, is_slow: bool = False
    ) -> Receipt:
        """Returns once the events have had their effects, or after a few seconds. The receipt says which."""
        correlation_id = self.store.stage(payloads, batch_id, self.last_seen)
        sending = self._courier.submit(self.store.send_staged)
        if wait([sending], _LOG_SECONDS).not_done or sending.exception():
            sending.cancel()  # the curator's own relay goes on trying
            self.response.status_code = 202
            return Receipt(correlation_id=correlation_id, status="queued")
        deadline = time.monotonic() + (1 if is_slow else _EFFECT_SECONDS)
        with self.curator_pool.connection() as db:
            while (backlog := ledger.backlog(db, correlation_id)) and time.monotonic() < deadline:
                time.sleep(0.04)
        return Receipt(
            correlation_id=correlation_id,
            status="logged" if backlog else "done",
            can_be_undone=is_undoable(payloads),
        )

    def dry_run(self, request: Payload | Sequence[Payload]) -> Impact:
        if not self._in_dry_run.acquire(blocking=False):
            raise Problem(409, "Another dry run is under way. Try again when it has ended.")
        try:
            return self._dry_run(request)
        finally:
            self._in_dry_run.release()


def _desk(
    request: Request,
    response: Response,
    grantha_seen: Annotated[
        int | None, Header(ge=0, lt=2**63, description="From the answer on which you decide.")
    ] = None,
) -> Desk:
    """A copy of the desk for one request. It won't overturn a decision that the author has not seen."""
    desk: Desk = copy(request.app.state.desk)
    desk.response, user = response, request.state.user
    desk.last_seen = (
        LastSeen(request.state.seen, user.name) if grantha_seen is None else LastSeen(grantha_seen)
    )
    return desk


accepts_seen = Depends(_desk)
"""For a route that changes nothing, but whose released form takes the header `Grantha-Seen`."""
TheDesk = Annotated[Desk, accepts_seen]
