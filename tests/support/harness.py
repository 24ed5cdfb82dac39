"""Drives one service's transactions by hand, on a real database and with no threads."""

from contextlib import closing
from uuid import uuid4

from grantha_contracts.envelope import Event, new_event, parse_event
from grantha_runtime.delivery import jobs, ledger
from grantha_runtime.delivery.effects import Effects
from grantha_runtime.storage.migrate import drop_schema


class Outputs(list):
    """Stands in for the log, and keeps all but the receipts."""

    def append(self, messages):
        self.extend(parse_event(message.value) for message in messages if message.topic != "receipts")


class Harness:
    def __init__(self, store, kind):
        self._store = store
        self.service = store.service(kind)
        self.history = []

    def give(self, *inputs):
        """Hand over payloads or events as one batch, do the jobs, and return the output payloads."""
        correlation_id = str(uuid4())
        events = [each if isinstance(each, Event) else new_event(each, correlation_id) for each in inputs]
        effects, outputs = Effects(self.service), Outputs()
        with self._store.connect(self.service.name) as db, closing(self.service):
            effects.apply(db, events)
            while self._work(db, effects):
                pass
            ledger.relay(db, outputs, self.service.name)
        self.history += events + outputs
        return [event.data for event in outputs]

    def rebuild(self, order=reversed):
        """Lose the service's tables, and fold them back from its history, in any `order`."""
        with self._store.connect(self.service.name) as db:
            drop_schema(db, self.service.name)
            self.service = self._store.service(type(self.service))
            for event in order(self.history):
                with db.transaction():
                    self.service.record(db, [event])

    def _work(self, db, effects):
        with jobs.lease(db, self.service.name) as job:
            if job:
                effects.finish(db, job, self.service.work(db, job.event))
            return job
