"""The events that a curator's words become, on the command line and at the desk alike."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, Literal, get_args

from grantha_carnatic._naming import known
from grantha_carnatic._reference import Reference
from grantha_catalogue._queries.catalogue import Krithi
from grantha_contracts.events.judgements import Signature, WitnessesJudged
from grantha_contracts.events.review import Action, DecisionSubmitted
from grantha_contracts.identity import NameKind
from grantha_contracts.standing import Change


def decision_on(
    krithi: Krithi,
    action: Action,
    signature: Signature,
    *,
    seen: int | None = None,
    publish: bool = True,
    changes: Sequence[Change] = (),
) -> DecisionSubmitted:
    """Without `seen`, it is a decision on the krithi as it is given here."""
    return DecisionSubmitted(
        krithi_id=krithi.id,
        action=action,
        seen_version=krithi.standing_version if seen is None else seen,
        seen_enrichment=krithi.enrichment.version if krithi.enrichment else None,
        publish=publish,
        changes=tuple(changes),
        signature=signature,
    )


def with_entity(reference: Reference, krithi: Krithi, change: Change) -> Change:
    """A composer, raga, tala or deity must be one that is known. Raises Refused for any other."""
    kind: Any = change.field
    if change.revert or not (change.value and change.value.strip() and kind in get_args(NameKind)):
        return change
    composer_id = krithi.composition.composer_id if krithi.composition else None
    entity = known(reference, kind, change.value.strip(), composer_id)
    return change.but(value=entity.name, entity=entity)


def judgements(
    sides: Sequence[Sequence[str]], judgement: Literal["same", "different"], signature: Signature
) -> list[WitnessesJudged]:
    """Every pair of witnesses across the sides, so that the judgement outlives any one of them."""
    pairs = (pair for two in combinations(sides, 2) for pair in product(*two))
    return [WitnessesJudged(witness_ids=(a, b), judgement=judgement, signature=signature) for a, b in pairs]
