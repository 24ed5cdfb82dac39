"""Whether a list and a page mean the same by a title or a name. Lists abridge, and spell as they like."""

import re

from rapidfuzz import fuzz

from grantha_carnatic.names.keys import blurred, name_key, readings
from grantha_carnatic.names.reference import reference_with
from grantha_carnatic.text.keys import loosen, match_key
from grantha_contracts.identity import NameKind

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
