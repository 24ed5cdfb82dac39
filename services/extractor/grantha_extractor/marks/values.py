"""The name that a line states, once a mark has said which field it is."""

import re
from collections.abc import Iterator
from typing import cast

from grantha_carnatic.music.labels import WORD
from grantha_contracts.identity import NameKind
from grantha_extractor.headers.fields import field_labelled, name_in
from grantha_extractor.headers.header import title_in
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles.signs import serial_in
from grantha_extractor.text.known import knows
from grantha_extractor.text.lines import Header

_LABEL = re.compile(r"[^:=]{1,30}[:=]+-?\s*(?=.*\w)")
_SERIAL = re.compile(r"^\W*\d{1,4}\b\W*")
_EDGES = " .,;:|/()[]{}-‐–—*_#$~=\"'“”‘’"
_LONGEST_NAME = 5


def value_in(text: str, field: str) -> str:
    """The value that the reader finds, or else the longest known name, or else all but the line's label."""
    lead, values, _ = told_in(text)
    if name_in(values.get(field, "")):
        return values[field]
    if field == "title":
        text = lead or text
        text = text[serial.end() :] if (serial := serial_in(text)) else _SERIAL.sub("", text)
        return title_in(_unlabelled(text), Header())
    others = [name_in(value) for value in values.values()]
    known = (
        name for name in _runs_of_words(text) if name not in others and knows(cast(NameKind, field), name)
    )
    words = (
        word for word in _unlabelled(lead or text).split() if field_labelled(word.strip(_EDGES)) != field
    )
    return max(known, key=len, default=None) or " ".join(words).strip(_EDGES).removeprefix("by ")


def around(text: str, value: str) -> tuple[str | None, str | None]:
    """What stands next to the value on each side, by which a habit finds the value in a line like it."""
    before, _, after = text.partition(value)
    return next(reversed(before.split()), None), next(iter(after.split()), None)


def between(text: str, after: str | None, before: str | None) -> str | None:
    """The text between two such words. Any number stands for any other."""
    opening, closing = (re.sub(r"\d+", r"\\d+", re.escape(word or "")) for word in (after, before))
    found = re.search(rf"{opening or '^'}\s*(.+?)\s*{closing or '$'}", text)
    return found[1] if found else None


def _unlabelled(text: str) -> str:
    label = _LABEL.match(text)
    return text[label.end() if label else 0 :].strip(_EDGES.replace(")", "").replace("(", ""))


def _runs_of_words(text: str) -> Iterator[str]:
    words = list(WORD.finditer(text[:200]))
    for at, first in enumerate(words):
        for last in words[at : at + _LONGEST_NAME]:
            if field_labelled(last[0]) in ("raga", "tala"):
                break
            yield text[first.start() : last.end()]
