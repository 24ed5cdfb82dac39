"""A facet, such as `raga:todi`, is anything that cards are filtered or counted by."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

from grantha_runtime._arrays import array_of

HAVING = "facets @> %s::bigint[]"
"""Its value is made by `hashes_of`."""


@lru_cache(2**12)
def _hash_of(facet: str) -> int:
    """As a card holds it."""
    return int.from_bytes(blake2b(facet.encode(errors="replace"), digest_size=8).digest(), signed=True)


def hashes_of(facets: Iterable[str]) -> str:
    return array_of(map(_hash_of, facets))
