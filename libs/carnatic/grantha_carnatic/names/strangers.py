"""Unknown names that are like no known one, which a curator may confirm as new all at once."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_carnatic.names.keys import blurred, have_other_initials, name_key, readings
from grantha_carnatic.names.naming import BadName, define
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.names.tables import Definition
from grantha_carnatic.text.english import english_share
from grantha_contracts.identity import Entity, NameKind

_KINDS: tuple[NameKind, ...] = ("composer", "raga", "tala")
_ALIKE = 75
_SHORTEST, _WHOLE_NAME, _MOST_WORDS = 4, 8, 6
_NOT_IN_A_NAME = re.compile(r"[\d?!,;:&@]")


class Strangers(NamedTuple):
    new: list[Definition]
    left: dict[str, str]
    """By name, why it needs a decision of its own."""


def strangers(reference: Reference, kind: NameKind, names: Iterable[str]) -> Strangers:
    """Of two names that are like each other, only the first is new, so put the commonest first."""
    found = Strangers([], {})
    known = [(each.name, _key(kind, each.name)) for each in reference.entities(kind)]
    for name in dict.fromkeys(names):
        try:
            _check_is_strange(reference, kind, name, known)
            definition = define(reference, "new", kind, name)
            _check_is_free(definition.entity, found.new)
        except BadName as why:
            found.left[name] = str(why)
        else:
            found.new.append(definition)
            known.append((name, _key(kind, name)))
    return found


def _check_is_strange(reference: Reference, kind: NameKind, name: str, known: list[tuple[str, str]]) -> None:
    resolution, key = reference.resolve(kind, name), _key(kind, name)
    if resolution.entity:
        raise BadName(f"it is read as {resolution.entity.name}")
    if len(key) < _SHORTEST or not _is_bare(kind, name):
        raise BadName("it may be more or less than a name")
    for other in (each for each in _KINDS if kind != "deity" and each != kind):
        if reference.resolve(other, name).status != "unknown":
            raise BadName(f"it is a {other}")
    near = [each.entity.name for each in resolution.candidates if 100 * each.similarity >= _ALIKE]
    near += [other for other, its_key in known if _is_like(key, its_key)]
    if like := next((other for other in near if not have_other_initials(name, other)), None):
        raise BadName(f"it is like {like}")


def _check_is_free(entity: Entity, new: list[Definition]) -> None:
    if twin := next((each for each in new if each.entity.id == entity.id), None):
        raise BadName(f"it is like {twin.name}")


def _is_bare(kind: NameKind, name: str) -> bool:
    has_remark = readings(kind, name) != [name] or _NOT_IN_A_NAME.search(name)
    return not has_remark and len(name.split()) <= _MOST_WORDS and english_share(name) <= 0.5


def _is_like(key: str, known: str) -> bool:
    """A name may be cut short, as `Yadukula` is, or may have a town put before it."""
    is_part = (
        known.startswith(key) or known.endswith(key) or (len(known) >= _WHOLE_NAME and key.endswith(known))
    )
    return is_part or fuzz.ratio(key, known) >= _ALIKE


def _key(kind: NameKind, name: str) -> str:
    return blurred(name_key(kind, name))
