"""A facet, such as `raga:todi`, is anything that cards are filtered or counted by."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256

from grantha_runtime._arrays import array_of

HAVING = "hashes @> %s::bigint[]"
"""Its value is made by `hashes_of`."""


@lru_cache(2**12)
def _hash_of(facet: str) -> int:
    """As the SQL function `hash_of`."""
    return int.from_bytes(sha256(facet.encode(errors="replace")).digest()[:8], signed=True)


def hashes_of(facets: Iterable[str]) -> str:
    return array_of(map(_hash_of, facets))
