"""A deployment on its own broker and database, and the things that go wrong with it."""

import signal
import time
from contextlib import suppress
from functools import partial
from itertools import islice

from grantha_contracts.topics import SERVICES, TOPICS
from grantha_runtime._errors import Unavailable


class Faults:
    def __init__(self, grantha, store, broker, postgres, chance, output):
        self._grantha, self._store, self._broker, self._postgres = grantha, store, broker, postgres
        self._chance, self._output = chance, output
        self._replicas = {name: [] for name in SERVICES}
        self._leaving = []

    def __enter__(self):
        for name in SERVICES:
            self._start(name)
        return self

    def __exit__(self, *_):
        for process in self._processes():
            process.kill()
            process.wait()

    def endlessly(self):
        """Names and faults, in shuffled rounds that each hold every kind."""
        while True:
            kinds = {f"kill the {name}": partial(self.kill, name) for name in SERVICES} | {
                "crash the broker": self.crash_broker,
                "crash PostgreSQL": self.crash_postgres,
                "add a replica": self.add_replica,
                "remove a replica": self.remove_replica,
                "deliver duplicates": self.duplicate,
            }
            yield from self._chance.sample(list(kinds.items()), len(kinds))

    def kill(self, name):
        victim = self._take(name)
        victim.kill()
        victim.wait()
        self._start(name)

    def crash_broker(self):
        self._broker.kill()
        self._broker.start()

    def crash_postgres(self):
        self._postgres.stop("immediate")
        time.sleep(self._chance.uniform(0, 1))
        self._postgres.start()

    def add_replica(self):
        self._start(self._chance.choice(SERVICES))

    def remove_replica(self):
        name = max(self._chance.sample(SERVICES, len(SERVICES)), key=lambda name: len(self._replicas[name]))
        self._leaving.append(self._take(name))
        self._leaving[-1].send_signal(signal.SIGTERM)
        if not self._replicas[name]:
            self._start(name)

    def duplicate(self):
        for topic in TOPICS:
            with suppress(Unavailable):
                old = list(islice(self._store.log.read([topic.name]), 300))
                self._store.log.append(self._chance.sample(old, min(len(old), 25)))

    def assert_none_has_died(self):
        """An outage is waited out, so only a fault ends a process. SIGTERM may come before its handler."""
        ended = [p.args for replicas in self._replicas.values() for p in replicas if p.poll() is not None]
        ended += [p.args for p in self._leaving if p.poll() not in (None, 0, -signal.SIGTERM)]
        assert not ended, f"ended of their own accord: {ended}"

    def _start(self, name):
        self._replicas[name].append(self._grantha.start("run", name, stderr=self._output))

    def _take(self, name):
        self.assert_none_has_died()
        return self._replicas[name].pop(self._chance.randrange(len(self._replicas[name])))

    def _processes(self):
        return [*self._leaving, *(process for each in self._replicas.values() for process in each)]
