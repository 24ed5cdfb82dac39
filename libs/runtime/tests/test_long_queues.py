"""Taking the next piece of work must not read all that waits, or a large import is quadratic."""

from contextlib import closing
from threading import Event as Flag

import pytest

from grantha_cli._services import service_class
from grantha_contracts.envelope import new_event
from grantha_contracts.events.canon import CanonWithdrawn
from grantha_runtime import _jobs as jobs, _ledger as ledger
from grantha_runtime._database import scalar
from grantha_runtime._loop import Loop

MESSAGE = new_event(CanonWithdrawn(krithi_id="k1", revision=1, reason="why"), "c").to_json()


def rows_read(db, table):
    query = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = %s"
    return scalar(db, query, [table])


@pytest.mark.parametrize("lanes", [None, 3])
def test_a_lease_reads_a_few_jobs_of_thousands(store, lanes):
    with store.connect() as db:
        db.execute(
            """INSERT INTO runtime.jobs (service, key, event_id, message, lane)
               SELECT 'fetcher', n, n, %s, mod(n, %s::int) FROM generate_series(1, 5000) AS n""",
            [MESSAGE, lanes],
        )
        db.execute("ANALYZE runtime.jobs")
        with db.transaction(), jobs.lease(db, "fetcher") as job:
            assert job.id <= (lanes or 1) and rows_read(db, "jobs") < 50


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
            before = rows_read(db, "owed")
            ledger.discharge(db, "voter", ["1"])
            assert rows_read(db, "owed") - before < 50
