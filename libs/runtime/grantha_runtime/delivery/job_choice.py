"""The query that chooses a worker's next job and locks it.

A lease must not read the whole queue. So each part steps along the index on (service, lane, id) a row at
a time, and only as far as it is read.
"""

from grantha_runtime.storage.database import hashed

# A queue changes faster than its statistics. For a service that they give one job, any plan seems as cheap
# as another. So each step asks for an order that only its index has, and the planner may not sort.
BY_STEPS = "SELECT set_config('enable_sort', 'off', true)"

_IN_SIGHT = 1024  # more than all workers hold at once

# The service's distinct lanes, each found from the one before.
_LANES = """
    (SELECT lane FROM runtime.jobs WHERE service = %(service)s AND lane IS NOT NULL ORDER BY lane LIMIT 1)
    UNION ALL SELECT next.* FROM lanes, LATERAL (
        SELECT lane FROM runtime.jobs WHERE service = %(service)s AND lane > name
        ORDER BY lane LIMIT 1) AS next"""

_PARKED_KEYS = "SELECT key FROM runtime.jobs WHERE service = %(service)s AND is_parked"

# Each lane's oldest job, passing over the keys that wait for a person.
# BETWEEN keeps `lane` in the sort order, where `=` would not.
_HEADS = f"""
    SELECT head.* FROM lanes, LATERAL (
        SELECT id, service, key, not_before FROM runtime.jobs
        WHERE service = %(service)s AND lane BETWEEN name AND name
          AND (not_before <= now() AND is_parked OR key NOT IN {hashed(_PARKED_KEYS)})
        ORDER BY lane, id LIMIT 1) AS head"""

# The jobs in no lane that are due, oldest first. The first row is only where the steps start.
_LANELESS = """
    SELECT %(after)s::bigint, '' COLLATE "C", '' COLLATE "C"
    UNION ALL SELECT next.* FROM laneless AS last, LATERAL (
        SELECT id, service, key FROM runtime.jobs
        WHERE service = %(service)s AND lane IS NULL AND id > last.id AND not_before <= now()
        ORDER BY lane, id LIMIT 1) AS next"""

_IS_FIRST_OF_KEY = """id = (
    SELECT id FROM runtime.jobs WHERE service = job.service AND key BETWEEN job.key AND job.key
    ORDER BY key, id LIMIT 1)"""

# Lanes take turns by lot, so that none waits for an older one to end.
_DUE = f"""
    (SELECT id FROM heads AS job WHERE not_before <= now() AND {_IS_FIRST_OF_KEY} ORDER BY random() LIMIT 64)
    UNION ALL (SELECT id FROM laneless AS job WHERE {_IS_FIRST_OF_KEY} LIMIT {_IN_SIGHT})"""

# A subquery with LIMIT is not flattened, so the lock is tried on its rows in order, until one is had.
LEASE = f"""
    WITH RECURSIVE lanes (name) AS ({_LANES}), heads AS MATERIALIZED ({_HEADS}),
                   laneless (id, service, key) AS ({_LANELESS})
    SELECT id FROM ({_DUE}) AS due WHERE pg_try_advisory_lock(hashtextextended('job/' || id, 0)) LIMIT 1"""

# The jobs in no lane that come after one that is held, and that no one else holds.
LEASE_FOLLOWING = f"""
    WITH RECURSIVE laneless (id, service, key) AS ({_LANELESS})
    SELECT id FROM (SELECT id FROM laneless AS job WHERE {_IS_FIRST_OF_KEY} LIMIT {_IN_SIGHT}) AS due
    WHERE pg_try_advisory_lock(hashtextextended('job/' || id, 0)) LIMIT %(most)s"""
