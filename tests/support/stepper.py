"""All seven services' real handlers in one thread, taking turns and batches by a seeded lot."""

from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import groupby

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_contracts.envelope import parse_event
from grantha_contracts.topics import READERS, SUBMITTER
from grantha_runtime.delivery import jobs, ledger
from grantha_runtime.delivery.effects import Effects
from grantha_runtime.service import NotYet


class Stepper(ExitStack):
    def __init__(self, store, kinds, chance):
        super().__init__()
        self.store, self.kinds, self.chance, self.events = store, kinds, chance, []
        self._effects = {
            kind.name: Effects(self.enter_context(closing(store.service(kind)))) for kind in kinds
        }
        self._dbs = {name: self.enter_context(store.connect(name)) for name in self._effects}
        self._log = self.enter_context(store.connect())
        self._queues = {name: [] for name in self._effects}
        self.catalogue = Catalogue(self._dbs["projector"])

    def carry_out(self, payloads):
        """The payloads that follow. A service gets each key in order, and the keys interleaved anyhow."""
        start = len(self.events)
        replace(self.store, log=self).stage(payloads)
        ledger.relay(self._dbs[SUBMITTER], self, SUBMITTER)
        while busy := sorted(ledger.backlog(self._dbs[SUBMITTER])):
            name = self.chance.choice(busy)
            if self._queues[name] and self.chance.random() < 0.7:
                self._deliver(name)
            else:
                self._work(name)
            ledger.relay(self._dbs[name], self, name)
        return [event.data for event in self.events[start:]]

    def read(self, topics):
        return self.store.log.read(topics)

    def append(self, messages):
        with self._log.transaction():
            self.store.log.append_at_commit(self._log, messages)
        for message in (each for each in messages if each.topic != "receipts"):
            self.events.append(event := parse_event(message.value))
            for reader in READERS[event.type]:
                self._queues[reader].append((message.topic, event))

    def _deliver(self, name):
        queue = self._queues[name]
        turn = {(topic, event.subject): self.chance.random() for topic, event in queue}
        queue.sort(key=lambda each: turn[each[0], each[1].subject])
        size = len(queue) if name == "projector" else self.chance.randint(1, len(queue))
        batch, queue[:] = [event for _, event in queue[:size]], queue[size:]
        for _, run in groupby(batch, key=lambda event: event.correlationid):
            self._effects[name].apply(self._dbs[name], list(run))

    def _work(self, name):
        db, effects = self._dbs[name], self._effects[name]
        with jobs.lease(db, name) as job, suppress(NotYet):
            if job:
                effects.finish(db, job, effects.service.work(db, job.event))
