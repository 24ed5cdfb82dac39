"""Rebuilding, restoring and backing up, on the embedded log."""

import gzip
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from grantha_application.services import all_services
from grantha_contracts.envelope import parse_event
from grantha_contracts.topics import TOPICS, topics_read_by
from grantha_projector.service import Projector
from grantha_runtime.errors import Misconfigured
from grantha_runtime.log import Message
from grantha_runtime.operations.backup import append_all, export_log, import_log
from grantha_runtime.operations.history import UnreadableEvent
from grantha_runtime.operations.rebuild import rebuild
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.settings import Settings
from grantha_runtime.storage.migrate import drop_schema
from grantha_runtime.store.opening import open_store
from grantha_voter.service import Voter
from tests.support.command import Grantha
from tests.support.pipeline import Pipeline


@pytest.fixture(scope="module")
def original(new_database, tmp_path_factory):
    """Read-only: the samples, imported source by source, with one accepted by a person."""
    with open_store(
        Settings(home=tmp_path_factory.mktemp("original"), database_url=new_database.migrated())
    ) as store:
        pipeline = Pipeline(store)
        pipeline.import_samples("karnatik.com", "thyagaraja-vaibhavam.blogspot.com")
        pipeline.import_samples("guruguha.org", "guru-guha.blogspot.com")
        pipeline.decide("bantu riti", "accept")
        yield pipeline


@pytest.fixture(scope="module")
def backup(original, tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    export_log(original.store, folder)
    return folder


@pytest.fixture
def copy(store, backup):
    import_log(store, backup)
    rebuild_all(store, all_services())
    return Pipeline(store)


def in_log_order(pipeline):
    return [Message(*each[:3]) for each in pipeline.store.log.read([topic.name for topic in TOPICS])]


def test_a_restored_store_exports_the_same_bytes_and_decides_nothing_again(original, copy):
    length = len(in_log_order(copy))
    copy.deployed.carry_out([])
    assert copy.export() == original.export()
    assert len(in_log_order(copy)) == length


@pytest.mark.parametrize("seed", range(3))
def test_the_read_models_are_the_same_whatever_the_order_and_however_many_repeats(original, store, seed):
    events = [parse_event(value) for value in original.logged(*topics_read_by("projector"))] * 2
    random.Random(seed).shuffle(events)
    projector = store.service(Projector)
    with store.connect("projector") as db:
        for start in range(0, len(events), 7):
            projector.record(db, events[start : start + 7])
    assert Pipeline(store).export() == original.export()


@pytest.mark.parametrize("share", [0.15, 0.3, 0.5, 0.65, 0.8])
def test_a_log_cut_off_at_any_point_restores_and_finishes_the_work(original, settings, share):
    messages = in_log_order(original)
    kept = messages[: int(len(messages) * share)]
    kept += [message for message in messages[len(kept) :] if message.topic == "requests"]
    with open_store(settings, blobs_beneath=original.store.blobs) as store:
        append_all(store.log, kept)
        rebuild_all(store, all_services())
        resumed = Pipeline(store)
        resumed.deployed.carry_out([])
        assert resumed.digest() == original.digest()
        assert resumed.rows("SELECT count(*) FROM dead_letters") == [(0,)]
        assert resumed.rows("SELECT count(*) FROM canon") == [(2,)]


def test_rebuild_mends_the_read_models_and_no_reader_sees_half_a_canon(original, copy):
    counts, done = set(), threading.Event()

    def watch():
        with copy.store.connect("projector") as db:
            while not done.is_set():
                counts.add(db.execute("SELECT count(*) FROM canon").fetchone()[0])

    with ThreadPoolExecutor(1) as pool:
        watcher = pool.submit(watch)
        try:
            for _ in range(5):
                rebuild(copy.store, Projector)
        finally:
            done.set()
        watcher.result()
    assert counts == {3}

    with copy.store.connect() as db:
        drop_schema(db, "projector")
    rebuild(copy.store, Projector)
    assert copy.export() == original.export()


def test_an_unreadable_event_is_named_and_nothing_is_swapped(original, copy):
    copy.store.log.append(
        [Message("votes", "k", b'{"id":"e-17","type":"grantha.structure.voted.v1","subject":"k"}')]
    )
    with pytest.raises(UnreadableEvent, match=r"Event e-17 \(topic votes"):
        rebuild_all(copy.store, all_services())
    grantha = Grantha(copy.store.settings)
    assert "Event e-17" in grantha("rebuild", code=1).stderr
    assert copy.export() == original.export()
    grantha("rebuild", "--skip", "e-17")
    assert copy.export() == original.export()


def test_an_import_that_was_cut_off_goes_on_but_another_log_is_refused(original, store, backup):
    append_all(store.log, [message for message in in_log_order(original) if message.topic == "receipts"])
    import_log(store, backup)
    assert sorted(in_log_order(Pipeline(store))) == sorted(in_log_order(original))
    store.log.append([Message("requests", "k", b"of another history")])
    with pytest.raises(Misconfigured, match="other events"):
        import_log(store, backup)


@pytest.mark.parametrize(
    "shorten", [lambda data: data[:-40], lambda data: gzip.compress(b"")], ids=["cut", "emptied"]
)
def test_a_damaged_backup_appends_nothing(original, store, tmp_path, shorten):
    export_log(original.store, tmp_path / "backup")
    events = tmp_path / "backup/events.jsonl.gz"
    events.write_bytes(shorten(events.read_bytes()))
    with pytest.raises(Misconfigured, match="not a whole export"):
        import_log(store, tmp_path / "backup")
    assert in_log_order(Pipeline(store)) == []


def test_the_canon_can_be_read_as_of_any_past_time(copy):
    grantha = Grantha(copy.store.settings)
    then, before = datetime.now(UTC).isoformat(), grantha("export").stdout
    copy.decide("vatapi", "withdraw")
    assert len(grantha.export()) == 2
    assert grantha("export", "--as-of", then).stdout == before
    assert "revision 1 of" in grantha("show", "vatapi", "--as-of", then).stdout
    assert "was not in the canon" in grantha("show", "vatapi", "--as-of", "2001-01-01", code=2).stderr


class Broken(Voter):
    def decide(self, db, events):
        raise KeyError("a bug")


def test_dead_letters_outlive_a_restore_and_can_be_read_and_retried(store):
    broken, grantha = Pipeline(store, Broken), Grantha(store.settings)
    assert "KeyError" in broken.deployed.dead_letters(broken.import_samples("karnatik.com"))[0]
    rebuild_all(store, all_services())
    (_, listed) = grantha("dead-letters", "list").stdout.splitlines()
    assert "grantha.krithi.resolved.v1" in grantha("dead-letters", "show", listed.split()[0]).stdout
    grantha("dead-letters", "retry", "--all")
    assert broken.rows("SELECT (SELECT count(*) FROM dead_letters), count(*) FROM krithis") == [(0, 1)]
    rebuild_all(store, all_services())
    assert broken.krithi("maha ganapatim").state == "in_review"
