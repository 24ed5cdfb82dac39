"""Tells a lyric from its copies: refrains written out, other scripts, notation and translations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from grantha_carnatic.text.scripts import sound
from grantha_contracts.record import Script
from grantha_extractor.sections.stanzas import Stanza
from grantha_extractor.text.lines import Line

_NOTATION_ROW = re.compile(
    r"(?=[^|;,]*[|;,])(?=[\W\d]*[a-z])[-srgmpdnSRGMPDN|;,.:'’_()\d\s]{6,}", re.IGNORECASE
)
_OPENING = 72
"""How many characters of two texts are compared to tell whether they are the same."""


@dataclass(slots=True)
class Copies:
    lyrics: dict[Script, list[Stanza]] = field(default_factory=dict)
    """The first copy in each script."""
    strangers: list[Stanza] = field(default_factory=list)
    """Stanzas that are headed like the lyric's, but have other words."""
    has_notation: bool = False


def echoes(text: str, original: str, least: int = 72) -> bool:
    """Whether a text starts as another does, in whatever script."""
    if text[:_OPENING] == original[:_OPENING]:
        return True
    first, second = sound(text[:_OPENING]), sound(original[:_OPENING])
    shorter = min(len(first), len(second))
    return shorter > 0 and fuzz.ratio(first[:shorter], second[:shorter]) >= least


def has_notation(lines: Sequence[Line]) -> bool:
    return any(_NOTATION_ROW.fullmatch(line.text) for line in lines)


def sort_copies(stanzas: Sequence[Stanza]) -> Copies:
    copies = Copies()
    for run in _runs(stanzas):
        first = run[0]
        lyric = copies.lyrics.get(first.script)
        if lyric is None:
            original = next(iter(copies.lyrics.values()), None)
            if not original or _is_rendering(run, original):
                copies.lyrics[first.script] = run
            else:
                copies.strangers += run
        elif copies.has_notation or has_notation(first.lines):
            copies.has_notation = True
        elif first.kind != "PALLAVI" or echoes(first.text, lyric[0].text):
            _continue(lyric, run, copies)
        elif all(each.kind != "PALLAVI" for each in lyric):
            lyric += run
        else:
            copies.strangers += run
    return copies


def _runs(stanzas: Sequence[Stanza]) -> list[list[Stanza]]:
    """Each script's stanzas, from one pallavi to the next."""
    runs: list[list[Stanza]] = []
    open_runs: dict[Script, list[Stanza]] = {}
    for stanza in stanzas:
        if stanza.kind == "PALLAVI" or stanza.script not in open_runs:
            runs.append([])
            open_runs[stanza.script] = runs[-1]
        open_runs[stanza.script].append(stanza)
    if (
        len(runs) > 1
        and runs[0][0].heading in (None, runs[1][0].heading)
        and _size(runs[0]) < _size(runs[1]) / 3
    ):
        runs[:2] = runs[1], runs[0]  # a stray line came first
    return runs


def _size(run: list[Stanza]) -> int:
    return sum(len(stanza.text) for stanza in run)


def _is_rendering(run: list[Stanza], original: list[Stanza]) -> bool:
    """Whether these are the original's words in another script, and not a translation."""
    if _size(run) < _size(original) / 8:
        return False
    same_kind = (stanza for stanza in original if stanza.kind == run[0].kind)
    return echoes(run[0].text, next(same_kind, original[0]).text, 66)


def _continue(lyric: list[Stanza], run: list[Stanza], copies: Copies) -> None:
    """Adds the new sections that follow a repeated pallavi to the lyric, and drops the repeated ones."""
    for stanza in _unlike(run, lyric):
        is_taken = stanza.kind == "PALLAVI" or any(
            (old.kind, old.number) == (stanza.kind, stanza.number)
            and (old.number or old.kind == "ANUPALLAVI")
            for old in lyric[-50:]
        )
        (copies.strangers if is_taken else lyric).append(stanza)


def _unlike(run: list[Stanza], lyric: list[Stanza]) -> Iterator[Stanza]:
    """The stanzas of a run that the lyric lacks. Text after a repeated pallavi is new, though unheaded."""
    known = lyric[:50]
    for stanza in run:
        original = next((old for old in known if old.kind == stanza.kind and _repeats(stanza, old)), None)
        if not original:
            yield stanza
        elif (
            len(sound(stanza.text)) > 1.3 * len(sound(original.text)) and stanza.lines[len(original.lines) :]
        ):
            yield stanza.split_off(len(original.lines))


def _repeats(stanza: Stanza, original: Stanza) -> bool:
    return echoes(stanza.text, original.text, 72 if stanza.kind == "PALLAVI" else 85)
