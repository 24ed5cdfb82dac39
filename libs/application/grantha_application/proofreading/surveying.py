"""What a whole document comes to with some marks: its songs, those in doubt, and what to ask next.

A long book is read a little at a time, so that the next mark never waits for long behind it.
"""

import time
from itertools import islice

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


def survey_of(document: OpenDocument, marking: Marking, read_to: int = 0) -> DocumentSurvey:
    """The proofreader keeps the songs that it has read, so the last turn only gathers them."""
    reader, total = document.reader, len(document.reader.draft.lines)
    deadline = time.monotonic() + _SECONDS_A_TURN
    for start in range(read_to, total, _LINES_A_STEP):
        if start > read_to and time.monotonic() > deadline:
            return DocumentSurvey(read_to=start, total=total, result=None)
        for each in (document.marking, marking):
            reader.proof(each, range(start + 1, start + _LINES_A_STEP + 1))
    before, after = reader.proof(document.marking), reader.proof(marking)
    changes = compared(before.songs, after.songs)
    result = SurveyResult(changes=changes, in_doubt=after.in_doubt, questions=questions_of(after))
    return DocumentSurvey(read_to=total, total=total, result=result)


def questions_of(proof: Proof) -> tuple[OpenQuestion, ...]:
    """The best few, and no more than one on a line."""
    of_line: dict[tuple[int, int], Question] = {}
    for question in proof.questions:
        of_line.setdefault(question.at, question)
    return tuple(
        OpenQuestion(line=it.at[0], part=it.at[1], text=it.text, asks=it.asks, songs=it.songs)
        for it in islice(of_line.values(), _MOST_QUESTIONS)
    )
