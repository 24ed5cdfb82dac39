"""What a whole document comes to with some marks: its songs, those in doubt, and what to ask next.

A long book is read a little at a time, so that the next mark never waits for long behind it.
"""

import time
from itertools import islice
from typing import NamedTuple

from grantha_application.proofreading.comparing import SongChanges, compared
from grantha_application.proofreading.opening import OpenDocument
from grantha_contracts.marks import Marking
from grantha_contracts.model import Model
from grantha_extractor.proofs.proofreader import Proof
from grantha_extractor.proofs.questions import Question

_LINES_A_STEP, _SECONDS_A_TURN, _MOST_QUESTIONS = 100, 0.1, 20


class OpenQuestion(Model):
    line: int
    part: int
    text: str
    asks: str
    songs: int
    """How many songs have such a doubt."""


class SurveyResult(Model):
    changes: SongChanges
    """Against the reading with the saved marks."""
    in_doubt: int
    questions: tuple[OpenQuestion, ...]
    """The one whose answer would settle most comes first."""


class DocumentSurvey(Model):
    read_to: int
    total: int
    result: SurveyResult | None
    """Null until all lines are read. Ask again with this `readTo`."""


class Turn(NamedTuple):
    read_to: int
    total: int
    proofs: tuple[Proof, Proof] | None = None
    """With the saved marks and with the others, once all lines are read."""

    def survey(self) -> DocumentSurvey:
        """It is slow for a long book, and needs no open document. So close that first."""
        if not self.proofs:
            return DocumentSurvey(read_to=self.read_to, total=self.total, result=None)
        before, after = self.proofs
        changes = compared(before.songs, after.songs)
        result = SurveyResult(changes=changes, in_doubt=after.in_doubt, questions=questions_of(after))
        return DocumentSurvey(read_to=self.read_to, total=self.total, result=result)


def read_on(document: OpenDocument, marking: Marking, read_to: int) -> Turn:
    """The proofreader keeps the songs that it has read, so the last turn only gathers them."""
    reader, total = document.reader, len(document.reader.draft.lines)
    deadline = time.monotonic() + _SECONDS_A_TURN
    for start in range(read_to, total, _LINES_A_STEP):
        if start > read_to and time.monotonic() > deadline:
            return Turn(start, total)
        for each in (document.marking, marking):
            reader.proof(each, range(start + 1, start + _LINES_A_STEP + 1))
    return Turn(total, total, (reader.proof(document.marking), reader.proof(marking)))


def questions_of(proof: Proof) -> tuple[OpenQuestion, ...]:
    """The best few, and no more than one on a line."""
    of_line: dict[tuple[int, int], Question] = {}
    for question in proof.questions:
        of_line.setdefault(question.at, question)
    return tuple(
        OpenQuestion(line=it.at[0], part=it.at[1], text=it.text, asks=it.asks, songs=it.songs)
        for it in islice(of_line.values(), _MOST_QUESTIONS)
    )
