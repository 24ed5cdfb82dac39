"""Taking the next piece of work must not read all that waits, or a large import is quadratic."""

from contextlib import closing
from threading import Event as Flag

import pytest

from grantha_application.services import service_class
from grantha_contracts.envelope import new_event
from grantha_contracts.events.canon import CanonWithdrawn
from grantha_runtime.delivery import jobs, ledger
from grantha_runtime.delivery.job_choice import LEASE
from grantha_runtime.delivery.loop import Loop
from grantha_runtime.storage.database import scalar

MESSAGE = new_event(CanonWithdrawn(krithi_id="k1", revision=1, reason="why"), "c").to_json()


def rows_read(db, table):
    """By scans of the table and of its indexes."""
    query = """SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE oid = %s::regclass
                   OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = %s::regclass)"""
    return scalar(db, query, [table, table])


def enqueue(db, service, number, lanes=None):
    db.execute(
        """INSERT INTO runtime.jobs (service, key, event_id, message, lane)
           SELECT %s, md5(n::text), n, %s, mod(n, %s::int) FROM generate_series(1, %s) AS n""",
        [service, MESSAGE, lanes, number],
    )


@pytest.mark.parametrize("lanes", [None, 3])
def test_a_lease_reads_a_few_jobs_of_thousands(store, lanes):
    with store.connect() as db:
        enqueue(db, "fetcher", 5000, lanes)
        db.execute("ANALYZE runtime.jobs")
        with db.transaction(), jobs.lease(db, "fetcher") as job:
            assert job.id <= (lanes or 1) and rows_read(db, "runtime.jobs") < 50


@pytest.mark.parametrize("lanes", [None, 3])
@pytest.mark.parametrize(
    "analysed", [(), ("fetcher", 5000), ("fetcher", 5000, 5), ("extractor", 1), ("extractor", 1, 1)], ids=str
)
def test_a_lease_reads_as_few_when_the_statistics_are_of_another_queue(store, analysed, lanes):
    with store.connect() as db:
        enqueue(db, "voter", 2000)
        db.execute("DELETE FROM runtime.jobs")
        if analysed:
            enqueue(db, *analysed)
        db.execute("VACUUM (ANALYZE, TRUNCATE false) runtime.jobs")
        enqueue(db, "extractor", 5000, lanes)
        with db.transaction():
            before = rows_read(db, "runtime.jobs")
            with jobs.lease(db, "extractor") as job, jobs.lease_following(db, "extractor", job, 5) as more:
                assert lanes or len(list(more)) == 5
                assert rows_read(db, "runtime.jobs") - before < 50


@pytest.mark.parametrize("query", [LEASE, f"SELECT FROM runtime.owed WHERE {ledger._IS_NOT_PARKED}"])
def test_a_paused_batch_past_the_working_memory_is_not_scanned_once_for_each_job(store, query):
    with store.connect() as db:
        enqueue(db, "fetcher", 5000, 1)
        db.execute("UPDATE runtime.jobs SET is_parked = true; ANALYZE runtime.jobs; SET work_mem = '64kB'")
        plan = db.execute(f"EXPLAIN {query}", {"service": "fetcher", "after": 0})
        assert any("hashed SubPlan" in line for (line,) in plan)


def test_a_quiet_topic_costs_nothing_in_a_long_embedded_log(store):
    with store.connect("log") as db:
        db.execute(
            """INSERT INTO messages (position, topic, key, body)
               SELECT n, 'votes', n, '' FROM generate_series(1, 5000) n"""
        )
        db.execute("ANALYZE messages")
        with db.transaction():
            assert store.log._next(db, ["audits"], {}) == []
            assert rows_read(db, "messages") < 50


def test_a_services_plans_suit_a_queue_that_has_grown_from_empty(store):
    loop = Loop(store.service(service_class("projector")), store.log, store.database_url, Flag())
    with closing(loop._pool), loop._pool.connection() as db:
        db.execute("VACUUM ANALYZE runtime.owed")
        for _ in range(20):
            ledger.discharge(db, "voter", ["1"])
        db.execute("INSERT INTO runtime.owed SELECT 'voter', n, 'c' FROM generate_series(1, 5000) n")
        with db.transaction():
            before = rows_read(db, "runtime.owed")
            ledger.discharge(db, "voter", ["1"])
            assert rows_read(db, "runtime.owed") - before < 50


@pytest.mark.parametrize(("gives_way", "backlog"), [(True, {"fetcher": 1}), (False, {})])
def test_a_job_that_is_parked_in_hand_can_end_only_if_no_other_has_passed_it(store, gives_way, backlog):
    with store.connect() as db, store.connect() as idle:
        enqueue(db, "fetcher", 2)
        db.execute("UPDATE runtime.jobs SET key = 'one', gives_way = %s", [gives_way])
        db.execute("INSERT INTO runtime.owed VALUES ('fetcher', '1', 'paused'), ('fetcher', '2', 'other')")
        with jobs.lease(db, "fetcher") as job:
            jobs.park(db, "fetcher", "paused")
            with jobs.lease(idle, "fetcher") as other:
                assert (other, ledger.backlog(db)) == (None, backlog)
            assert jobs.end(db, job) != gives_way


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_job_that_is_put_off_stays_as_its_batch_s_last_order_left_it(store, is_resumed):
    with store.connect() as db:
        enqueue(db, "fetcher", 1)
        db.execute(
            "INSERT INTO runtime.owed (service, event_id, correlation_id) VALUES ('fetcher', '1', 'c')"
        )
        with jobs.lease(db, "fetcher") as job:
            jobs.park(db, "fetcher", "c")
            if is_resumed:
                jobs.wake(db, "fetcher", "c")
            jobs.postpone(db, job, 0)
        assert jobs.counts(db, parked=not is_resumed) == {"fetcher": 1}
