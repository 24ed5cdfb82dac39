"""A document's marks, and what is learnt from them, as people are shown them."""

from datetime import datetime

from grantha_application.proofreading.opening import OpenDocument
from grantha_contracts.events.marking import mark_id
from grantha_contracts.marks import Marking, MarkRole, StatedOfDocument
from grantha_contracts.model import Model


class ListedMark(Model):
    id: str
    role: MarkRole
    words: str
    """The start of its line."""
    value: str | None
    teaches: bool
    line: int | None
    """Its line's number in the document. It is null if the line, or the marked words in it, are gone."""
    author: str | None
    """This and `at` are null for a mark that is not saved."""
    at: datetime | None


class Learnt(Model):
    sentence: str
    lines: int
    """How many lines it gives their role, besides the marked ones."""
    is_of_the_source: bool


class DocumentMarks(Model):
    marks: tuple[ListedMark, ...]
    """In the document's order, after those whose lines are gone."""
    stated: StatedOfDocument
    learnt: tuple[Learnt, ...]


def listed(document: OpenDocument, marking: Marking) -> DocumentMarks:
    proof, anchoring = document.reader.proof(marking, range(0)), document.reader.draft.anchoring
    signatures = {each.mark: each.signature for each in document.saved.marks}
    found = []
    for mark in marking.marks:
        at, signature = None if mark in proof.lost else anchoring.find(mark.line), signatures.get(mark)
        found.append(
            ListedMark(
                id=mark_id(mark),
                role=mark.role,
                words=mark.line.part or mark.line.words,
                value=mark.value,
                teaches=mark.teaches,
                line=None if at is None else at + 1,
                author=signature.author if signature else None,
                at=signature.decided_at if signature else None,
            )
        )
    return DocumentMarks(
        marks=tuple(sorted(found, key=lambda each: each.line or 0)),
        stated=marking.stated,
        learnt=tuple(
            Learnt(sentence=each.sentence, lines=each.lines, is_of_the_source=each.is_of_the_source)
            for each in proof.lessons
            if each.lines
        ),
    )
