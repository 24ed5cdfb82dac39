"""Whom a pallavi speaks to, whatever names it has."""

import re

from grantha_enricher.passages import Passages

_YOU_OR_ME = re.compile(
    "ni(?:v[ue].*|k[ue]|du|to|pai)?|n[ai]nn?[ue]|bro[vc].*|nak[ue]|napai|mam|unn?ai|un|nin|enn?ai|enaku|arul.*"
)
_TEACHER = re.compile("(?:sad|jagad|sri)?guru(?:(?:var|nat|sv?ami|caran|pad).*|m)?|acary.*")
_MIND = re.compile("o?manas[ae]|nen[jc]ame|maname")
_MOTHER = re.compile(r"\b(?:talli|t[aā]a?y[eē]|\w*(?:amm[aā]|మ్మా?|ಮ್ಮಾ?))(?!\w)", re.IGNORECASE)
_FATHER = re.compile(r"\b(?:ta[nṇ][dḍ]ri|tande|\w*ayy[aā])\b|య్య|ಯ್ಯ", re.IGNORECASE)


def is_to_a_mother(passages: Passages) -> bool:
    """In Telugu and Kannada `amma` joins the verb. A match key would make `nāma` of it too."""
    return bool(_MOTHER.search(passages.opening)) and not _FATHER.search(passages.opening)


def is_to_a_teacher(passages: Passages) -> bool:
    """A song to one's guru names the guru's god as well."""
    return _says(passages, _TEACHER)


def is_to_the_mind(passages: Passages) -> bool:
    return _says(passages, _MIND)


def says_you_or_me(passages: Passages) -> bool:
    return _says(passages, _YOU_OR_ME)


def _says(passages: Passages, word: re.Pattern[str]) -> bool:
    return any(map(word.fullmatch, dict(passages.words).get("pallavi", ())))
