"""Giving back the space of replaced rows. A private server stops before autovacuum would."""

from contextlib import suppress

from psycopg.errors import DeadlockDetected, DiskFull

from grantha_contracts.topics import SERVICES
from grantha_runtime.storage.database import Db, scalar

# Readers wait while a table is rewritten, so it must be small.
_WASTEFUL = """
    SELECT string_agg(relid::regclass::text, ', ') FROM pg_stat_user_tables
    WHERE schemaname = ANY(%s) AND n_dead_tup > 100 + n_live_tup / 10
      AND pg_total_relation_size(relid) < 2 ^ 25"""


def tidy(db: Db) -> None:
    """It passes over a table that is in use."""
    with suppress(DiskFull, DeadlockDetected):  # a rewrite needs room for a copy, and can wait
        db.execute("VACUUM (FULL, SKIP_LOCKED) log.uncommitted, runtime.owed, runtime.jobs")
        if tables := scalar(db, _WASTEFUL, [list(SERVICES)]):
            db.execute(f"VACUUM (FULL, ANALYZE, SKIP_LOCKED) {tables}")  # ANALYZE, or the dead stay counted
