"""Undoes a request by submitting again the decisions that it replaced."""

from collections.abc import Sequence

from grantha_carnatic.documents.sources import packaged_rules
from grantha_catalogue.queries import statements
from grantha_catalogue.queries.catalogue import Catalogue, Conflict
from grantha_catalogue.queries.statements import STATEMENTS
from grantha_contracts.events.judgements import (
    RulesChanged,
    RulingMade,
    Signature,
    VoteOverridden,
    WitnessesJudged,
)
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.payload import Payload


class CannotUndo(Conflict):
    pass


def is_undoable(payloads: Sequence[Payload]) -> bool:
    return bool(payloads) and all(isinstance(each, (*STATEMENTS, DecisionSubmitted)) for each in payloads)


def undoing(catalogue: Catalogue, correlation_id: str, signature: Signature) -> list[Payload]:
    """The events that undo the whole request. Raises CannotUndo if any part has changed since."""
    said = statements.of_request(catalogue, correlation_id)
    decided = statements.decided_krithis(catalogue, correlation_id)
    if not (said or decided):
        raise CannotUndo("No decision with that id has taken effect.")
    if not all([*(each.stands for each in said), *(each.stands for each in decided)]):
        raise CannotUndo(
            "What it decided has changed again since, or was a merge. Change it on its own page."
        )
    return [
        *((each.before or _unsaid(each.said)).but(signature=signature) for each in said),
        *(
            DecisionSubmitted(
                krithi_id=each.id, action="undo", seen_version=each.version, signature=signature
            )
            for each in decided
        ),
    ]


def _unsaid(said: Payload) -> Payload:
    match said:
        case WitnessesJudged():
            return said.but(judgement="unsure")
        case VoteOverridden():
            return said.but(sections=None, merged_ids=())
        case RulingMade():
            return said.but(means=None)
        case RulesChanged():
            return said.but(rules=packaged_rules())
        case DocumentRetracted():
            return said.but(is_withdrawn=True, parts=())
    return said.but(is_withdrawn=True)
