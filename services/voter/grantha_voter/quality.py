"""The quality score: five parts, each a share of its weight, with a note for whatever cost points."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from grantha_contracts.composition import Composition
from grantha_contracts.identity import PossibleDuplicate
from grantha_contracts.model import Level
from grantha_contracts.proposal import Grade, Quality, QualityPart, Vote
from grantha_contracts.record import Witness
from grantha_contracts.rules import Rules
from grantha_voter.authority import SURENESS
from grantha_voter.fields import Fields, Name

_NAMED = {"composer": "composer", "ragas": "raga", "tala": "tala"}
_VOTE = {"HIGH": 1, "MEDIUM": 0.8, "LOW": 0.4}
_RESOLUTION = {"HIGH": 1, "MEDIUM": 0.6, "LOW": 0.2}
_EXTRACTION = {"HIGH": 1, "MEDIUM": 0.9, "LOW": 0.5}
_TIER = {1: 1, 2: 0.9, 3: 0.7, 4: 0.5, 5: 0.3}
_UNSOUND = 0.4  # enough, at the packaged weights, to keep an otherwise perfect krithi from approval
_DOUBTFUL = 0.8


class _Mark(NamedTuple):
    share: float
    note: str
    """Shown if the share is less than whole."""


_WARNINGS = {  # the reader's, where they put the lyric's shape in doubt
    "cut-short": _Mark(_UNSOUND, "the document may have lost its end"),
    "no-headings": _Mark(_UNSOUND, "several stanzas were read as one"),
    "compound-heading": _Mark(_DOUBTFUL, "one heading names several sections"),
    "unplaced-text": _Mark(_DOUBTFUL, "the reader left lines of the lyric unplaced"),
}


def entity_resolution(fields: Fields) -> Level:
    """The least sure of composer, ragas and tala. One that no witness names is not sure at all."""
    return max((_sureness(fields.names(field)) for field in _NAMED), key=SURENESS.__getitem__)


def assess(
    composition: Composition,
    vote: Vote,
    fields: Fields,
    exemplar: Witness,
    duplicates: Sequence[PossibleDuplicate],
    rules: Rules,
) -> Quality:
    weights, grades = rules.weights, rules.grades
    parts = (
        _averaged("completeness", weights.completeness, _completeness(composition)),
        _multiplied("structure", weights.structure, _structure(composition, vote, exemplar)),
        _averaged("entityResolution", weights.entity_resolution, _resolution(fields)),
        _multiplied("authority", weights.authority, _authority(exemplar, rules)),
        _multiplied(
            "uniqueness", weights.uniqueness, [_Mark(not duplicates, "may duplicate another krithi")]
        ),
    )
    score = round(sum(part.points for part in parts), 1)
    floors: dict[Grade, float] = {"GOLD": grades.gold, "SILVER": grades.silver, "BRONZE": grades.bronze}
    grade: Grade = next((grade for grade, floor in floors.items() if score >= floor), "NEEDS_REVIEW")
    return Quality(score=score, grade=grade, parts=parts)


def _completeness(composition: Composition) -> Iterator[_Mark]:
    for name, value in (
        ("title", composition.title),
        ("composer", composition.composer),
        ("raga", composition.ragas),
        ("tala", composition.tala),
        ("lyric", any(variant.sections for variant in composition.lyric_variants)),
    ):
        yield _Mark(bool(value), f"no {name}")


def _structure(composition: Composition, vote: Vote, exemplar: Witness) -> Iterator[_Mark]:
    yield _Mark(_VOTE[vote.confidence], f"the vote is {vote.confidence} ({vote.outcome})")
    if vote.winner[:1] != ("PALLAVI",):
        yield _Mark(_UNSOUND, "it doesn't open with a pallavi")
    if not any(variant.fits for variant in composition.lyric_variants):
        yield _Mark(_UNSOUND, "no witness has text for exactly the voted sections")
    warned = {warning.code for warning in exemplar.record.warnings}
    yield from (mark for code, mark in _WARNINGS.items() if code in warned)
    kinds = {dissent.kind for dissent in vote.dissents}
    if "moved" in kinds:
        yield _Mark(_DOUBTFUL, "a witness has a line in another section")
    if kinds - {"moved"} and vote.outcome in ("unanimous", "single-source"):
        yield _Mark(_DOUBTFUL, "the witnesses divide their text differently")


def _resolution(fields: Fields) -> Iterator[_Mark]:
    for field, noun in _NAMED.items():
        names = fields.names(field)
        if unknown := [name.printed for name in names if name.id is None]:
            yield _Mark(0, f"the {noun} {', '.join(dict.fromkeys(unknown))} is not resolved")
        elif names:
            yield _Mark(_RESOLUTION[level := _sureness(names)], f"the {noun} is resolved at {level}")
        else:
            yield _Mark(0, f"no {noun} to resolve")


def _authority(exemplar: Witness, rules: Rules) -> Iterator[_Mark]:
    record = exemplar.record
    tier = rules.source(record.source_name).tier
    yield _Mark(_TIER[tier], f"its text is from {record.source_name}, of tier {tier}")
    yield _Mark(_EXTRACTION[record.confidence_level], f"extraction confidence is {record.confidence_level}")


def _sureness(names: Sequence[Name]) -> Level:
    levels: list[Level] = [
        name.resolution.confidence if name.resolution and name.id else "LOW" for name in names
    ]
    return max(levels or ["LOW"], key=SURENESS.__getitem__)


def _averaged(name: str, weight: float, marks: Iterable[_Mark]) -> QualityPart:
    marks = list(marks)
    return _part(name, weight, sum(mark.share for mark in marks) / len(marks), marks)


def _multiplied(name: str, weight: float, marks: Iterable[_Mark]) -> QualityPart:
    marks = list(marks)
    return _part(name, weight, prod(mark.share for mark in marks), marks)


def _part(name: str, weight: float, share: float, marks: Sequence[_Mark]) -> QualityPart:
    notes = tuple(mark.note for mark in marks if mark.share < 1)
    return QualityPart(name=name, points=round(weight * share, 1), out_of=weight, notes=notes)
