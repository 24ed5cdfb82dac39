"""Whether a list and a page mean the same by a title or a name. Lists abridge, and spell as they like."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz import fuzz

from grantha_carnatic.names.keys import blurred, name_key, readings, skeleton
from grantha_carnatic.names.reference import reference_with
from grantha_carnatic.names.tables import packaged_definitions
from grantha_carnatic.text.keys import loosen, match_key
from grantha_contracts.identity import Entity, NameKind

_ALIKE = 80
_SHORTEST = 4
_REMARK = re.compile(r"\([^()]{3,}\)")


def same_title(one: str, other: str) -> bool:
    """Whether two titles sound alike. One may be only the start of the other."""
    shorter, longer = sorted((loosen(title_key(one)), loosen(title_key(other))), key=len)
    if len(shorter) < _SHORTEST:
        return bool(shorter) and longer.startswith(shorter)
    return fuzz.partial_ratio(shorter, longer[: len(shorter) + _SHORTEST]) >= _ALIKE


def title_key(title: str) -> str:
    return match_key(_REMARK.sub(" ", title)) or match_key(title)


def same_name(kind: NameKind, one: str, other: str) -> bool:
    """Compares two names by the packaged tables if those know both, and otherwise by their spelling."""
    return any(_same(kind, a, b) for a in readings(kind, one) for b in readings(kind, other))


def _same(kind: NameKind, one: str, other: str) -> bool:
    first, second = (reference_with().resolve(kind, name).entity for name in (one, other))
    if first and second:
        return first.id == second.id
    return fuzz.ratio(blurred(name_key(kind, one)), blurred(name_key(kind, other))) >= _ALIKE


@lru_cache(maxsize=4096)
def other_name(printed: str, raga: Entity) -> str | None:
    """The tables' spelling of a raga's printed name, if that is another name than its usual one.

    Gamakakriya is another name of Purvikalyani, but Poorvakalyani is only another spelling.
    """
    usual, *aliases = _names_of_ragas().get(raga.id, [raga.name])
    for reading in readings("raga", printed):
        meant = max((usual, *aliases), key=lambda name: _likeness(name, reading))
        is_respelt = _likeness(meant, usual) >= _ALIKE or skeleton(_blurred(meant)) == skeleton(
            _blurred(usual)
        )
        if _likeness(meant, reading) >= _ALIKE and not is_respelt and not usual.startswith(meant):
            return meant
    return None


def _blurred(raga: str) -> str:
    return blurred(name_key("raga", raga))


def _likeness(one: str, other: str) -> float:
    return fuzz.ratio(_blurred(one), _blurred(other))


@cache
def _names_of_ragas() -> dict[str, list[str]]:
    names = defaultdict(list)
    for name, entity, _ in packaged_definitions():
        if entity.kind == "raga":
            names[entity.id].append(name)
    return dict(names)
