"""Parting a krithi's witnesses again: by a split, or by undoing a merge."""

from collections.abc import Collection, Sequence

from grantha_application.planning import rehearsed
from grantha_application.requests.decisions import judgements
from grantha_application.requests.undoing import undoing
from grantha_catalogue.queries import lineage, statements, witnesses
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_contracts.events.judgements import Signature, WitnessesJudged
from grantha_contracts.events.resolution import KrithiResolved
from grantha_contracts.payload import Payload
from grantha_runtime.store.opening import Store


def splitting(
    catalogue: Catalogue,
    krithi_id: str,
    leaving: Collection[str],
    staying: Collection[str],
    signature: Signature,
) -> list[WitnessesJudged]:
    """The witnesses that stay keep the krithi's id, and with it its edits and its approval.

    But if merges brought all of them, the split undoes those merges, and each side gets back its own id.
    """
    pairs = judgements([sorted(leaving), sorted(staying)], "different", signature)
    first_links = {each.other_id: each.kind for each in lineage.links(catalogue, krithi_id)}
    joined = (it for it in lineage.merged_into(catalogue, krithi_id) if first_links.get(it) != "split into")
    brought = {witness for each in joined for witness in lineage.merge_of(catalogue, each).witness_ids or ()}
    return pairs if brought.issuperset(staying) else [it.but(staying_id=it.witness_ids[1]) for it in pairs]


def unmerging(store: Store, catalogue: Catalogue, merged_id: str, signature: Signature) -> Sequence[Payload]:
    """A curator's merge is struck out, so that the two are as they were, perhaps possible duplicates.

    If their lyrics hold them together, they are judged different. A newer witness joins the side it matches.
    """
    merge = lineage.merge_of(catalogue, merged_id)
    members = {each.witness_id for each in witnesses.evidence(catalogue, merge.into_id)}
    leaving = members.intersection(merge.witness_ids or ())
    staying = (members - leaving).intersection(merge.target_had) or members - leaving
    if not (leaving and staying):
        raise NotFound(f"No witness is left of one side of the merge of {merged_id}, so it can't be undone.")
    across = judgements([sorted(leaving), sorted(members - leaving)], "unsure", signature)
    if taken_back := _without_judgements(catalogue, across, signature):
        events = rehearsed(store, catalogue, taken_back)
        if events is None or any(isinstance(it, KrithiResolved) and it.key == merged_id for it in events):
            return taken_back
    return judgements([sorted(leaving), sorted(staying)], "different", signature)


def _without_judgements(
    catalogue: Catalogue, across: Sequence[WitnessesJudged], signature: Signature
) -> Sequence[Payload]:
    """Takes back whatever judges these pairs the same: a whole request, if it did nothing else."""
    last = (history[-1] for history in statements.histories(catalogue, across) if history)
    joins = {each.said.key: each.request_id for each in last if each.said.judgement == "same"}
    if len(requests := set(joins.values())) == 1:
        (request_id,) = requests
        is_restated = request_id in statements.restatements(catalogue)
        if not is_restated and all(it.key in joins for it in statements.of_requests(catalogue, [request_id])):
            return undoing(catalogue, request_id, signature)
    return [each for each in across if each.key in joins]
