"""Gives every script of a lyric the one structure that most of them show."""

import re
from collections import Counter
from dataclasses import dataclass, field

from grantha_contracts.record import ReadingWarning, Script
from grantha_extractor.sections.copies import echoes
from grantha_extractor.sections.stanzas import Stanza

_CUE = re.compile(r"(?:^|\s)[(\[][^()\[\]]+[)\]][\s|।॥.]*$")


@dataclass(slots=True)
class Aligned:
    structure: list[Stanza]
    scripts: dict[Script, dict[int, Stanza]] = field(default_factory=dict)
    """Stanzas by the order of their section, from 1."""
    left_over: list[Stanza] = field(default_factory=list)
    warnings: list[ReadingWarning] = field(default_factory=list)


def align(lyrics: dict[Script, list[Stanza]]) -> Aligned:
    warnings = [warning for stanzas in lyrics.values() for warning in _split_compounds(stanzas)]
    shapes = Counter(_shape(stanzas) for stanzas in lyrics.values())
    marked = Counter(_shape(stanzas) for stanzas in lyrics.values() for each in stanzas if _is_marked(each))
    commonest = max(shapes, key=lambda shape: (marked[shape], shapes[shape], len(shape)))
    structure = next(stanzas for stanzas in lyrics.values() if _shape(stanzas) == commonest)
    aligned = Aligned(structure, warnings=warnings[:1])
    for script, stanzas in lyrics.items():
        if stanzas is not structure:
            aligned.left_over += _trim(stanzas, structure)
        fitted = stanzas if _shape(stanzas) == commonest else _split_at_cues(stanzas, structure)
        aligned.scripts[script] = dict(enumerate(fitted, 1)) if fitted else _fit(stanzas, aligned)
    return aligned


def _is_marked(stanza: Stanza) -> bool:
    return any(mark.by != "habit" for line in stanza.lines for mark in line.marks)


def _shape(stanzas: list[Stanza]) -> tuple[str, ...]:
    return tuple(stanza.kind for stanza in stanzas)


def _split_compounds(stanzas: list[Stanza]) -> list[ReadingWarning]:
    """`Pallavi & Anupallavi` heads two sections, if its lines show where the second starts."""
    warnings: list[ReadingWarning] = []
    kinds = set(_shape(stanzas))
    for at, stanza in reversed(list(enumerate(stanzas))):
        heading = stanza.heading
        if not heading or not heading.also or heading.also == "MADHYAMAKALA" or heading.also in kinds:
            continue
        gaps = [line for line in range(1, len(stanza.lines)) if stanza.lines[line].after_gap]
        cuts = gaps or _after_cues(stanza) or range(1, len(stanza.lines))
        if len(cuts) == 1 and stanza.kind == "PALLAVI":
            stanzas.insert(at + 1, stanza.split_off(cuts[0]))
            stanzas[at + 1].kind = heading.also
        else:
            message = f"{heading.label!r} names two sections, and nothing shows where the second starts"
            warnings.append(ReadingWarning(code="compound-heading", message=message))
    return warnings


def _after_cues(stanza: Stanza) -> list[int]:
    after = range(1, len(stanza.lines))
    return [at for at in after if _CUE.search(stanza.lines[at - 1].text) and at != stanza.madhyamakala]


def _trim(stanzas: list[Stanza], structure: list[Stanza]) -> list[Stanza]:
    """Cuts off what follows the last section without a heading, as a translation does."""
    last, model = stanzas[-1], structure[-1]
    at = len(model.lines)
    if last.kind != model.kind or len(last.lines) <= at or not echoes(last.text, model.text, 66):
        return []
    gaps = [line for line in range(1, len(last.lines)) if last.lines[line].after_gap]
    endings = [gap for gap in gaps if echoes(last.lines[gap - 1].text, model.lines[-1].text, 66)]
    if not endings or any(line.marks for line in last.lines[at:]):
        return []
    return [last.split_off(min(endings, key=lambda gap: abs(gap - at)))]


def _split_at_cues(stanzas: list[Stanza], structure: list[Stanza]) -> list[Stanza] | None:
    """Supplies missing headings, if cutting at every refrain cue gives exactly the structure."""
    cuts = [_after_cues(stanza) for stanza in stanzas]
    if len(stanzas) + sum(map(len, cuts)) != len(structure):
        return None
    at = 0
    for stanza, own in zip(stanzas, cuts, strict=True):
        if stanza.kind != structure[at].kind:
            return None
        at += 1 + len(own)
    pieces = []
    for stanza, own in zip(stanzas, cuts, strict=True):
        pieces += [stanza, *reversed([stanza.split_off(cut) for cut in reversed(own)])]
    return pieces


def _fit(stanzas: list[Stanza], aligned: Aligned) -> dict[int, Stanza]:
    """Gives each stanza the next section of its kind that has its number, and says what is missing."""
    structure = aligned.structure
    fitted: dict[int, Stanza] = {}
    start = 0
    for stanza in stanzas:
        near = range(start, min(start + 20, len(structure)))
        same_kind = [at for at in near if structure[at].kind == stanza.kind]
        best = [at for at in same_kind if echoes(stanza.text, structure[at].text)] or same_kind
        if best:
            start = best[0] + 1
            fitted[start] = stanza
        else:
            aligned.left_over.append(stanza)
    if missing := [str(order) for order in range(1, len(structure) + 1) if order not in fitted]:
        message = f"The {stanzas[0].script} text has no heading for section {', '.join(missing)}"
        aligned.warnings.append(ReadingWarning(code="missing-section", message=message))
    return fitted
