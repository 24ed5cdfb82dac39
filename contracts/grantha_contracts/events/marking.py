"""What people say of how documents are to be read. For each key, the last in the log wins."""

from collections.abc import Iterable
from typing import Literal

from grantha_contracts.events.judgements import Signature
from grantha_contracts.ids import derive_id
from grantha_contracts.marks import Habit, Mark, Marking, StatedOfDocument
from grantha_contracts.payload import Payload

StatedField = Literal["composer", "language", "form"]


def mark_id(mark: Mark) -> str:
    """Names a mark within its document. A line has one mark of each role, but may be cut at many places."""
    line, place = mark.line, mark.value if mark.role == "cut" else mark.line.part
    return derive_id("mark", line.words, line.occurrence, line.occurrences, mark.role, place)


class AboutReading(Payload):
    is_withdrawn: bool = False
    """Takes the statement back."""
    signature: Signature

    @property
    def decided_subject(self) -> str | None:
        return self.key


class LineMarked(AboutReading):
    """One mark. The marks that are saved together share a correlation id, and are one decision."""

    TYPE = "grantha.line.marked.v1"

    document_id: str
    mark: Mark

    @property
    def key(self) -> str:
        return f"{self.document_id}/{mark_id(self.mark)}"


class DocumentDescribed(AboutReading):
    """States what a whole document leaves out. It holds for each song that doesn't state its own."""

    TYPE = "grantha.document.described.v1"

    document_id: str
    field: StatedField
    value: str
    """A composer's name, a language's ISO 639-1 code, or a form such as `VARNAM`."""

    @property
    def key(self) -> str:
        return f"{self.document_id}/{self.field}"


class SourceTaught(AboutReading):
    """These habits apply to every document of the source, in place of any that it was taught before."""

    TYPE = "grantha.source.taught.v1"

    source_name: str
    habits: tuple[Habit, ...]
    document_ids: tuple[str, ...]
    """The documents from whose marks they were learnt."""

    @property
    def key(self) -> str:
        return f"habits/{self.source_name}"


def marking_of(marks: Iterable[LineMarked], descriptions: Iterable[DocumentDescribed]) -> Marking:
    """What the latest statement on each key says of one document. It has no habits."""
    in_order = sorted(marks, key=lambda each: (each.signature.precedence, each.key))
    return Marking(
        marks=tuple(each.mark for each in in_order if not each.is_withdrawn),
        stated=StatedOfDocument(**{each.field: each.value for each in descriptions if not each.is_withdrawn}),
    )
