"""Undoing a request strikes it out, whatever has happened since. All else that was decided stays."""

from collections.abc import Iterator, Sequence
from typing import Any

from grantha_application.requests import sampling
from grantha_application.requests.restating import in_force, says_the_same, unsaid
from grantha_carnatic.records.striking import struck_out
from grantha_catalogue.queries import documents, samples, statements
from grantha_catalogue.queries.catalogue import Catalogue, Conflict
from grantha_catalogue.queries.deciding import decided
from grantha_catalogue.queries.statements import STATEMENTS, PastStatement
from grantha_contracts.events.judgements import RulesChanged, Signature, WitnessesJudged
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.events.sampling import LotAccepted
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.payload import Payload


class CannotUndo(Conflict):
    pass


def is_undoable(payloads: Sequence[Payload]) -> bool:
    kinds = (*STATEMENTS, DecisionSubmitted, LotAccepted, DecisionUndone)
    return bool(payloads) and all(isinstance(each, kinds) for each in payloads)


def undoing(catalogue: Catalogue, correlation_id: str, signature: Signature) -> list[Payload]:
    """The events that undo the whole request."""
    if sample_id := decided.lot_of(catalogue, correlation_id):
        return [sampling.undo(samples.sample(catalogue, sample_id), signature)]
    if decisions := decided.on_krithis(catalogue, correlation_id):
        struck = decided.undone_on_krithis(catalogue, min(each.signature.version for each in decisions))
        if left := [each for each in decisions if (each.krithi_id, each.signature.version) not in struck]:
            return [undo_of(each.krithi_id, each.signature, signature) for each in left]
        raise CannotUndo("That decision is undone already.")
    undid = statements.restatements(catalogue)
    if correlation_id in struck_out(undid.items()):
        raise CannotUndo("That decision is undone already.")
    said = statements.of_requests(catalogue, statements.with_those_undone(catalogue, correlation_id))
    if not said and decided.is_a_lots_undoing(catalogue, correlation_id):
        raise CannotUndo("An undone lot can't be brought back. Draw a new sample.")
    if not said:
        raise CannotUndo("No decision with that id has taken effect.")
    left_out = struck_out([("", [correlation_id]), *undid.items()]) | undid.keys()
    histories = statements.histories(catalogue, said)
    return [
        DecisionUndone(
            since=decided.version_of(catalogue, correlation_id),
            request_ids=(correlation_id,),
            is_restatement=True,
            signature=signature,
        ),
        *(it for history in histories for it in _restated(catalogue, history, left_out, signature)),
    ]


def undo_of(krithi_id: str, undone: Signature, signature: Signature) -> DecisionSubmitted:
    return DecisionSubmitted(
        krithi_id=krithi_id, action="undo", seen_version=0, undoes=undone.version, signature=signature
    )


def taking_back(catalogue: Catalogue, payloads: Sequence[Payload]) -> list[Payload]:
    """Adds a `DecisionUndone` to a request that withdraws earlier statements, as an unmerge does."""
    said: list[Any] = [each for each in payloads if isinstance(each, STATEMENTS)]
    if any(isinstance(each, DecisionUndone) for each in payloads):
        return list(payloads)
    histories = statements.histories(catalogue, said)
    withdrawn = [
        it[-1] for each, it in zip(said, histories, strict=True) if it and _withdraws(each, it[-1].said)
    ]
    if not withdrawn:
        return list(payloads)
    subjects = {(each.said.TYPE, each.said.key) for each in withdrawn}
    whole = [
        request_id
        for request_id in dict.fromkeys(each.request_id for each in withdrawn)
        if subjects.issuperset((it.TYPE, it.key) for it in statements.of_requests(catalogue, [request_id]))
    ]
    since = min(each.said.signature.precedence for each in withdrawn)
    return [DecisionUndone(since=since, request_ids=tuple(whole), signature=said[0].signature), *payloads]


def _withdraws(new: Any, old: Any) -> bool:
    if isinstance(new, DocumentRetracted):
        return (new.is_withdrawn and not old.is_withdrawn) or len(new.parts) < len(old.parts)
    return (
        not isinstance(new, RulesChanged) and says_the_same(new, unsaid(new)) and not says_the_same(new, old)
    )


def _restated(
    catalogue: Catalogue, history: Sequence[PastStatement], left_out: set[str], signature: Signature
) -> Iterator[Payload]:
    """A decision that comes back into force keeps its author, since records credit them."""
    last, wanted = history[-1].said, in_force(history, left_out)
    if wanted and not isinstance(wanted, RulesChanged):
        signature = wanted.signature.but(restates=wanted.signature.precedence)
    if isinstance(last, DocumentMoved) and not wanted:
        wanted = last.but(source_name=documents.source_before_moves(catalogue, last.document_id))
    wanted = wanted or unsaid(last)
    if isinstance(last, WitnessesJudged):
        wanted = wanted.but(staying_id=wanted.staying_id or last.staying_id)
    if not says_the_same(wanted, last) or signature.restates not in (None, last.signature.precedence):
        yield wanted.but(signature=signature)
