"""Tells a bare name from a line of lyric, where a source gives it no label."""

from functools import lru_cache

from grantha_carnatic.names.reference import reference_of
from grantha_carnatic.names.tables import rare_ids
from grantha_contracts.identity import NameKind


def id_of(kind: NameKind, name: str) -> str | None:
    entity = reference_of().resolve(kind, name).entity
    return entity.id if entity else None


def is_known(kind: NameKind, name: str) -> bool:
    return reference_of().resolve(kind, name).status != "unknown"


def is_composer(text: str) -> bool:
    """Whether a line with no label names a composer, perhaps with a remark. `Guhan` may be sung."""
    return is_known("composer", text) and id_of("composer", text) not in rare_ids("composer")


def as_ragamalika(value: str) -> str:
    """`Todi, Kalyani` lists two ragas, and so is a ragamalika. `Todi, Hanumatodi` names one twice."""
    ids = {id_of("raga", name) for name in map(str.strip, value.split(",")) if knows("raga", name)}
    return f"Ragamalika ({value})" if len(ids - {None}) > 1 and "(" not in value else value


@lru_cache(maxsize=4096)
def knows(kind: NameKind, name: str) -> bool:
    """Whether the whole text is a name. Unlike `is_known`, it allows no remark and no second name."""
    return 1 < len(name) < 50 and reference_of().knows(kind, name)
