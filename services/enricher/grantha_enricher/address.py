"""Whom a pallavi speaks to, whatever names it has."""

import re

from grantha_enricher.passages import Passages

_TEACHER = re.compile("(?:sad|jagad|sri)?guru(?:(?:var|nat|sv?ami|caran|pad).*|m)?|acary.*")
_MOTHER = re.compile(r"\b(?:talli|t[aā]a?y[eē]|\w*(?:amm[aā]|మ్మా?|ಮ್ಮಾ?))(?!\w)", re.IGNORECASE)
_FATHER = re.compile(r"\b(?:ta[nṇ][dḍ]ri|tande|\w*ayy[aā])\b|య్య|ಯ್ಯ", re.IGNORECASE)


def is_to_a_mother(passages: Passages) -> bool:
    """In Telugu and Kannada `amma` joins the verb. A match key would make `nāma` of it too."""
    return bool(_MOTHER.search(passages.opening)) and not _FATHER.search(passages.opening)


def is_to_a_teacher(passages: Passages) -> bool:
    """A song to one's guru names the guru's god as well."""
    return any(map(_TEACHER.fullmatch, dict(passages.words).get("pallavi", ())))
