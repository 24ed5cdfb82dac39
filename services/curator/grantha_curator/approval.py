"""What may be approved without a person, and what may be published at all."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grantha_contracts.composition import Composition, WitnessRef
from grantha_contracts.proposal import Proposal
from grantha_contracts.rules import AutoApproval, Rules

_OF_THE_SOURCE = {"tier", "score", "low-vote", "incomplete", "loose-name", "machine-read", "edited"}
_NEVER_UNREAD = {"OCR": "was read by OCR", "MODEL": "was read by a language model"}


class ReviewCause(NamedTuple):
    cause: str
    reason: str


def approving_rule(proposal: Proposal, rules: Rules) -> AutoApproval | None:
    tier = tier_of(proposal.composition)
    return next((rule for rule in rules.auto_approval if rule.tier == tier), None)


def reasons_for_review(proposal: Proposal, rules: Rules) -> list[ReviewCause]:
    """Why a person must review the proposal. The list is empty if a rule may approve it."""
    obstacles = [ReviewCause("unpublishable", each) for each in obstacles_to_publishing(proposal.composition)]
    return list(dict.fromkeys([*_doubts(proposal, rules), *obstacles]))


def obstacles_to_publishing(composition: Composition) -> Iterator[str]:
    """A song may have no raga and no known composer. A name that is printed must be resolved, or cleared."""
    if composition.composer and not composition.composer_id:
        yield f"the composer {composition.composer} is not resolved"
    yield from (f"the raga {raga.name} is not resolved" for raga in composition.ragas if not raga.id)
    if not any(variant.fits and variant.sections for variant in composition.lyric_variants):
        yield "no lyric fits the structure"


def _doubts(proposal: Proposal, rules: Rules) -> Iterator[ReviewCause]:
    composition, score = proposal.composition, proposal.quality.score
    if not (rule := approving_rule(proposal, rules)):
        yield ReviewCause("tier", f"its text is from tier {tier_of(composition)}")
    elif score <= rule.above:
        yield ReviewCause("score", f"its score of {score:g} is not above {rule.above:g}")
    if proposal.entity_resolution != "HIGH" or not (composition.composer and composition.ragas):
        yield _of_names(proposal)
    if proposal.vote.confidence == "LOW":
        yield ReviewCause("low-vote", f"the vote is LOW ({proposal.vote.outcome})")
    yield from _moves_agreed_on(proposal)
    if proposal.possible_duplicates:
        yield ReviewCause("duplicate", "it has a possible duplicate")
    if any(variant.generated for variant in composition.lyric_variants):
        yield ReviewCause("machine-read", "it has generated text")
    for witness in composition.witnesses:
        if witness.extraction_method in _NEVER_UNREAD:
            yield ReviewCause(
                "machine-read", f"{witness.source_name} {_NEVER_UNREAD[witness.extraction_method]}"
            )


def _of_names(proposal: Proposal) -> ReviewCause:
    record = proposal.composition
    named = [
        (record.composer, record.composer_id),
        (record.tala, record.tala_id),
        *((r.name, r.id) for r in record.ragas),
    ]
    if any(name and not entity_id for name, entity_id in named):
        return ReviewCause("names", f"entity resolution is {proposal.entity_resolution}")
    stated = {"composer": record.composer, "raga": record.ragas, "tala": record.tala}
    if not record.tala and any(each.field == "tala" for each in proposal.assertions):
        return ReviewCause("incomplete", "the tala that is stated is no known one")
    if missing := [name for name, value in stated.items() if not value]:
        return ReviewCause("incomplete", f"no {' or '.join(missing)} is stated")
    return ReviewCause("loose-name", f"entity resolution is {proposal.entity_resolution}")


def is_corroborated(proposal: Proposal) -> bool:
    base, vote = _prevailing(proposal.composition), proposal.vote
    voice = {
        each.id: vote.copies.get(each.source_name, each.source_name)
        for each in proposal.composition.witnesses
    }
    dissenting = {each.witness_id for each in vote.dissents}
    attesting = {
        each.attribution.witness_id for each in proposal.composition.lyric_variants if each.fits
    } - dissenting
    return base is not None and any(voice[each] != voice[base.id] for each in attesting if each in voice)


def lot_of(proposal: Proposal, causes: Sequence[str]) -> str | None:
    """The proposal's lot. It has one only if the sole doubt is how far to trust its source and reader."""
    base = _prevailing(proposal.composition)
    if {*causes} == {"addition"} and base:
        weaker = {
            each.source_name for each in proposal.composition.witnesses if each.source_tier > base.source_tier
        }
        return f"additions from {', '.join(sorted(weaker))}"
    has_consensus = proposal.vote.outcome != "no-consensus"
    if base and has_consensus and _OF_THE_SOURCE.issuperset(causes):
        return f"{base.source_name}, read by {proposal.reader or base.extraction_method.lower()}"
    return None


def _moves_agreed_on(proposal: Proposal) -> Iterator[ReviewCause]:
    base, copies = _prevailing(proposal.composition), proposal.vote.copies
    sources: dict[tuple[int | None, int | None], dict[str, str]] = defaultdict(dict)
    for each in proposal.vote.dissents:
        voice = copies.get(each.source_name, each.source_name)
        if each.kind == "moved" and not (base and voice == copies.get(base.source_name, base.source_name)):
            sources[each.voted_order, each.own_order].setdefault(voice, each.description)
    for agreed in sources.values():
        if len(agreed) > 1:
            yield ReviewCause("moved", f"each of {', '.join(agreed)} {next(iter(agreed.values()))}")


def sources_by_witness(record: Composition | None) -> dict[str, str]:
    return {each.id: each.source_name for each in record.witnesses} if record else {}


def is_still_attested(approved: Composition, witnesses: Mapping[str, str]) -> bool:
    """Whether the witness whose text was approved is among the krithi's witnesses, and of the same source."""
    base = _prevailing(approved)
    return witnesses.get(base.id) == base.source_name if base else bool(witnesses)


def _prevailing(composition: Composition) -> WitnessRef | None:
    if not (prevailed := composition.provenance.get("sections")):
        return None
    return next((witness for witness in composition.witnesses if witness.id == prevailed.witness_id), None)


def tier_of(composition: Composition) -> int:
    """The tier of the witness whose text won. A tier 1 source that lost the vote doesn't count."""
    base = _prevailing(composition)
    return base.source_tier if base else min(witness.source_tier for witness in composition.witnesses)
