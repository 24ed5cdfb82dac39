"""Turns what a person asks, such as `song=1. Ninnu`, into a mark that is tied to its line's words."""

import re
from collections.abc import Sequence
from typing import get_args

from grantha_contracts.marks import Mark, MarkRole
from grantha_extractor.marks.anchors import letters_of
from grantha_extractor.marks.markable import MarkableDraft
from grantha_extractor.marks.traits import signs_on
from grantha_extractor.roles.weights import LISTED
from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.lines import Line
from grantha_extractor.text.marked import FIELDS

ROLES: tuple[MarkRole, ...] = get_args(MarkRole)
_REQUEST = re.compile(
    r"\s*(?P<role>[\w -]+?)\s*(?:@(?P<nth>[1-9]\d{0,5}))?=(?P<words>.+?)(?:=>(?P<value>.+))?", re.S
)
_LONGEST_LINE = 2000


class CannotMark(Exception):
    """The message says why, and what to do instead."""


def role_named(name: str) -> MarkRole:
    role = re.sub("[ _]", "-", name.strip().lower())
    if role not in ROLES:
        raise CannotMark(f"there is no role {name!r}. The roles are {', '.join(ROLES)}")
    return role


def parsed(request: str) -> tuple[MarkRole, int | None, str, str | None]:
    """The role, the match that is meant, the words and the value in `ROLE[@N]=WORDS[=>VALUE]`."""
    found = _REQUEST.fullmatch(request)
    if not found or not clean(found["words"]):
        raise CannotMark(f"{request!r} is not of the form ROLE=START OF THE LINE")
    return role_named(found["role"]), int(found["nth"] or 0) or None, clean(found["words"]), found["value"]


def mark_requested(draft: MarkableDraft, lines: Sequence[Line], request: str) -> Mark:
    """`lines` are the draft's, with the marks so far. `cut` names words inside a line, not its start."""
    role, nth, words, value = parsed(request)
    if role == "cut":
        found, value = [line for line in lines if words in line.text[1:]], words
    else:
        start = letters_of(words)
        found = [line for line in lines if line.text.startswith(words)]
        found = found or [line for line in lines if letters_of(line.text).startswith(start)]
    if len(found) < (nth or 1):
        lacking = f"only {len(found)} lines have" if found else "no line has"
        raise CannotMark(
            f"{lacking} {words!r} {'inside' if role == 'cut' else 'at the start'}: see --explain"
        )
    # A table of contents comes first, but is seldom what is meant.
    line = found[nth - 1] if nth else min(found, key=lambda it: (it.text != words, LISTED in signs_on(it)))
    return mark_on(draft, lines, line.at, role, value)


def mark_on(
    draft: MarkableDraft, lines: Sequence[Line], at: tuple[int, int], role: MarkRole, value: str | None = None
) -> Mark:
    parts = [line for line in lines if line.number == at[0]]
    if not 0 <= at[1] < len(parts):
        raise CannotMark("the document has no such line")
    line, value = parts[at[1]], clean(value or "") or None
    anchor = draft.anchoring.anchor(line.number - 1)
    if role == "text":
        _refuse_correction(draft, line, value)
        value = " ".join(value or "" if each is line else each.text for each in parts)
    elif role == "cut":
        value = _words_to_cut_before(parts, line, value)
    elif value and role not in FIELDS:
        raise CannotMark(f"a mark of {role} takes no value")
    elif value and value not in line.text:
        raise CannotMark(f"the line doesn't have the words {value!r}. To give another name, edit the krithi")
    elif cut := line.marked("cut"):
        anchor = anchor.but(part=cut.value)
    return Mark(role=role, line=anchor, value=value)


def is_correctable(draft: MarkableDraft, number: int) -> bool:
    return draft.passage_at(number).reader.method in ("OCR", "PDF_TEXT")


def _refuse_correction(draft: MarkableDraft, line: Line, text: str | None) -> None:
    if not is_correctable(draft, line.number):
        raise CannotMark(
            "only the text of a scan or a PDF can have been misread. "
            "To mend the source's own slip, edit the krithi"
        )
    if not text or len(text) > _LONGEST_LINE:
        raise CannotMark(f"give the line as it is printed, in at most {_LONGEST_LINE:,} characters")
    if text == line.text:
        raise CannotMark("the line already reads so")


def _words_to_cut_before(parts: Sequence[Line], line: Line, words: str | None) -> str:
    """The words, and as many more as tell this place from an earlier one in the line."""
    if not words or (start := line.text.find(words, 1)) < 0:
        raise CannotMark("name words inside the line, and it is cut before them")
    above = "".join(f"{each.text} " for each in parts[: line.part])
    whole = above + " ".join(each.text for each in parts[line.part :])
    ends = range(start + len(words), len(line.text) + 1)
    telling = (
        line.text[start:end] for end in ends if whole.find(line.text[start:end], 1) == len(above) + start
    )
    if not (found := next(telling, None)):
        raise CannotMark("those words come earlier in the line too: cut it there first")
    return found
