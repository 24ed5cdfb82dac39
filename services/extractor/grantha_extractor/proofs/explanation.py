"""A reading, line by line: what each line was taken for, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from grantha_contracts.record import ExtractionRecord, ReadingWarning, SectionType
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles.signs import label_of, signs_in
from grantha_extractor.roles.weights import FIELD, SWARAS, WEIGHTS
from grantha_extractor.songs.assembly import Assembled
from grantha_extractor.text.lines import Line, Marked, Passage, Role
from grantha_extractor.text.marked import NAMES, is_left_out

_AUTHORS = {"person": "it is marked", "habit": "it is like the marked lines", "model": "the model marked it"}


class ExplainedLine(NamedTuple):
    number: int | None
    """The line's number in its composition, as warnings give it. It is None for a line outside any."""
    page: int | None
    text: str
    role: Role
    why: str
    doubts: tuple[ReadingWarning, ...]
    at: tuple[int, int]
    """Its number in the document, and which part of that line it is, if marks have cut it."""
    after_gap: bool
    marks: tuple[Marked, ...]
    section: SectionType | None = None
    """The section that it is sung in."""
    opens_section: bool = False


class Explained(NamedTuple):
    record: ExtractionRecord | None
    """None for text that holds no composition."""
    lines: list[ExplainedLine]


def explain(passage: Passage, song: Assembled | None) -> Explained:
    return Explained(song.record if song else None, list(_lines(passage, song)))


def _lines(passage: Passage, song: Assembled | None) -> Iterator[ExplainedLine]:
    warnings = song.record.warnings if song else ()
    quoted = [(each, {*map(_letters, (each.text or "").split("\n"))}) for each in warnings]
    stanzas = song.aligned.scripts.values() if song else ()
    sung = {
        line.at: (song.aligned.structure[order - 1].kind, not row)
        for each in stanzas
        for order, stanza in each.items()
        for row, line in enumerate(stanza.lines)
        if song
    }
    for at, line in enumerate(passage.with_surroundings, 1 - len(passage.before)):
        number = at if song and 0 < at <= len(passage.lines) else None
        role = "lyric" if line.at in sung else _unsung(line, song.record if song and number else None)
        letters = _letters(line.text)
        doubts = tuple(it for it, texts in quoted if letters in texts or (number and it.line == number))
        section, opens = sung.get(line.at, (None, False))
        why = _why(line, role, passage, is_in_song=bool(number))
        yield ExplainedLine(
            number,
            line.page,
            line.text,
            role,
            why,
            doubts,
            line.at,
            line.after_gap,
            line.marks,
            section,
            opens,
        )


def _letters(text: str) -> str:
    """A warning may quote a line as it is sung, without its numbers and bars."""
    return "".join(filter(str.isalpha, text)) or text


def _unsung(line: Line, record: ExtractionRecord | None) -> Role:
    """The role of a line that is in no lyric. A line like verse may have ended up under `Meaning`."""
    if is_left_out(line):
        return "meaning" if line.marked("meaning") else "furniture"
    if line.marked(*NAMES):
        return "header"
    if not record:
        return "furniture"
    if line.role in ("title", "header", "swaras", "furniture", "heading"):
        return line.role
    if any(line.text in meaning.text for meaning in record.meanings):
        return "meaning"
    unplaced = (each.text or "" for each in record.warnings if each.code == "unplaced-text")
    if label_of(line.text) and not any(line.text in each.split("\n") for each in unplaced):
        return "heading"
    if line.role:
        return "remark" if line.role == "lyric" else line.role
    signs = signs_in(line.text)
    if record.title and record.title in line.text:
        return "title"
    return (
        "header" if FIELD in signs or told_in(line.text).values else "swaras" if SWARAS in signs else "remark"
    )


def _why(line: Line, role: Role, passage: Passage, *, is_in_song: bool) -> str:
    """The signs that speak for the role, the weightiest first."""
    if said := [mark for mark in line.marks if mark.role not in ("cut", "text")]:
        return f"{_AUTHORS[said[-1].by]}: {', '.join(mark.role for mark in said)}"
    if not line.verdict:
        return f"by the layout that the {passage.reader.name} reader knows"
    if not is_in_song and (line.role != "furniture" or line.verdict.rival):
        return "nothing around it makes a song"
    if line.role == "lyric" and role == "remark":
        return "it is like verse, but is a copy or no section has a place for it"
    weighed = (
        (WEIGHTS[each].get(role, 0) - WEIGHTS[each].get("lyric", 0) * (role != "lyric"), each)
        for each in line.verdict.signs
    )
    reasons = [each for weight, each in sorted(weighed, reverse=True) if weight > 0]
    return "it " + ", ".join(reasons) if reasons else "by its place among its neighbours"
