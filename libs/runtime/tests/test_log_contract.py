"""What every service relies on, held against Kafka and the embedded log alike."""

import threading
from contextlib import contextmanager

import pytest

from grantha_runtime.log import Message
from grantha_runtime.log.notices import notices
from grantha_runtime.storage.database import scalar
from grantha_runtime.store.opening import open_store
from libs.runtime.tests.tally import eventually


@pytest.fixture
def log(either_store):
    return either_store.log


def messages(count, topic="requests", keys=3):
    return [Message(topic, f"key{n % keys}", b"%d" % n) for n in range(count)]


def by_key(some):
    return {key: [m.value for m in some if m.key == key] for key in {m.key for m in some}}


@contextmanager
def reading(log, reader, topics=("requests",)):
    got, stop = [], threading.Event()
    thread = threading.Thread(target=log.consume, args=[reader, topics, got.extend, stop])
    thread.start()
    try:
        yield got
    finally:
        stop.set()
        thread.join()


def test_messages_come_back_whole_and_in_order_per_key(log):
    sent = [*messages(450), Message("requests", "ராகம்", b"\x00\xff" * 1_000_000)]
    log.append(sent)
    log.append(messages(2, "canon"))
    assert by_key(list(log.read(["requests"]))) == by_key(sent)
    assert list(log.read(["votes"])) == []


def test_reading_resumes_from_positions(log):
    log.append(messages(5))
    positions = {(m.topic, m.partition): m.offset + 1 for m in log.read(["requests"])}
    log.append([Message("requests", "key0", b"later")])
    assert [m.value for m in log.read(["requests"], positions)] == [b"later"]


def test_each_reader_gets_history_and_news_and_then_neither_again(log):
    log.append(messages(4))
    with reading(log, "voter") as voter, reading(log, "curator") as curator:
        log.append([Message("requests", "key0", b"news")])
        eventually(lambda: len(voter) == len(curator) == 5)
    log.append([Message("requests", "key0", b"after the restart")])
    with reading(log, "voter") as again:
        eventually(lambda: again)
    assert [m.value for m in again] == [b"after the restart"]


def test_an_append_by_another_process_wakes_a_reader_of_the_embedded_log(store, monkeypatch):
    monkeypatch.setattr("grantha_runtime.log.embedded._LOOK_SECONDS", 10**5)
    with open_store(store.settings) as other, reading(store.log, "reader") as got:
        for sent in (1, 2, 3):
            other.log.append(messages(1))
            eventually(lambda sent=sent: len(got) == sent)


def test_the_embedded_log_takes_a_transactions_messages_at_its_commit_and_holds_up_no_other(store):
    first, second, other = (Message("requests", "k", value) for value in (b"first", b"second", b"other"))
    with reading(store.log, "reader") as got, store.connect("fetcher") as db:
        with db.transaction():
            store.log.append_at_commit(db, [first])
            with db.transaction(force_rollback=True):
                store.log.append_at_commit(db, messages(3))
            store.log.append_at_commit(db, [second])
            store.log.append([other])
            eventually(lambda: got)
        eventually(lambda: len(got) >= 3)
        assert scalar(db, "SELECT count(*) FROM log.uncommitted") == 0
    assert [(each.offset, each.value) for each in got] == [(1, b"other"), (2, b"first"), (3, b"second")]


def test_a_listener_that_was_busy_when_it_was_notified_does_not_wait(store):
    with store.connect() as db, notices(db, ["news"], threading.Event()) as wait:
        db.execute("NOTIFY news")
        waiter = threading.Thread(target=wait, args=[10**5], daemon=True)
        waiter.start()
        waiter.join(60)
        assert not waiter.is_alive()


def test_a_batch_that_fails_is_delivered_again(log):
    def fail(batch):
        raise RuntimeError("no")

    log.append(messages(6))
    with pytest.raises(RuntimeError):
        log.consume("voter", ["requests"], fail, threading.Event())
    with reading(log, "voter") as got:
        eventually(lambda: len(got) == 6)
    assert by_key(got) == by_key(messages(6))


def test_replicas_of_a_reader_miss_nothing_between_them(log):
    with reading(log, "voter") as first, reading(log, "voter") as second:
        log.append(messages(300, keys=30))
        eventually(lambda: len({m.value for m in first + second}) == 300)


def test_a_reader_can_be_moved(log):
    log.append(messages(3, keys=1))
    last = list(log.read(["requests"]))[-1]
    log.seek("voter", {(last.topic, last.partition): last.offset})
    with reading(log, "voter") as got:
        eventually(lambda: got)
    assert [m.value for m in got] == [b"2"]


def test_concurrent_writers_are_not_skipped(log):
    def write(writer):
        for n in range(25):
            log.append([Message("requests", writer, f"{writer}{n}".encode())])

    with reading(log, "voter") as got:
        writers = [threading.Thread(target=write, args=[name]) for name in "abcd"]
        for writer in writers:
            writer.start()
        eventually(lambda: len(got) == 100)
    assert by_key(got)["c"] == [b"c%d" % n for n in range(25)]


def test_an_answer_with_no_offset_is_asked_again_and_not_taken_for_an_empty_log(kafka_settings, monkeypatch):
    with open_store(kafka_settings) as store:
        store.log.append([Message("votes", "k", b"one")])
        ask, answers = store.log._admin.list_offsets, []

        def at_first_without_a_leader(*arguments, **options):
            answers.append(futures := ask(*arguments, **options))
            for future in futures.values() if len(answers) == 1 else ():
                future.result().offset = -1
            return futures

        monkeypatch.setattr(store.log._admin, "list_offsets", at_first_without_a_leader)
        assert [each.value for each in store.log.read(["votes"])] == [b"one"]
