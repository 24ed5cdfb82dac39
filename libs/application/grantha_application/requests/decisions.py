"""Turns a curator's decisions into events, for the command and the desk alike."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from grantha_catalogue.queries import lineage, reviews, samples
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_contracts.events.judgements import Signature, VoteOverridden, WitnessesJudged
from grantha_contracts.events.review import Action, DecisionSubmitted
from grantha_contracts.record import SectionType
from grantha_contracts.standing import Change


class Bulk(NamedTuple):
    decisions: list[DecisionSubmitted]
    left: dict[str, str]
    """By krithi, why it must be decided on its own."""


def decision_on(
    krithi: Krithi,
    action: Action,
    signature: Signature,
    *,
    seen: int | None = None,
    publish: bool = True,
    changes: Sequence[Change] = (),
) -> DecisionSubmitted:
    """`seen` is the version that the curator looked at. By default it is the version of `krithi`."""
    last = krithi.last_decision if action == "undo" else None
    return DecisionSubmitted(
        krithi_id=krithi.id,
        action=action,
        seen_version=krithi.standing_version if seen is None else seen,
        seen_enrichment=krithi.enrichment.version if krithi.enrichment else None,
        publish=publish,
        changes=tuple(changes),
        undoes=last.signature.version if last else None,
        signature=signature,
    )


def in_bulk(catalogue: Catalogue, decisions: Sequence[DecisionSubmitted]) -> Bulk:
    """Decisions that are made together. A krithi with a known doubt is left for a person to accept."""
    records = [each.krithi_id for each in decisions if each.action == "accept"]
    enriched = [each.krithi_id for each in decisions if each.action == "accept-enrichment"]
    wrong = samples.found_wrong(catalogue, "review", records) + samples.found_wrong(
        catalogue, "generated", enriched
    )
    left = {
        **dict.fromkeys(reviews.open_duplicates(catalogue, records), "it has a possible duplicate"),
        **dict.fromkeys(wrong, "a sample found it wrong"),
        **dict.fromkeys(reviews.failing_checks(catalogue, records), "it fails a check"),
        **dict.fromkeys(reviews.ill_formed(catalogue, enriched), "it has a word that no script can have"),
    }
    return Bulk([each.but(is_bulk=True) for each in decisions if each.krithi_id not in left], left)


def overriding(
    catalogue: Catalogue, krithi_id: str, sections: Sequence[SectionType] | None, signature: Signature
) -> VoteOverridden:
    """With no sections, this withdraws the override, and any override of a krithi merged into this one."""
    merged_ids = None if sections else tuple(lineage.merged_into(catalogue, krithi_id))
    return VoteOverridden(
        krithi_id=krithi_id,
        sections=tuple(sections or ()) or None,
        merged_ids=merged_ids,
        signature=signature,
    )


def judgements(
    sides: Sequence[Sequence[str]], judgement: Literal["same", "different", "unsure"], signature: Signature
) -> list[WitnessesJudged]:
    """Every pair of witnesses across the sides, so that the judgement outlives any one of them."""
    pairs = (pair for two in combinations(sides, 2) for pair in product(*two))
    return [WitnessesJudged(witness_ids=(a, b), judgement=judgement, signature=signature) for a, b in pairs]
