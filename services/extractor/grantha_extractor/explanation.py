"""A reading, line by line: what each line was taken for, and why."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from grantha_carnatic.text.scripts import sound
from grantha_contracts.record import ExtractionRecord
from grantha_contracts.rules import Rules
from grantha_extractor.formats.detection import passages_of
from grantha_extractor.formats.document import Document
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles.signs import label_of, signs_in
from grantha_extractor.roles.weights import FIELD, SWARAS, WEIGHTS
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.songs.assembly import assemble
from grantha_extractor.songs.records import Origin
from grantha_extractor.text.cleaning import clean_lines
from grantha_extractor.text.lines import Line, Passage, Role


class ExplainedLine(NamedTuple):
    number: int | None
    """The line's number in its composition, as warnings give it. It is None for a line outside any."""
    page: int | None
    text: str
    role: Role
    why: str
    doubts: tuple[str, ...] = ()


class Explained(NamedTuple):
    record: ExtractionRecord | None
    """None for text that holds no composition."""
    lines: list[ExplainedLine]


def explain(document: Document, rules: Rules, settings: ExtractorSettings) -> list[Explained]:
    source, passages = passages_of(document, rules, settings)
    origin = Origin(document.url, source, "0" * 64, datetime.now(UTC))
    read = ((each, assemble(each, origin) if each.is_composition else None) for each in passages)
    return [Explained(record, list(_lines(passage, record))) for passage, record in read]


def _lines(passage: Passage, record: ExtractionRecord | None) -> Iterator[ExplainedLine]:
    yield from map(_around, passage.before)
    for number, line in enumerate(clean_lines(passage.lines)[0], 1):
        if not record:
            yield _around(line)
            continue
        role = _outcome(line, record)
        why = (
            _why(line, role) if line.verdict else f"by the layout that the {passage.reader.name} reader knows"
        )
        doubts = tuple(
            each.message
            for each in record.warnings
            if line.text in (each.text or "").split("\n") or each.line == number
        )
        yield ExplainedLine(number, line.page, line.text, role, why, doubts)
    yield from map(_around, passage.after)


def _around(line: Line) -> ExplainedLine:
    is_rejected = line.role != "furniture" or (line.verdict and line.verdict.rival)
    why = "nothing around it makes a song" if is_rejected else _why(line, "furniture")
    return ExplainedLine(None, line.page, line.text, "furniture", why)


def _outcome(line: Line, record: ExtractionRecord) -> Role:
    """The role that the line has in the finished record. A line like verse may end up under `Meaning`."""
    if line.role in ("title", "header", "swaras", "furniture", "heading"):
        return line.role
    label = label_of(line.text)
    heard = sound(line.text)[:24]
    if heard and any(
        heard in sound(text.text) for variant in record.lyric_variants for text in variant.sections
    ):
        return line.role if line.role == "remark" else "lyric"
    if any(line.text in meaning.text for meaning in record.meanings):
        return "meaning"
    is_unplaced = any(
        each.code == "unplaced-text" and line.text in (each.text or "").split("\n")
        for each in record.warnings
    )
    if label and not is_unplaced:
        return "heading"
    if line.role:
        return line.role
    signs = signs_in(line.text)
    if record.title and record.title in line.text:
        return "title"
    return (
        "header" if FIELD in signs or told_in(line.text).values else "swaras" if SWARAS in signs else "remark"
    )


def _why(line: Line, role: Role) -> str:
    """The signs that speak for the role, the weightiest first."""
    signs = line.verdict.signs if line.verdict else ()
    weighed = (
        (WEIGHTS[each].get(role, 0) - WEIGHTS[each].get("lyric", 0) * (role != "lyric"), each)
        for each in signs
    )
    reasons = [each for weight, each in sorted(weighed, reverse=True) if weight > 0]
    return "it " + ", ".join(reasons) if reasons else "by its place among its neighbours"
