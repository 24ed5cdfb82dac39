"""Marks settle the doubts about their lines, and a mark that isn't met is a doubt itself."""

from collections.abc import Iterable, Iterator, Sequence

from grantha_contracts.record import ReadingWarning
from grantha_extractor.doubts.doubts import DOUBTS, doubt
from grantha_extractor.sections.alignment import Aligned
from grantha_extractor.text.lines import Line, Marked
from grantha_extractor.text.marked import sung_words

OF_BOUNDS = ("no-labels", "two-headers", "no-header", "numbers-skip", "repeated-title", "repeated-lyric")
"""The doubts about where songs start."""
OF_LETTERS = ("malformed-text", "misspelt", "syllables", "unknown-name", "characters-lost")
"""A role says nothing of these."""
_OF_THE_WHOLE = ("long-section", "odd-order", "odd-name")
"""A habit may be what caused these, so only a person settles them."""


def settles(marks: Iterable[Marked], code: str, authors: Sequence[str] = ("person",)) -> bool:
    """That a song starts at a line says nothing of what the line is."""
    silent = ("cut", "text") if code in OF_BOUNDS else ("cut", "text", "song", "same-song")
    return any(mark.by in authors and mark.role not in silent for mark in marks)


def unsettled(warnings: Iterable[ReadingWarning], marked: Sequence[Line]) -> Iterator[ReadingWarning]:
    for warning in warnings:
        if warning.code not in DOUBTS or warning.code in OF_LETTERS or not warning.text:
            yield warning
            continue
        authors = ("person",) if warning.code in _OF_THE_WHOLE else ("person", "habit")
        settled = [line.text for line in marked if settles(line.marks, warning.code, authors)]
        left = [it for it in warning.text.split("\n") if not any(it in text for text in settled)]
        yield from [warning.but(text="\n".join(left))] * bool(left)


def about_marks(marked: Sequence[Line], aligned: Aligned) -> Iterator[ReadingWarning]:
    """Two scripts whose marks give them different sections can't both be followed."""
    sung = {line.at for each in aligned.scripts.values() for stanza in each.values() for line in stanza.lines}
    own = (line for line in marked if any(mark.by == "person" for mark in line.marks))
    if unmet := [line for line in own if sung_words(line) and line.at not in sung]:
        yield doubt("mark-unmet", *unmet)
