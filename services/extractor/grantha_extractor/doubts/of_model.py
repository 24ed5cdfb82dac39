"""A song that a model has marked is LOW, so that a curator reads it, and names what the model left out."""

from collections.abc import Iterator, Sequence

from grantha_carnatic.text.scripts import script_of
from grantha_contracts.record import ReadingWarning
from grantha_extractor.text.lines import Line, Reader
from grantha_extractor.text.marked import is_bare_heading

MODEL = Reader("gemini", "2", "MODEL", 0.5, "LOW")


def is_by_model(marked: Sequence[Line]) -> bool:
    return any(mark.by == "model" and mark.role != "skip" for line in marked for mark in line.marks)


def left_out(marked: Sequence[Line]) -> Iterator[ReadingWarning]:
    skipped = (line.text for line in marked if (mark := line.marked("skip")) and mark.by == "model")
    if texts := [it for it in skipped if script_of(it) and not is_bare_heading(it)]:
        message = "Lines that the model left out of the lyric"
        yield ReadingWarning(code="left-out", message=message, text="\n".join(texts))
