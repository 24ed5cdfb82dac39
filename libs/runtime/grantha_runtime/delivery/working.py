"""Doing a job. Brief ones end together, since a transaction each would cost more than their work."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event as Flag, Timer

import structlog

from grantha_runtime.delivery import jobs
from grantha_runtime.delivery.effects import Effects
from grantha_runtime.errors import is_outage
from grantha_runtime.service import AnyEvent, Finish, Service
from grantha_runtime.storage.database import Db
from grantha_runtime.telemetry.tracing import ids_of, traced

_MOST_JOBS, _MOST_SECONDS = 100, 1.0

_Done = tuple[jobs.Job, Finish]


def do_job(effects: Effects, db: Db, job: jobs.Job, stop: Flag, connect: Callable[[], Db]) -> list[AnyEvent]:
    """Do the job, and the brief ones after it. Returns their events. Only a failure of `job` is raised."""
    service = effects.service
    most = min(_MOST_JOBS, service.settings.batch_size) - 1
    with _at_work(service, job) as first:
        done = [(first, service.work(db, first.event))]
        if not service.is_brief(db, first.event):
            return _end(effects, db, done)
        with jobs.lease_following(db, service.name, job, most) as following:
            with _unless_stuck(effects, connect, done):
                for each in _along_with(first.event, service, db, following, stop):
                    done.append(each)
            return _end(effects, db, done)


@contextmanager
def _unless_stuck(effects: Effects, connect: Callable[[], Db], done: list[_Done]) -> Iterator[None]:
    """If a job proves slow, those that are done end without it. A job ends once, whoever tries."""

    def end() -> None:
        with suppress(Exception), connect() as db:  # the worker meets any fault again
            _end(effects, db, done.copy())

    timer = Timer(2 * _MOST_SECONDS, end)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _along_with(
    first: AnyEvent, service: Service, db: Db, following: Iterable[jobs.Job], stop: Flag
) -> Iterator[_Done]:
    """Work on the following jobs. One that fails stays queued, and its failure counts at its own turn."""
    deadline = time.monotonic() + _MOST_SECONDS
    try:
        for job in following:
            is_alike = job.event.correlationid == first.correlationid and service.is_brief(db, job.event)
            if not is_alike or job.failures or stop.is_set() or time.monotonic() > deadline:
                return
            with _at_work(service, job) as own:
                finish = service.work(db, own.event)
            yield own, finish
    except Exception as error:
        if is_outage(error):
            raise


def _end(effects: Effects, db: Db, done: Sequence[_Done]) -> list[AnyEvent]:
    try:
        effects.finish_all(db, done)
    except Exception as error:
        if len(done) == 1 or is_outage(error):
            raise
        return _end(effects, db, done[: len(done) // 2])
    return [job.event for job, _ in done]


@contextmanager
def _at_work(service: Service, job: jobs.Job) -> Iterator[jobs.Job]:
    with (
        traced(service.name, "work on", [job.event]) as (event,),
        structlog.contextvars.bound_contextvars(**ids_of(event)),
    ):
        yield job._replace(event=event)
