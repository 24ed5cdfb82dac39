"""Reads one draft again and again as a person marks it, working out only the songs that are asked for."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from grantha_contracts.marks import Mark, Marking, MarkRole
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.draft import Draft
from grantha_extractor.marks.markable import MarkableDraft, MarkedDraft, SongSpan
from grantha_extractor.marks.spreading import Lesson
from grantha_extractor.proofs.explanation import Explained, explain
from grantha_extractor.proofs.questions import Question, is_in_doubt, questions_about
from grantha_extractor.proofs.requests import mark_on, mark_requested
from grantha_extractor.songs.assembly import assemble
from grantha_extractor.songs.records import Origin

_SPANS_KEPT = 4096


class Proof(NamedTuple):
    songs: list[Explained]
    """The songs, and the passages between them, in the document's order."""
    lessons: list[Lesson]
    lost: list[Mark]
    """The marks whose lines are gone."""

    @property
    def records(self) -> list[ExtractionRecord]:
        return [song.record for song in self.songs if song.record]

    @property
    def in_doubt(self) -> int:
        return sum(map(is_in_doubt, self.songs))

    @property
    def questions(self) -> list[Question]:
        return questions_about(self.songs)


class Proofreader:
    """It asks no model and reads no notation. One thread may use it at a time."""

    def __init__(self, draft: Draft, url: str, suggested: Sequence[Mark] = ()) -> None:
        self.draft = MarkableDraft(draft)
        origin = Origin(url, draft.source, "0" * 64, datetime.now(UTC))

        @lru_cache(maxsize=_SPANS_KEPT)
        def read(span: SongSpan) -> list[Explained]:
            return [explain(passage, assemble(passage, origin)) for passage in self.draft.read(span)]

        @lru_cache(maxsize=4)
        def marked(marking: Marking) -> MarkedDraft:
            return self.draft.marked(marking, suggested)

        self._read, self._marked = read, marked

    def proof(self, marking: Marking, numbers: range | None = None) -> Proof:
        """The whole reading, or only the songs that have lines with these numbers."""
        _, spans, lessons, lost = self._marked(marking)
        if numbers is not None:
            spans = [
                it
                for it in spans
                if it.lines[0].number < numbers.stop and it.lines[-1].number >= numbers.start
            ]
        return Proof([song for span in spans for song in self._read(span)], lessons, lost)

    def mark(self, marking: Marking, at: tuple[int, int], role: MarkRole, value: str | None = None) -> Mark:
        """A mark for the line that a proof with this marking has `at` that place. Raises CannotMark."""
        return mark_on(self.draft, self._marked(marking).lines, at, role, value)

    def with_requested(self, marking: Marking, requests: Sequence[str]) -> Marking:
        """Adds marks that are given as `ROLE=START OF THE LINE`. Raises CannotMark."""
        for request in requests:
            mark = mark_requested(self.draft, self.draft.placed(marking), request)
            marking = marking.but(marks=(*marking.marks, mark))
        return marking
