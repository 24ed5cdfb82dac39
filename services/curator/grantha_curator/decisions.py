"""What each of a curator's decisions does to a krithi's review status."""

from collections.abc import Callable
from dataclasses import dataclass

from grantha_carnatic.editing import EditError, basis_of, edited, with_changes
from grantha_contracts.composition import Composition
from grantha_contracts.events.review import Action, DecisionSubmitted, Undoable
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.standing import Approval, EnrichmentReview, OpenReview, Standing
from grantha_curator.approval import is_corroborated, obstacles_to_publishing
from grantha_curator.judging import LatestProposal, is_held, retire


class CannotDecide(Exception):
    def __init__(self, *reasons: str, stale: bool = False) -> None:
        super().__init__(*reasons)
        self.reasons = reasons
        self.stale = stale


@dataclass(frozen=True)
class DecisionContext:
    decision: DecisionSubmitted
    standing: Standing
    latest: LatestProposal
    enrichment: KrithiEnriched | None
    rules_version: str
    last_decision: Undoable | None = None

    @property
    def approval(self) -> Approval:
        """The approval to record when a person accepts the proposal, alone or in bulk."""
        agreed = bool(self.latest.proposal and is_corroborated(self.latest.proposal))
        return Approval(
            signature=self.decision.signature,
            rules_version=self.rules_version,
            is_bulk=self.decision.is_bulk,
            is_corroborated=agreed,
        )

    @property
    def endorsement(self) -> Approval:
        """The approval to record when a person only edits or withdraws. It keeps the old assurance."""
        return endorsed(self.standing.approval, self.approval)


def endorsed(earlier: Approval | None, own: Approval) -> Approval:
    if not earlier:
        return own
    return earlier.but(
        signature=own.signature, rules_version=own.rules_version, is_unread=earlier.assurance != "read"
    )


def decide(context: DecisionContext) -> Standing:
    """The review status after the decision. Raises CannotDecide, with the reasons."""
    if context.standing.state in ("merged", "withdrawn") and context.decision.action != "undo":
        raise CannotDecide(f"it is {context.standing.state}")
    try:
        standing = _ACTIONS[context.decision.action](context)
    except EditError as error:
        raise CannotDecide(str(error)) from error
    if standing.state == "published" and standing.accepted:
        obstacles = obstacles_to_publishing(edited(standing.accepted, standing.edits))
        if reasons := [f"it can't be published: {obstacle}" for obstacle in obstacles]:
            raise CannotDecide(*reasons)
    return standing


def _asks_only_of_an_edit(review: OpenReview) -> bool:
    return review.causes == ("stranded-edit",)


def _accept(context: DecisionContext) -> Standing:
    standing, proposal = context.standing, context.latest.proposal
    if (
        not standing.review
        and standing.approval
        and standing.approval.is_bulk
        and not context.decision.is_bulk
    ):
        return standing.but(approval=context.approval)  # someone has now read it
    if not standing.review and standing.state != "rejected":
        raise CannotDecide(f"it is already {standing.state}, and nothing waits for review")
    if not proposal:
        return retire(standing, context.latest)
    if standing.review and _asks_only_of_an_edit(standing.review):
        raise CannotDecide(*standing.review.reasons, "revert that edit, or make it again where it belongs")
    return standing.but(
        state="published" if context.decision.publish else "accepted",
        review=None,
        approval=context.approval,
        accepted=proposal.composition,
        dismissed=None,
    )


def _reject(context: DecisionContext) -> Standing:
    standing = context.standing
    if context.latest.merged_into:
        raise CannotDecide(
            "a merge can't be rejected: undo it with `grantha unmerge`, or on the krithi's page"
        )
    if standing.state == "rejected":
        raise CannotDecide("it is already rejected")
    if is_held(standing) and not standing.review:
        raise CannotDecide("a person accepted it, and nothing waits for review; withdraw it to unpublish it")
    if standing.review and _asks_only_of_an_edit(standing.review):
        raise CannotDecide("only an edit waits for review; revert it to drop it")
    dismissed = standing.but(review=None, dismissed=context.latest.fingerprint)
    if standing.accepted and standing.review:
        return dismissed
    return dismissed.but(state="rejected", approval=None, accepted=None)


def _publish(context: DecisionContext) -> Standing:
    if context.standing.state != "accepted":
        raise CannotDecide(f"only an accepted krithi can be published, and it is {context.standing.state}")
    return context.standing.but(state="published")


def _withdraw(context: DecisionContext) -> Standing:
    if context.standing.state != "published":
        raise CannotDecide("it is not published")
    return context.standing.but(state="accepted", approval=context.endorsement)


def _edit(context: DecisionContext) -> Standing:
    standing, decision = context.standing, context.decision
    edits = with_changes(_basis(context), standing.edits, decision.changes, decision.signature)
    return standing.but(edits=edits, approval=context.endorsement if standing.accepted else None)


def _basis(context: DecisionContext) -> Composition:
    proposal = context.latest.proposal
    if basis := basis_of(context.standing, proposal.composition if proposal else None):
        return basis
    raise CannotDecide("it is merged: accept the merge, then edit the other krithi")


def _judge_enrichment(context: DecisionContext) -> Standing:
    enrichment, earlier = context.enrichment, context.standing.enrichment
    if not enrichment or (earlier and earlier.version >= enrichment.version):
        raise CannotDecide("no enrichment waits for review")
    if context.decision.seen_enrichment != enrichment.version:
        raise CannotDecide("the enrichment has changed since you saw it", stale=True)
    kept = enrichment if context.decision.action == "accept-enrichment" else earlier
    review = EnrichmentReview(
        version=enrichment.version,
        lyric_variants=kept.lyric_variants if kept else (),
        lore=kept.lore if kept else None,
        made_from=earlier.made_from if earlier and kept is earlier else None,
        sampled=earlier.sampled if earlier and kept is earlier else {},
        signature=context.decision.signature,
    )
    return context.standing.but(enrichment=review)


def _undo(context: DecisionContext) -> Standing:
    if not (last := context.last_decision):
        raise CannotDecide("its last change was no decision on it alone, so there is none to undo")
    return last.before.but(accepted=context.standing.accepted) if last.kept_its_record else last.before


def undoable(context: DecisionContext, after: Standing) -> Undoable:
    before, is_kept = context.standing, context.standing.accepted == after.accepted
    return Undoable(
        action=context.decision.action,
        signature=context.decision.signature,
        before=before.but(edited=None, accepted=None if is_kept else before.accepted),
        kept_its_record=is_kept,
    )


_ACTIONS: dict[Action, Callable[[DecisionContext], Standing]] = {
    "accept": _accept,
    "reject": _reject,
    "publish": _publish,
    "withdraw": _withdraw,
    "edit": _edit,
    "undo": _undo,
    "accept-enrichment": _judge_enrichment,
    "reject-enrichment": _judge_enrichment,
}
