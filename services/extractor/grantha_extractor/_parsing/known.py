"""Tells a bare name from a line of lyric, where a source gives it no label."""

from functools import cache

from grantha_carnatic._reference import Reference
from grantha_contracts.identity import NameKind

_reference = cache(Reference)


def id_of(kind: NameKind, name: str) -> str | None:
    entity = _reference().resolve(kind, name).entity
    return entity.id if entity else None


def is_known(kind: NameKind, name: str) -> bool:
    return _reference().resolve(kind, name).status != "unknown"
