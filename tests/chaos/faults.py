"""A deployment on its own brokers and database, and the things that go wrong with it."""

import signal
import time
from contextlib import suppress
from functools import partial
from itertools import islice

import psycopg
from confluent_kafka.admin import AdminClient

from grantha_contracts.topics import SERVICES, TOPICS
from grantha_runtime.errors import Unavailable
from tests.support.disk import filled


class Faults:
    def __init__(self, grantha, store, brokers, postgres, chance, output, disk):
        """`disk` is the small one that holds the database and the blobs, if there is one."""
        self._grantha, self._store, self._brokers, self._postgres = grantha, store, brokers, postgres
        self._disk = disk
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
                "lose the canon's leader": self.lose_leader,
                "pause a broker": lambda: self.pause(self._chance.choice([*self._brokers.values()]).process),
                "pause a service": lambda: self.pause(self._chance.choice(self._processes())),
                "cut the connections to PostgreSQL": self.cut_connections,
                "crash PostgreSQL": self.crash_postgres,
                "add a replica": self.add_replica,
                "remove a replica": self.remove_replica,
                "deliver duplicates": self.duplicate,
            }
            kinds |= {"fill the disk": self.fill_disk} if self._disk else {}
            yield from self._chance.sample(list(kinds.items()), len(kinds))

    def kill(self, name):
        victim = self._take(name)
        victim.kill()
        victim.wait()
        self._start(name)

    def lose_leader(self):
        """It comes back by itself, and the next faults may strike before it has."""
        for broker in self._brokers.values():
            broker.await_it()
        settings = self._store.settings
        admin = AdminClient({"bootstrap.servers": settings.kafka_bootstrap, "log_level": 0})
        partitions = admin.list_topics(timeout=60).topics[f"{settings.topic_prefix}.canon"].partitions
        leader = self._brokers.get(self._chance.choice([*partitions.values()]).leader, self._brokers[1])
        leader.kill()
        leader.launch()

    def pause(self, process):
        """For longer than a consumer's session."""
        process.send_signal(signal.SIGSTOP)
        time.sleep(self._chance.uniform(3, 6))
        process.send_signal(signal.SIGCONT)

    def cut_connections(self):
        with suppress(psycopg.OperationalError), self._store.connect() as db:
            others = "backend_type = 'client backend' AND pid <> pg_backend_pid()"
            db.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")

    def fill_disk(self):
        with filled(self._disk):
            time.sleep(self._chance.uniform(1, 3))
        self.crash_postgres()  # it may have ended, as it does when it can't write its log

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
        ended = [p for replicas in self._replicas.values() for p in replicas if p.poll() is not None]
        ended += [
            p for p in self._leaving if p.poll() not in (None, 0, -signal.SIGTERM, 128 + signal.SIGTERM)
        ]
        assert not ended, f"ended of their own accord: {[(p.args[-1], p.returncode) for p in ended]}"

    def _start(self, name):
        self._replicas[name].append(self._grantha.start("run", name, stderr=self._output))

    def _take(self, name):
        self.assert_none_has_died()
        return self._replicas[name].pop(self._chance.randrange(len(self._replicas[name])))

    def _processes(self):
        return [*self._leaving, *(process for each in self._replicas.values() for process in each)]
