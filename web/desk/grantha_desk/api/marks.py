"""A document's marks, and the habits that a source is taught from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from grantha_application.proofreading import amending
from grantha_application.proofreading.listing import DocumentMarks, listed
from grantha_application.proofreading.opening import OpenDocument
from grantha_application.proofreading.teaching import forgetting, sentence_of, teaching
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding import marks
from grantha_catalogue.queries.listing import Page, page_of
from grantha_contracts.events.marking import SourceTaught, StatedField
from grantha_contracts.marks import Marking, MarkRole
from grantha_contracts.model import Model
from grantha_desk.access import AsCurator
from grantha_desk.api.replays import ReplayResult
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Desk, Receipt, TheDesk
from grantha_web.inputs import Body, Id, Limit, Line, Name, Number, Offset, PathId, Prose, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem

router = admin_router("marks")


class MarkOfLine(Body):
    line: Number
    part: Number = 0
    role: MarkRole
    value: Prose | None = None
    teaches: bool = True

    def step(self) -> amending.MarkingStep:
        return amending.MarkAt((self.line, self.part), self.role, self.value, self.teaches)


class MarkOfWords(Body):
    mark: Prose
    """`ROLE=START OF THE LINE`, as the command takes it."""
    teaches: bool = True

    def step(self) -> amending.MarkingStep:
        return amending.MarkByWords(self.mark, self.teaches)


class MarkRemoval(Body):
    remove: Id

    def step(self) -> amending.MarkingStep:
        return amending.Unmark(self.remove)


class DocumentStatement(Body):
    field: StatedField
    value: Line
    """An empty one takes the statement back."""

    def step(self) -> amending.MarkingStep:
        return amending.Describe(self.field, self.value)


class Unsaved(Body):
    steps: Annotated[
        list[MarkOfLine | MarkOfWords | MarkRemoval | DocumentStatement], Field(max_length=500)
    ] = Field(default_factory=list)
    """They are taken in order, starting from the saved marks."""
    edition: Id | None = None
    """That of the proof which numbered the lines. The answer is 409 if the document has another by now."""


class MarksToSave(Unsaved, Signed):
    pass


class Teaching(Signed):
    source: Name
    dry_run: bool = False
    withdraw: bool = False
    """Have the source forget its habits."""


class TeachingResult(ReplayResult):
    sentences: tuple[str, ...]
    """The habits that are taught, or forgotten."""


class SourceHabits(Model):
    taught: SourceTaught
    sentences: tuple[str, ...]


@router.get("/marked-documents")
def list_marked_documents(
    catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50
) -> Page[marks.MarkedDocument]:
    """Those that have lost a marked line come first."""
    return page_of(marks.marked_documents(catalogue), offset, limit)


@router.get("/documents/{document_id}/marks")
def list_marks(desk: TheDesk, catalogue: TheCatalogue, document_id: PathId) -> DocumentMarks:
    with desk.proofroom.open(catalogue, document_id) as document:
        return listed(document, document.marking)


@router.post("/documents/{document_id}/marks")
def save_marks(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, body: MarksToSave
) -> Receipt:
    """Add and remove marks, and state what the document leaves out, as one decision."""
    with as_amended(desk, catalogue, document_id, body) as (document, marking):
        said = amending.saving(catalogue, document, marking, user.signs(body.reason))
    return desk.submit(said)


@router.get("/habits")
def list_habits(catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50) -> Page[SourceHabits]:
    found = [SourceHabits(taught=it, sentences=_sentences(it)) for it in marks.taught(catalogue).values()]
    return page_of(found, offset, limit)


@router.post("/habits")
def teach_source(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: Teaching) -> TeachingResult:
    """Learn from the saved marks of a source's documents, and read all its documents so."""
    signature = user.signs(body.reason)
    said = (
        forgetting(catalogue, body.source, signature)
        if body.withdraw
        else teaching(desk.proofroom, catalogue, body.source, signature)
    )
    if body.dry_run:
        return TeachingResult(impact=desk.dry_run(said), receipt=None, sentences=_sentences(said))
    return TeachingResult(impact=None, receipt=desk.submit([said]), sentences=_sentences(said))


@contextmanager
def as_amended(
    desk: Desk, catalogue: Catalogue, document_id: str, unsaved: Unsaved
) -> Iterator[tuple[OpenDocument, Marking]]:
    with desk.proofroom.open(catalogue, document_id) as document:
        if unsaved.edition not in (None, document.edition):
            raise Problem(409, "The document, or its reader, has changed since you saw its lines.")
        yield document, amending.amended(document, [each.step() for each in unsaved.steps])


def _sentences(taught: SourceTaught) -> tuple[str, ...]:
    return tuple(map(sentence_of, taught.habits))
