"""Turns the extents of a model's answer into marks on the document's lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grantha_contracts.marks import Mark, MarkRole
from grantha_extractor.marks.anchors import Anchoring
from grantha_extractor.model.answers import Extent
from grantha_extractor.model.questions import Inquiry
from grantha_extractor.text.lines import Line
from grantha_extractor.text.marked import FIELDS, NAMES, OF_SECTIONS, OPENERS, is_bare_heading


@dataclass
class _Piece:
    """A line, or the words of one that belong to one extent."""

    line: Line
    start: int
    end: int
    owner: Extent | None
    cut: str | None
    """The rest of the line from here, unless the line starts here."""
    roles: dict[MarkRole, str | None] = field(default_factory=dict)


def marks_of(extents: Sequence[Extent], question: Inquiry, whole: str, anchors: Anchoring) -> Iterator[Mark]:
    """A line that no extent has is skipped, unless the readers took it for a header, a heading or a note."""
    pieces = _pieces(extents, question.lines, whole)
    for above, piece in zip([None, *pieces], pieces, strict=False):
        role = piece.owner.role if piece.owner else None
        opens = role in OPENERS and not (above and above.owner is piece.owner)
        is_headed = above and is_bare_heading(whole[above.start : above.end])
        if role and opens:  # at its printed heading, which is then its label
            (above if above and is_headed and not above.owner else piece).roles[role] = None
        if role and not is_bare_heading(whole[piece.start : piece.end]):
            piece.roles["lyric" if role in OPENERS else role] = None
            if "lyric" in piece.roles and not (opens or is_headed):
                piece.roles["same-section"] = None
    first_sung = min(each.start for each in extents if each.role in ("lyric", *OPENERS))
    first = Extent(0 if question.record else min(extents).start, 0, "song")
    for start, end, role in [first, *(each for each in extents if each.role in ("song", *FIELDS))]:
        piece = next(each for each in pieces if each.end > start)
        is_sung = not piece.roles.keys().isdisjoint(("lyric", *OF_SECTIONS))
        if not ((role in NAMES and is_sung) or (role == "song" and end and start <= first_sung)):
            piece.roles[role] = whole[start:end] if role in FIELDS else None
    for piece in pieces:
        anchor = anchors.anchor(piece.line.number - 1).but(part=piece.cut)
        is_whole = piece.end - piece.start == len(piece.line.text)
        if piece.roles.keys() <= {"song"} and not (is_whole and piece.line.number in question.unsung):
            piece.roles["skip"] = None
        if piece.cut:
            yield Mark(role="cut", line=anchor.but(part=None), value=piece.cut, teaches=False)
        yield from (Mark(role=role, line=anchor, value=it, teaches=False) for role, it in piece.roles.items())


def _pieces(extents: Sequence[Extent], lines: Sequence[Line], whole: str) -> list[_Piece]:
    """Of two extents that overlap, the later holds. A line is only cut between words."""
    owners: list[Extent | None] = [None] * len(whole)
    for each in sorted(each for each in extents if each.role not in ("song", *FIELDS)):
        owners[each.start : each.end] = [each] * (each.end - each.start)
    pieces: list[_Piece] = []
    for line in lines:
        top = pieces[-1].end + 1 if pieces else 1
        for word in re.finditer(r"\S+", line.text):
            at, owner = word.start(), owners[top + word.end() - 1]
            if not at or (owner is not pieces[-1].owner and line.text.find(line.text[at:], 1) == at):
                pieces.append(_Piece(line, top + at, 0, owner, line.text[at:] if at else None))
            pieces[-1].end = top + word.end()
    return pieces
