import threading
import time
from collections import Counter
from types import SimpleNamespace

import pytest

from grantha_contracts.envelope import new_event
from grantha_contracts.events.fetching import FetchFailed, ImportRequested
from grantha_contracts.events.operations import EventDeadLettered, InputsHandled, RetryRequested
from grantha_runtime.delivery import ledger
from grantha_runtime.errors import Misconfigured, Unavailable
from grantha_runtime.log import Message
from grantha_runtime.service import NotYet
from grantha_runtime.store import waiting as _settle
from grantha_runtime.store.opening import ServiceFailed, open_store
from grantha_runtime.store.waiting import Stalled, wait_until_done
from libs.runtime.tests.tally import eventually, logged, requests, seen, tally
from tests.support.builders import signature

pytestmark = pytest.mark.no_tables  # the tally takes the name of a real service, with tables of its own

SLOW = {"slow": (ImportRequested,), "workers": 3}
either_pace = pytest.mark.parametrize("pace", [{}, SLOW], ids=["quick", "slow"])


def answers(store):
    return [event.data.url for event in logged(store, FetchFailed)]


def letters(store):
    return [event.data for event in logged(store, EventDeadLettered)]


def run(store, kind, payloads=()):
    def is_done():
        check()
        with store.connect() as db:
            return "fetcher" not in ledger.backlog(db)

    with store.running([kind]) as check:
        store.submit(payloads)
        eventually(is_done)


def failing(url, times, error=None):
    calls = Counter()

    def act(asked):
        calls[asked] += 1
        if asked == url and calls[asked] <= times:
            raise error or RuntimeError(f"{url} is bad")

    return act


@either_pace
def test_when_b_fails_once_a_b_and_c_each_take_effect_once_and_in_order(either_store, pace):
    run(either_store, tally(failing("b", 1), **pace), requests("a", "b", "c"))
    assert seen(either_store) == answers(either_store) == ["a", "b", "c"]
    assert letters(either_store) == []


@either_pace
def test_an_event_that_keeps_failing_is_set_aside_with_its_reason_and_can_be_retried(store, pace):
    def retry(letter, kind):
        asked = RetryRequested(**dict(letter), signature=signature())
        run(store, kind, [asked])

    run(store, tally(failing("b", 99), **pace), requests("a", "b", "c"))
    assert answers(store) == ["a", "c"]
    assert [letter.reason for letter in letters(store)] == ["RuntimeError: b is bad"]

    retry(letters(store)[0], tally(failing("b", 99), **pace))
    assert len({event.id for event in logged(store, EventDeadLettered)}) == 2

    retry(letters(store)[1], tally(**pace))
    assert answers(store) == ["a", "c", "b"]


def test_an_event_delivered_three_times_has_one_effect(either_store):
    again = Message("requests", "one", new_event(requests("a")[0], "c").to_json())
    either_store.check_attached()
    either_store.log.append([again, again])
    run(either_store, tally(), requests("b"))
    either_store.log.append([again])
    run(either_store, tally(), requests("c"))
    assert seen(either_store) == answers(either_store) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "junk",
    [
        b"",
        b"\xff\x00 not JSON",
        b"[]",
        b'{"id":"1","type":"grantha.import.requested.v9","subject":"\\u0000"}',
    ],
)
def test_a_message_that_is_no_known_event_is_set_aside_whole(store, junk):
    store.log.append([Message("requests", "one", junk)] * 2)
    run(store, tally(), requests("a"))
    assert [store.blobs.get(letter.message) for letter in letters(store)] == [junk]
    assert answers(store) == ["a"]


def test_an_event_past_the_size_limit_fails_visibly_and_changes_no_state(either_store):
    huge = "x" * either_store.settings.max_event_bytes
    run(either_store, tally(lambda url: huge if url == "b" else None), requests("a", "b"))
    assert seen(either_store) == ["a"]
    assert "GRANTHA_MAX_EVENT_BYTES" in letters(either_store)[0].reason


@either_pace
def test_a_run_of_dead_letters_stops_the_service_and_loses_nothing(settings, pace):
    with open_store(settings.model_copy(update={"dead_letter_run": 2})) as store:
        with pytest.raises(ServiceFailed, match="2 dead letters in a row"):
            run(store, tally(lambda url: 1 / 0, **pace), requests(*"abcd"))
        run(store, tally(**pace))
        assert answers(store) == ["c", "d"]
        assert len(letters(store)) == 2


@either_pace
def test_an_outage_is_waited_out_and_not_dead_lettered(store, pace):
    run(store, tally(failing("a", 6, Unavailable("down")), **pace), requests("a"))
    assert (answers(store), letters(store)) == (["a"], [])


def test_losing_every_database_connection_is_waited_out(store):
    cut = threading.Event()

    def cut_once(url):
        if not cut.is_set():
            with store.connect() as db:
                db.execute(
                    """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                       WHERE datname = current_database() AND pid <> pg_backend_pid()"""
                )
            cut.set()

    store.submit(requests("a", "b"))
    with store.running([tally(cut_once)]):
        assert cut.wait(30)
        time.sleep(0.2)
        eventually(lambda: len(seen(store)) == 2)
    run(store, tally())
    assert (seen(store), letters(store)) == (["a", "b"], [])


def test_a_job_that_must_wait_holds_up_its_own_key_only(store):
    def first_waits_for_other(url):
        if url == "first" and "other" not in answers(store):
            raise NotYet(0.05)

    run(
        store,
        tally(first_waits_for_other, **SLOW),
        requests("first", "second") + requests("other", key="two"),
    )
    assert answers(store) == ["other", "first", "second"]


def test_slow_jobs_are_done_side_by_side_and_brief_ones_by_one_worker_at_a_time(store):
    together, at_work, company = threading.Barrier(3, timeout=20), [], set()

    def act(url):
        if url == "brief":
            at_work.append(url)
            time.sleep(0.002)
            company.add(len(at_work))
            at_work.pop()
        else:
            together.wait()

    urls = ["slow", *["brief"] * 250, "slow", "slow"]
    kind = tally(act, is_brief=lambda self, db, event: event.data.url == "brief", **SLOW)
    run(store, kind, [ImportRequested(document_id=str(at), url=url) for at, url in enumerate(urls)])
    assert sorted(answers(store)) == sorted(urls) and company == {1}


def test_no_one_waits_for_a_parked_job_or_those_behind_it(store):
    def park(url):
        if url == "paused":
            raise NotYet(3600, parked=True)

    run(store, tally(park, **SLOW), requests("paused", "behind") + requests("other", key="two"))
    assert answers(store) == ["other"]


@either_pace
def test_a_handler_slower_than_the_poll_interval_finishes_once(kafka_settings, pace):
    calls = []
    impatient = {"max.poll.interval.ms": "6000", "session.timeout.ms": "6000"}

    def dawdle(url):
        calls.append(url)
        time.sleep(7 if url == "slow" else 0)

    with open_store(kafka_settings.model_copy(update={"kafka_config": impatient})) as store:
        with store.running([tally(dawdle, **pace)]):
            store.submit(requests("slow"))
            eventually(lambda: answers(store))
            store.submit(requests("next"))
            eventually(lambda: len(answers(store)) == 2)
        assert calls == ["slow", "next"]


def test_outputs_name_their_cause_and_a_receipt_follows_them(store):
    run(store, tally(), requests("a"))
    (request,), (answer,), (receipt,) = (
        logged(store, each) for each in (ImportRequested, FetchFailed, InputsHandled)
    )
    assert (answer.causationid, answer.correlationid) == (request.id, request.correlationid)
    assert answer.traceparent == request.traceparent
    assert receipt.data.handled == (request.id,)
    assert [message.topic for message in store.log.read(["receipts", "documents"])] == [
        "documents",
        "receipts",
    ]


def test_the_outbox_of_a_database_that_belongs_to_kafka_is_not_emptied_into_an_embedded_log(kafka_settings):
    with open_store(kafka_settings) as store:
        store.check_attached()
        correlation_id = store.stage(requests("a"))
    with open_store(kafka_settings.model_copy(update={"kafka_bootstrap": None})) as mistaken:
        with pytest.raises(Misconfigured, match="belongs to the log"):
            mistaken.check_attached()
        with mistaken.connect() as db:
            assert len(ledger.unsent(db, correlation_id)) == 1


def test_a_wait_that_stalls_names_the_service(settings):
    with open_store(settings.model_copy(update={"stall_seconds": 0.3})) as store:
        correlation_id = store.submit(requests("a"))
        wait_until_done(store, "another import")
        with pytest.raises(Stalled, match=r"the fetcher \(1 events\)"):
            wait_until_done(store, correlation_id)


def test_a_wait_outlasts_one_long_transaction(settings):
    with (
        open_store(settings.model_copy(update={"stall_seconds": 1})) as store,
        store.running([tally(lambda _: time.sleep(2.5))]),
    ):
        wait_until_done(store, store.submit(requests("a")), ignoring=["projector"])
        assert seen(store) == ["a"]


def test_a_wait_rests_longer_after_slow_looks_but_not_after_one(store, monkeypatch):
    clock, rests, looks = SimpleNamespace(now=0.0), [], [0, 0.1, 0, 0.01, 0.01, 0]

    def look(db, backlog):
        clock.now += looks.pop(0)
        if not looks:
            backlog.clear()

    monkeypatch.setattr(_settle, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=rests.append))
    wait_until_done(store, store.submit(requests("a")), look)
    assert rests == pytest.approx([0.04, 0.04, 0.04, 0.04, 0.5])
