"""Finds where each composition starts in lines whose style says little: text, DOCX and web pages."""

from collections.abc import Sequence

from grantha_carnatic._labels import heading_of, short_heading_of
from grantha_carnatic._language import is_english
from grantha_carnatic._scripts import script_of
from grantha_extractor._parsing.copies import echoes
from grantha_extractor._parsing.fields import stated_in, with_values
from grantha_extractor._parsing.header import is_credit
from grantha_extractor._parsing.lines import Line, Passage, Reader
from grantha_extractor._parsing.outline import is_aside

_HEADER_LINES = 15


def passages(lines: Sequence[Line], reader: Reader) -> list[Passage]:
    """A composition starts at a title and a raga or tala, above a pallavi with words of its own."""
    lines = with_values(lines)
    starts = [0]
    pallavi = None
    floor = 0
    for at in _openings(lines):
        sung = _sung_at(lines, at)
        if not sung or is_english(sung):
            continue
        if pallavi is None:
            pallavi = sung
        elif (start := _header_start(lines, floor, at)) and not _is_copy(sung, pallavi, lines, start):
            starts.append(start)
            pallavi = sung
        floor = at + 1
    return [
        Passage(reader, lines[start:end])
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]


def _openings(lines: Sequence[Line]) -> list[int]:
    """Where each lyric could start: at a pallavi heading or, without one, after a raga and tala."""
    openings: list[int] = []
    fields: set[str] = set()
    unheaded = None
    for at, line in enumerate(lines):
        heading = heading_of(line.text) or short_heading_of(line.text)
        stated = {} if heading else stated_in(line.text).values
        if heading and heading.kind == "PALLAVI" and heading.style != "doubtful":
            openings.append(at)
            unheaded, fields = None, set()
        elif stated:
            if unheaded is not None and "raga" in stated:
                openings.append(unheaded)
                unheaded, fields = None, set()
            fields |= stated.keys()
        elif unheaded is None and {"raga", "tala"} <= fields and not is_credit(line.text):
            unheaded = at
    return openings if unheaded is None else [*openings, unheaded]


def _sung_at(lines: Sequence[Line], at: int) -> str:
    heading = heading_of(lines[at].text) or short_heading_of(lines[at].text)
    following = lines[at + 1].text if at + 1 < len(lines) else ""
    return (heading.rest or following) if heading else lines[at].text


def _header_start(lines: Sequence[Line], floor: int, opening: int) -> int | None:
    """The title line of the header above an opening, if there is a header."""
    above = range(opening - 1, max(floor, opening - _HEADER_LINES), -1)
    top = None
    named: set[str] = set()
    for at in above:
        lead, values = stated_in(lines[at].text)
        if heading_of(lines[at].text) or named & values.keys() or (top and not values and "raga" in named):
            break
        named |= values.keys()
        top = at if values else top
        if values and (lead or "title" in values) and "raga" in named:
            return at
    if top is None or not named & {"raga", "tala"}:
        title = opening - 1
        return title if title in above and _stands_out(lines, title) else None
    is_titled = lines[top - 1].after_gap or not lines[top].after_gap
    start = top - 1 if is_titled and top - 1 > floor else top
    return start - 1 if lines[start - 1].text.strip(".) ").isdigit() else start


def _stands_out(lines: Sequence[Line], at: int) -> bool:
    line = lines[at]
    is_prominent = line.size > lines[at - 1].size or (line.bold and not lines[at - 1].bold)
    return (is_prominent or line.after_gap) and echoes(line.text, _sung_at(lines, at + 1), 85)


def _is_copy(sung: str, pallavi: str, lines: Sequence[Line], start: int) -> bool:
    """The same words in another script, or under `Word Division` or the like. Two works can open alike."""
    if script_of(sung) != script_of(pallavi):
        return echoes(sung, pallavi, 66)
    return echoes(sung, pallavi, 85) and any(is_aside(line.text) for line in lines[start - 1 : start + 1])
