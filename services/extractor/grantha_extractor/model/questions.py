"""What a model is asked about: each song that the readers doubt, or a document in which they find none."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from grantha_contracts.marks import Marking
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.draft import Draft
from grantha_extractor.extraction import is_in_font_code
from grantha_extractor.marks.markable import MarkableDraft
from grantha_extractor.model.prompts import prompt_for
from grantha_extractor.songs.assembly import assemble
from grantha_extractor.songs.records import Origin
from grantha_extractor.text.lines import Line


class Inquiry(NamedTuple):
    lines: Sequence[Line]
    prompt: str
    record: ExtractionRecord | None = None
    """What the readers make of these lines."""
    unsung: frozenset[int] = frozenset()
    """The numbers of that record's header, headings and notes."""
    may_be_sent: bool = False
    """False if people's marks have settled it, or the source's rights keep its lyric from the public."""

    @property
    def text(self) -> str:
        return "\n".join("\n" * it.after_gap + f"{nth} {it.text}" for nth, it in enumerate(self.lines, 1))

    @property
    def key(self) -> str:
        """What its reply is stored under. A replay finds it whichever model is set by then."""
        return hashlib.sha256(f"{self.prompt}\0{self.text}".encode()).hexdigest()


def questions_in(draft: Draft, marking: Marking) -> list[Inquiry]:
    """The questions themselves depend on no mark, so a person's marks never part one from its reply."""
    questions = still = _questions(draft)
    if questions and marking != Marking():
        still = _questions(Draft(draft.source, MarkableDraft(draft).passages(marking)[0]))
    doubted = {line.number for each in still for line in each.lines if "lyric" in draft.source.public}
    return [it._replace(may_be_sent=any(line.number in doubted for line in it.lines)) for it in questions]


def _questions(draft: Draft) -> list[Inquiry]:
    if not draft.lines or (method := draft.passages[0].reader.method) == "MANUAL":
        return []
    origin = Origin("file:///draft", draft.source, "0" * 64, datetime.now(UTC))
    legible = [each for each in draft.passages if not (each.refusal or is_in_font_code(each))]
    songs = [(each.lines, song) for each in legible if (song := assemble(each, origin))]
    if not songs and len(legible) == len(draft.passages):
        return [Inquiry([line for each in legible for line in each.lines], prompt_for(method))]
    questions = []
    for lines, (record, aligned) in songs:
        if record.confidence_level == "LOW":
            stanzas = (it for script in aligned.scripts.values() for it in script.values())
            sung = {line.number for it in stanzas for line in it.lines}
            unsung = {line.number for line in lines if line.role != "lyric"} - sung
            questions.append(Inquiry(lines, prompt_for(record.extraction_method), record, frozenset(unsung)))
    return questions
