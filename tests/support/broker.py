"""A real Apache Kafka for tests, benchmarks and `make kafka`."""

import fcntl
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient

ROOT = Path(__file__).resolve().parents[2]
POM = ROOT / "tools/kafka/pom.xml"
_PLAIN_LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule"
_CHEAP_JAVA = ("-Xms256m", "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")


class NoBroker(Exception):
    pass


def no_broker(why):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"no Kafka: {why}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def classpath():
    cached = ROOT / ".cache/kafka.classpath"
    is_fresh = cached.exists() and cached.stat().st_mtime >= POM.stat().st_mtime
    if not (is_fresh and all(Path(jar).exists() for jar in cached.read_text().split(os.pathsep))):
        if not (shutil.which("mvn") and shutil.which("java")):
            raise NoBroker("no GRANTHA_KAFKA_BOOTSTRAP, no Docker engine, and no Java with Maven")
        print("Downloading Apache Kafka's jars with Maven", file=sys.stderr)
        cached.parent.mkdir(exist_ok=True)
        cached.unlink(missing_ok=True)
        command = ["mvn", "-q", "-B", "-f", POM, "dependency:build-classpath", f"-Dmdep.outputFile={cached}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise NoBroker(f"Maven could not resolve Kafka's jars: {done.stdout[-500:]}")
    return cached.read_text()


class LocalBroker:
    """One KRaft node on loopback, which a test may kill and start again."""

    def __init__(self, folder, port=None, password=None, more=()):
        """With a `password`, it admits only the user `grantha`, by SASL."""
        self.bootstrap = f"127.0.0.1:{port or free_port()}"
        self._folder = Path(folder)
        self._java = ["java", *_CHEAP_JAVA, "-cp", classpath()]
        controller = f"127.0.0.1:{free_port()}"
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "listeners": f"PLAINTEXT://{self.bootstrap},CONTROLLER://{controller}",
            "controller.listener.names": "CONTROLLER",
            "log.dirs": self._folder / "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "num.network.threads": 1,
            "num.io.threads": 2,
            "log.cleaner.dedupe.buffer.size": 4 * 2**20,
            "log.index.size.max.bytes": 2**18,
        }
        properties |= dict(more)
        self._credentials = {}
        if password:
            login = f'username="grantha" password="{password}" user_grantha="{password}";'
            properties |= {
                "listener.security.protocol.map": "CLIENTS:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                "listeners": f"CLIENTS://{self.bootstrap},CONTROLLER://{controller}",
                "inter.broker.listener.name": "CLIENTS",
                "sasl.enabled.mechanisms": "PLAIN",
                "sasl.mechanism.inter.broker.protocol": "PLAIN",
                "listener.name.clients.plain.sasl.jaas.config": f"{_PLAIN_LOGIN} required {login}",
            }
            self._credentials = {"security.protocol": "sasl_plaintext", "sasl.mechanism": "PLAIN"}
            self._credentials |= {"sasl.username": "grantha", "sasl.password": password}
        self._config = self._folder / "server.properties"
        self._config.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
        formatting = ["kafka.tools.StorageTool", "format", "-t", "Z3JhbnRoYS10ZXN0LWxvZw", "-c", self._config]
        done = subprocess.run([*self._java, *formatting], capture_output=True, text=True)
        if done.returncode:
            raise NoBroker(f"Kafka needs Java 17 or later: {done.stderr[-500:]}")

    def launch(self):
        with (self._folder / "broker.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*self._java, "kafka.Kafka", self._config], stdout=log, stderr=log
            )

    def start(self):
        self.launch()
        self.await_it()

    def await_it(self):
        output = self._folder / "broker.log"
        admin = AdminClient(
            {"bootstrap.servers": self.bootstrap, "log_level": 0, "reconnect.backoff.max.ms": 300}
            | self._credentials
        )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if admin.list_topics(timeout=1).brokers:
                    return
            except KafkaException:
                time.sleep(0.2)
        self.kill()
        raise NoBroker(f"Kafka did not start: {output.read_text()[-1500:]}")

    def kill(self):
        self.process.kill()
        self.process.wait()


def memory_if_roomy():
    """A lone broker syncs every record, which costs nothing in memory."""
    memory = Path("/dev/shm")
    return memory if os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 4 * 2**30 else None


@contextmanager
def local_broker(port=None, password=None, more=(), under=None):
    with tempfile.TemporaryDirectory(prefix="grantha-kafka-", dir=under) as folder:
        broker = LocalBroker(folder, port, password, more)
        broker.start()
        try:
            yield broker
        finally:
            broker.kill()


@contextmanager
def three_brokers():
    """By node id. Each is a controller too, so any one may go."""
    ports = {node: (free_port(), free_port()) for node in (1, 2, 3)}
    with tempfile.TemporaryDirectory(prefix="grantha-kafka-") as folder, ExitStack() as stack:
        brokers = {}
        for node, (port, controller) in ports.items():
            own = {
                "node.id": node,
                "controller.quorum.voters": ",".join(f"{n}@127.0.0.1:{p}" for n, (_, p) in ports.items()),
                "listeners": f"PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller}",
                "offsets.topic.replication.factor": 3,
                "broker.session.timeout.ms": 5000,
                "broker.heartbeat.interval.ms": 1000,
                "replica.lag.time.max.ms": 8000,
            }
            Path(folder, str(node)).mkdir()
            brokers[node] = LocalBroker(Path(folder, str(node)), port, more=own)
            brokers[node].launch()
            stack.callback(brokers[node].kill)
        admin = AdminClient({"bootstrap.servers": brokers[1].bootstrap, "log_level": 0})
        for broker in brokers.values():
            broker.await_it()
        while len(admin.list_topics(timeout=30).brokers) < len(brokers):
            time.sleep(0.2)
        yield brokers


def docker_answers():
    return (
        bool(shutil.which("docker"))
        and not subprocess.run(["docker", "info"], capture_output=True).returncode
    )


@contextmanager
def any_broker(named=None, under=None):
    """The bootstrap address of the named broker, else of one in Docker, else of one on this Java."""
    if named:
        yield named
    elif docker_answers():
        from testcontainers.kafka import KafkaContainer

        with KafkaContainer().with_kraft() as container:
            yield container.get_bootstrap_server()
    else:
        with local_broker(under=under) as broker:
            yield broker.bootstrap


@contextmanager
def shared_broker(named, folder, at_exit):
    """One broker for all processes that name the `folder`.

    The first of them starts it. When its `at_exit` stack closes, it waits for the others, and stops it.
    """
    address = folder / "kafka.address"

    def await_the_others():
        with _locked(folder / "kafka.users", fcntl.LOCK_EX):
            address.unlink()

    with _locked(folder / "kafka.users", fcntl.LOCK_SH):
        with _locked(folder / "kafka.starting", fcntl.LOCK_EX):
            if not address.exists():
                address.write_text(at_exit.enter_context(any_broker(named, under=memory_if_roomy())))
                at_exit.callback(await_the_others)
        yield address.read_text()


@contextmanager
def _locked(path, how):
    with path.open("w") as file:
        fcntl.flock(file, how)
        yield
