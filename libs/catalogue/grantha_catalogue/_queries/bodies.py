"""An event's data as the read models hold it.

Alone, a record compresses to half; among its like, to a quarter. So records are bundled, and each one's row
keeps an outline, from which the SQL function `whole` finds it.
"""

import re
import secrets
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

from grantha_contracts.payload import Payload
from grantha_runtime._arrays import TextArray
from grantha_runtime._database import Db

_BUNDLE_BYTES = 2**16  # lz4 looks back no further, and reading one body unpacks them all
_SMALL_BYTES = 2**13
_ESCAPE = re.compile(rb"\\(u0000|\\)")


def body_of(data: Payload, include: Any = None, exclude: Any = None) -> bytes:
    """PostgreSQL can't hold NUL. The log keeps it; the read models show U+FFFD in its place."""
    json = data.__pydantic_serializer__.to_json(data, include=include, exclude=exclude)
    if b"\\u0000" not in json:
        return json
    return _ESCAPE.sub(lambda escape: escape[0].replace(b"u0000", b"ufffd"), json)


def bundle(db: Db, payloads: Sequence[Payload], outline: Any) -> list[bytes]:
    """Gives what each one's row is to hold. A small one that has no company stays in its row."""
    bodies = [*map(body_of, payloads)]
    bundles = {
        secrets.randbits(63): run
        for run in _runs(bodies)
        if len(run) > 1 or len(bodies[run[0]]) > _SMALL_BYTES
    }
    if bundles:
        db.execute(
            "INSERT INTO bundles SELECT * FROM unnest(%b::bigint[], %b::text[])",
            [list(bundles), TextArray(b"\n".join(bodies[at] for at in run) for run in bundles.values())],
        )
    for bundle_id, run in bundles.items():
        for line, at in enumerate(run, 1):
            bodies[at] = b'%b,"bundle":%d,"line":%d}' % (body_of(payloads[at], outline)[:-1], bundle_id, line)
    return bodies


def _runs(bodies: Sequence[bytes]) -> Iterator[list[int]]:
    ends = [*accumulate(map(len, bodies))]
    return ([*run] for _, run in groupby(range(len(ends)), key=lambda at: ends[at] // _BUNDLE_BYTES))
