"""The same documents imported in peace, on Kafka under faults, and embedded while being killed."""

import random
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack

from tenacity import retry, retry_if_exception, stop_after_delay, wait_fixed

from grantha_contracts.envelope import parse_event
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.ids import document_id
from grantha_runtime import _ledger as ledger
from grantha_runtime._errors import is_outage
from grantha_runtime._postgres import Cluster
from grantha_runtime._settings import Settings
from grantha_runtime._settle import wait_until_settled
from grantha_runtime._store import open_store
from tests.chaos.faults import Faults
from tests.support.broker import local_broker
from tests.support.command import Grantha

patiently = retry(
    retry=retry_if_exception(is_outage), stop=stop_after_delay(60), wait=wait_fixed(0.3), reraise=True
)


def embedded(home):
    return Grantha(Settings(home=home, database_url=None, kafka_bootstrap=None, blob_url=None))


def in_peace(sources, home):
    """The digest."""
    grantha = embedded(home)
    for source, paths in sources.items():
        grantha("import", "--source", source, *paths, code=(0, 1))
    return grantha.digest()


def killed_again_and_again(sources, home, seed, kills):
    """The digest, and how many imports were cut off. Each dies once the log has grown by a few events."""
    chance, grantha, cut_off = random.Random(seed), embedded(home), 0
    with open_store(grantha.settings) as store, store.connect("log") as db:

        def length():
            return db.execute("SELECT coalesce(max(position), 0) FROM messages").fetchone()[0]

        for source, paths in sources.items():
            for _ in range(kills):
                enough = length() + chance.randint(1, 3 * len(paths) + 20)
                quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                with grantha.start("import", "--source", source, *paths, **quiet) as process:
                    while process.poll() is None and length() < enough:
                        time.sleep(0.02)
                    process.kill()
                cut_off += process.returncode < 0
            grantha("import", "--source", source, *paths, code=(0, 1))
        assert_revisions_are_whole(store)
    return grantha.digest(), cut_off


def under_faults(sources, home, seed, count, report=lambda line: None):
    """The digest. A share of the documents goes in before each fault, so that each strikes work in hand."""
    chance = random.Random(seed)
    documents = [(source, path) for source, paths in sources.items() for path in paths]
    chance.shuffle(documents)
    with ExitStack() as stack:
        broker, postgres = stack.enter_context(local_broker()), Cluster(home / "postgres")
        settings = Settings(
            home=home,
            blob_url=None,
            database_url=stack.enter_context(postgres.in_use()),
            kafka_bootstrap=broker.bootstrap,
            kafka_config={"session.timeout.ms": "4000"},
            topic_partitions=3,
        )
        grantha, store = Grantha(settings), stack.enter_context(open_store(settings))
        store.check_attached()
        output = stack.enter_context((home / "services.log").open("w"))
        faults = stack.enter_context(Faults(grantha, store, broker, postgres, chance, output))
        for number, (name, strike) in zip(range(count), faults.endlessly(), strict=False):
            submit(store, documents[number::count])
            report(f"{number + 1:3} {name} ({await_movement(store, chance)} events in flight)")
            strike()
        wait_until_settled(store)
        faults.assert_none_has_died()
        assert grantha("dead-letters", "list").stdout == ""
        report(f"{assert_revisions_are_whole(store)} revisions, none skipped or made twice")
        report(
            f"the consumer's copy of {len(grantha.assert_mirrored(home / 'copy.db'))} krithis equals export"
        )
        return grantha.digest()


@patiently
def submit(store, documents):
    store.submit(
        [
            ImportRequested(
                document_id=document_id(path.as_uri()),
                url=path.as_uri(),
                source_name=source,
                upload=store.blobs.put(path.read_bytes()),
            )
            for source, path in documents
        ]
    )


@patiently
def await_movement(store, chance):
    """Lets the services get somewhere after the last fault. Returns the backlog."""
    with store.connect() as db:
        before, deadline = ledger.backlog(db), time.monotonic() + 5
        while ledger.backlog(db) == before and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(chance.uniform(0, 1.5))
        return sum(ledger.backlog(db).values())


def assert_revisions_are_whole(store):
    """An event may be delivered twice, but a revision is one event, and a krithi's run from 1 with no gap."""
    made = defaultdict(dict)
    for message in store.log.read(["canon"]):
        event = parse_event(message.value)
        made[event.subject].setdefault(event.id, event.data.revision)
    assert made
    for krithi, revisions in made.items():
        assert list(revisions.values()) == list(range(1, len(revisions) + 1)), krithi
    return sum(map(len, made.values()))
