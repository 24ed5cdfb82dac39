"""What a curator does with a batch. Each function gives the events to submit, or raises WrongBatchState."""

from collections import Counter
from typing import Literal, NamedTuple

from grantha_application.requests.decisions import in_bulk
from grantha_catalogue.queries.batches import FAILED, Batches, WrongBatchState
from grantha_contracts.events.batches import BatchCancelled, BatchFinalized, BatchPaused, BatchResumed
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.payload import Payload

BatchAction = Literal["pause", "resume", "cancel", "retry", "finalize"]
_EVENTS: dict[BatchAction, type[BatchPaused | BatchResumed | BatchCancelled | BatchFinalized]] = {
    "pause": BatchPaused,
    "resume": BatchResumed,
    "cancel": BatchCancelled,
    "retry": BatchResumed,
    "finalize": BatchFinalized,
}


class StillInReview(WrongBatchState):
    """Only forcing it finalizes the batch. Each front says how that is done there."""


class Verdicts(NamedTuple):
    decisions: list[DecisionSubmitted]
    """They must be submitted under a new correlation id, not under the batch's."""
    left: dict[str, int]
    """How many krithis stay in review, by the reason."""


def order(
    batches: Batches, batch_id: str, action: BatchAction, signature: Signature, force: bool = False
) -> list[Payload]:
    """A retry also asks again for each document and index that failed. `force` is for finalizing."""
    _allow(batches, batch_id, action)
    requests = batches.failed_requests(batch_id) if action == "retry" else []
    if action == "retry" and not requests:
        raise WrongBatchState(
            "Nothing that failed can be asked for again. Mend those entries, and import them anew."
        )
    if action == "finalize" and not force and (waiting := len(batches.in_review(batch_id))):
        raise StillInReview(f"{waiting} of its krithis still wait{'s' * (waiting == 1)} for review.")
    return [_EVENTS[action](batch_id=batch_id, signature=signature), *requests]


def decide_all(
    batches: Batches,
    batch_id: str,
    action: Literal["accept", "reject"],
    signature: Signature,
    include_low: bool = False,
    publish: bool = True,
) -> Verdicts:
    """One decision for each of the batch's krithis in review, but for those that need a look of their own."""
    _allow(batches, batch_id, "approve" if action == "accept" else "reject")
    documents = set(batches.document_ids(batch_id))
    decisions, left = [], Counter[str]()
    for row in batches.in_review(batch_id):
        if row.review_kind not in ("proposal", "change"):
            left[f"a {row.review_kind} is decided on its own"] += 1
        elif action == "accept" and row.vote_confidence == "LOW" and not include_low:
            left["the vote is LOW"] += 1
        elif (action, row.review_kind) == ("reject", "proposal") and not documents.issuperset(
            witness.document_id for witness in row.witnesses or ()
        ):
            left["documents of other batches attest it too"] += 1
        else:
            decisions.append(
                DecisionSubmitted(
                    krithi_id=row.id,
                    action=action,
                    seen_version=row.version,
                    publish=publish and row.state != "accepted",  # "accepted": a curator kept it unpublished
                    signature=signature,
                )
            )
    bulk = in_bulk(batches.catalogue, decisions)
    return Verdicts(bulk.decisions, dict(left + Counter(bulk.left.values())))


def _allow(batches: Batches, batch_id: str, action: str) -> None:
    batch = batches.get(batch_id)
    if action == "retry" and batch.replays:
        raise WrongBatchState("A replay is not retried. Replay this batch instead.")
    if action in ("pause", "cancel") and batch.state == "running" and action not in batch.actions:
        raise WrongBatchState(f"Can't {action} a replay of the {batch.replays}: it is all one step.")
    if action == "retry" and not batch.number(FAILED):
        raise WrongBatchState(f"Nothing has failed in batch {batch_id[:8]}.")
    if action not in batch.actions:
        raise WrongBatchState(f"Can't {action} batch {batch_id[:8]}: it is {batch.state}.")
