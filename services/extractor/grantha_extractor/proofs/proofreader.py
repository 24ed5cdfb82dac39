"""Reads one draft again and again as a person marks it, working out only the songs that are asked for."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from grantha_contracts.marks import Mark, Marking, MarkRole
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.draft import Draft
from grantha_extractor.extraction import song_in, with_doubts_of_book
from grantha_extractor.marks.markable import MarkableDraft, MarkedDraft, SongSpan
from grantha_extractor.marks.spreading import Lesson
from grantha_extractor.proofs.explanation import Explained, explain
from grantha_extractor.proofs.questions import Question, is_in_doubt, questions_about
from grantha_extractor.proofs.requests import mark_on, mark_requested
from grantha_extractor.songs.assembly import Assembled
from grantha_extractor.songs.records import Origin
from grantha_extractor.text.lines import Passage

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
        def read(span: SongSpan) -> list[tuple[Passage, Assembled | None, Explained]]:
            songs = ((passage, song_in(passage, origin)) for passage in self.draft.read(span))
            return [(passage, song, explain(passage, song)) for passage, song in songs]

        @lru_cache(maxsize=4)
        def marked(marking: Marking) -> MarkedDraft:
            return self.draft.marked(marking, suggested)

        self._read, self._marked = read, marked
        self._in_book: dict[int, tuple[Explained, Explained]] = {}

    def proof(self, marking: Marking, numbers: range | None = None) -> Proof:
        """The whole reading, or only the songs that have lines with these numbers.

        The doubts that songs raise about each other need them all, so a part has those of the last whole.
        """
        _, spans, lessons, lost = self._marked(marking)
        part = [
            it
            for it in spans
            if numbers is None or (it.lines[0].number < numbers.stop and it.lines[-1].number >= numbers.start)
        ]
        read = [each for span in part for each in self._read(span)]
        if len(part) == len(spans):
            whole = with_doubts_of_book([it[0] for it in read], [it[1] for it in read])
            self._in_book = {
                id(alone): (alone, explain(passage, song))
                for (passage, own, alone), song in zip(read, whole, strict=True)
                if song is not own
            }
        return Proof([self._in_book.get(id(it), (it, it))[1] for *_, it in read], lessons, lost)

    def mark(self, marking: Marking, at: tuple[int, int], role: MarkRole, value: str | None = None) -> Mark:
        """A mark for the line that a proof with this marking has `at` that place. Raises CannotMark."""
        return mark_on(self.draft, self._marked(marking).lines, at, role, value)

    def with_requested(self, marking: Marking, requests: Sequence[str]) -> Marking:
        """Adds marks that are given as `ROLE=START OF THE LINE`. Raises CannotMark."""
        for request in requests:
            mark = mark_requested(self.draft, self.draft.placed(marking), request)
            marking = marking.but(marks=(*marking.marks, mark))
        return marking
