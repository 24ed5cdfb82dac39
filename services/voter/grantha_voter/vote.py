"""The vote on a krithi's structure. A source has one voice, which its copies share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grantha_contracts.events.judgements import VoteOverridden
from grantha_contracts.identity import ResolvedWitness
from grantha_contracts.model import Level
from grantha_contracts.proposal import CandidateStructure, Outcome, Vote
from grantha_contracts.record import SectionType, Witness
from grantha_voter.authority import SURENESS, Precedence
from grantha_voter.copying import copies

Structure = tuple[SectionType, ...]

_SCHOLARLY = 1
_POPULAR = 4  # from this tier down, no number of sources outvotes a scholarly one
_ALONE: dict[int, Level] = {1: "HIGH", 2: "MEDIUM", 3: "MEDIUM"}


class _Voice(NamedTuple):
    source: str
    tier: int
    rank: tuple[int, int]
    structure: Structure


class _Verdict(NamedTuple):
    winner: Structure
    outcome: Outcome
    confidence: Level
    reason: str


def structure_of(witness: Witness) -> Structure:
    return tuple(section.type for section in witness.record.sections)


def hold_vote(
    witnesses: Iterable[ResolvedWitness], precedence: Precedence, override: VoteOverridden | None = None
) -> Vote:
    """A witness with no sections abstains. Dissents are found later, by aligning the texts."""
    voting = [witness for witness in precedence.ranked(witnesses, "sections") if witness.record.sections]
    copied = copies(voting)
    voices = [
        _voice([witness for witness in voting if witness.record.source_name == source], precedence)
        for source in dict.fromkeys(witness.record.source_name for witness in voting)
        if source not in copied
    ]
    verdict = _overridden(override) or _count(voices)
    verdict = verdict._replace(
        reason="; ".join([verdict.reason, *(f"{each} has the text of {its}" for each, its in copied.items())])
    )
    asserted = dict.fromkeys(map(structure_of, voting))
    candidates = tuple(
        CandidateStructure(
            sections=structure,
            sources=tuple(voice.source for voice in voices if voice.structure == structure),
            witness_ids=tuple(witness.id for witness in voting if structure_of(witness) == structure),
        )
        for structure in sorted(asserted, key=lambda structure: structure != verdict.winner)
    )
    return Vote(**verdict._asdict(), candidates=candidates, copies=copied)


def _voice(witnesses: Sequence[ResolvedWitness], precedence: Precedence) -> _Voice:
    """A source says what most of its surest extractions say."""
    surest = min(witnesses, key=lambda witness: SURENESS[witness.record.confidence_level])
    level = surest.record.confidence_level
    said = Counter(structure_of(witness) for witness in witnesses if witness.record.confidence_level == level)
    rank = precedence.rank(surest, "sections")
    return _Voice(surest.record.source_name, precedence.tier(surest), rank, said.most_common(1)[0][0])


def _overridden(override: VoteOverridden | None) -> _Verdict | None:
    if override is None or override.sections is None:
        return None
    author, reason = override.signature.author, override.signature.reason
    why = f"{author} set the structure" + (f": {reason}" if reason else "")
    return _Verdict(override.sections, "override", "HIGH", why)


def _count(voices: Sequence[_Voice]) -> _Verdict:
    if not voices:
        return _Verdict((), "no-consensus", "LOW", "no witness has any sections")
    if len(voices) == 1:
        (only,) = voices
        why = f"{_named(voices)} is the only source"
        return _Verdict(only.structure, "single-source", _ALONE.get(only.tier, "LOW"), why)
    sides = [_Side(structure, voices) for structure in dict.fromkeys(voice.structure for voice in voices)]
    if len(sides) == 1:
        return _Verdict(sides[0].structure, "unanimous", "HIGH", f"{_named(voices)} agree")
    for side in sides:
        if len(side.ayes) > len(side.noes) and not _overrules(side.noes, side.ayes):
            why = f"{_named(side.ayes)} outvote {_named(side.noes)}"
            return _Verdict(side.structure, "majority", "MEDIUM", why)
    for side in sides:
        if _overrules(side.ayes, side.noes):
            why = f"the authority of {_named(side.ayes)} prevails over {_named(side.noes)}"
            return _Verdict(side.structure, "authority", "MEDIUM", why)
    best = min(sides, key=lambda side: (side.ayes[0].rank, -len(side.ayes)))
    why = f"the sources don't agree; the structure of {_named(best.ayes)} stands until an expert decides"
    return _Verdict(best.structure, "no-consensus", "LOW", why)


class _Side:
    def __init__(self, structure: Structure, voices: Sequence[_Voice]) -> None:
        self.structure = structure
        self.ayes = [voice for voice in voices if voice.structure == structure]
        self.noes = [voice for voice in voices if voice.structure != structure]


def _overrules(these: Sequence[_Voice], those: Sequence[_Voice]) -> bool:
    return any(voice.tier == _SCHOLARLY for voice in these) and all(voice.tier >= _POPULAR for voice in those)


def _named(voices: Sequence[_Voice]) -> str:
    *others, last = (f"{voice.source} (tier {voice.tier})" for voice in voices)
    return f"{', '.join(others)} and {last}" if others else last
