"""A screenful of a document's lines, with their roles. Only the songs on it are read."""

from collections.abc import Sequence

from grantha_application.proofreading.listing import DocumentMarks, listed
from grantha_application.proofreading.opening import OpenDocument
from grantha_carnatic.records.fields import raga_names
from grantha_contracts.marks import Marking, MarkRole
from grantha_contracts.model import Level, Model
from grantha_contracts.record import ExtractionRecord, SectionType
from grantha_extractor.proofs.explanation import ExplainedLine
from grantha_extractor.proofs.requests import is_correctable
from grantha_extractor.text.lines import Author

_ABOVE, _LINES, _LONGEST = 40, 160, 2000


class RoleGiven(Model):
    role: MarkRole
    by: Author


class SheetLine(Model):
    number: int
    part: int
    """It counts from 0 the parts of a line that marks have cut."""
    page: int | None
    text: str
    role: str
    opens: SectionType | None
    """The section whose first sung line it is."""
    after_gap: bool
    why: str
    doubts: tuple[str, ...]
    marks: tuple[RoleGiven, ...]


class SongHead(Model):
    title: str | None
    facts: tuple[str, ...]
    """Its ragas, tala and composer, where it has them."""
    confidence: Level
    doubts: tuple[str, ...]
    """Those that are on none of its lines."""


class SheetPassage(Model):
    song: SongHead | None
    """Null for lines that are in no song."""
    lines: tuple[SheetLine, ...]


class ProofSheet(Model):
    edition: str
    """Send it with steps that name these lines by their numbers."""
    first: int
    last: int
    total: int
    """How many lines the document has."""
    is_correctable: bool
    """Whether its letters may have been misread, so that a `text` mark may correct them."""
    passages: tuple[SheetPassage, ...]
    marking: DocumentMarks


def sheet_of(document: OpenDocument, marking: Marking, around: int) -> ProofSheet:
    """The lines around the one with that number."""
    draft = document.reader.draft
    first = max(1, min(around - _ABOVE, len(draft.lines) - _LINES + 1))
    numbers = range(first, min(first + _LINES, len(draft.lines) + 1))
    passages = [
        SheetPassage(song=record and _head(record, lines), lines=shown)
        for record, lines in document.reader.proof(marking, numbers).songs
        if (shown := tuple(_line(each) for each in lines if each.at[0] in numbers))
    ]
    return ProofSheet(
        edition=document.edition,
        first=first,
        last=numbers.stop - 1,
        total=len(draft.lines),
        is_correctable=any(is_correctable(draft, number) for number in numbers),
        passages=tuple(passages),
        marking=listed(document, marking),
    )


def _head(record: ExtractionRecord, lines: Sequence[ExplainedLine]) -> SongHead:
    placed = {doubt for line in lines for doubt in line.doubts}
    facts = (", ".join(raga_names(record)), record.tala, record.composer)
    return SongHead(
        title=record.title,
        facts=tuple(filter(None, facts)),
        confidence=record.confidence_level,
        doubts=tuple({each.message: None for each in record.warnings if each not in placed}),
    )


def _line(line: ExplainedLine) -> SheetLine:
    return SheetLine(
        number=line.at[0],
        part=line.at[1],
        page=line.page,
        text=line.text[:_LONGEST],
        role=line.role,
        opens=line.section if line.opens_section else None,
        after_gap=line.after_gap,
        why=line.why,
        doubts=tuple({each.message: None for each in line.doubts}),
        marks=tuple(RoleGiven(role=each.role, by=each.by) for each in line.marks),
    )
