"""Tells a bare name from a line of lyric, where a source gives it no label."""

from functools import lru_cache

from grantha_carnatic._reference import reference_with
from grantha_contracts.identity import NameKind


def id_of(kind: NameKind, name: str) -> str | None:
    entity = reference_with().resolve(kind, name).entity
    return entity.id if entity else None


def is_known(kind: NameKind, name: str) -> bool:
    return reference_with().resolve(kind, name).status != "unknown"


def knows(kind: NameKind, name: str) -> bool:
    """Stricter and quicker than `is_known`: the name has no remark, and no other beside it."""
    return 1 < len(name) < 50 and _knows(kind, name)


@lru_cache(maxsize=4096)
def _knows(kind: NameKind, name: str) -> bool:
    return reference_with().knows(kind, name)
