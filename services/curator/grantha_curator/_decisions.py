"""What each of a curator's decisions does to a standing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from grantha_carnatic._edits import EditError, applies_to, edited, with_changes
from grantha_contracts.composition import Composition
from grantha_contracts.events.review import Action, DecisionSubmitted
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.standing import Approval, Edit, EnrichmentReview, Standing
from grantha_curator._approval import obstacles_to_publishing
from grantha_curator._judging import LatestProposal, is_held, retire


class CannotDecide(Exception):
    def __init__(self, *reasons: str, stale: bool = False) -> None:
        super().__init__(*reasons)
        self.reasons = reasons
        self.stale = stale


@dataclass(frozen=True)
class DecisionContext:
    decision: DecisionSubmitted
    standing: Standing
    offer: LatestProposal
    enrichment: KrithiEnriched | None
    rules_version: str

    @property
    def approval(self) -> Approval:
        return Approval(signature=self.decision.signature, rules_version=self.rules_version)


def decide(hearing: DecisionContext) -> Standing:
    """Raises CannotDecide, with the reasons."""
    if hearing.standing.state in ("merged", "withdrawn"):
        raise CannotDecide(f"it is {hearing.standing.state}")
    try:
        standing = _ACTIONS[hearing.decision.action](hearing)
    except EditError as error:
        raise CannotDecide(str(error)) from error
    if standing.state == "published" and standing.accepted:
        obstacles = obstacles_to_publishing(edited(standing.accepted, standing.edits))
        if reasons := [f"it can't be published: {obstacle}" for obstacle in obstacles]:
            raise CannotDecide(*reasons)
    return standing


def inherit(heir: Standing, offer: LatestProposal, edits: Iterable[Edit], approval: Approval) -> Standing:
    """A merged krithi's edits pass to the survivor, wherever they apply and it has none of its own."""
    own = {edit.place for edit in heir.edits}
    basis = heir.accepted or (offer.proposal and offer.proposal.composition)
    passed = tuple(edit for edit in edits if edit.place not in own and (not basis or applies_to(basis, edit)))
    if not passed:
        return heir
    return heir.but(edits=heir.edits + passed, approval=approval if heir.accepted else None)


def _accept(hearing: DecisionContext) -> Standing:
    standing, proposal = hearing.standing, hearing.offer.proposal
    if not standing.review and standing.state != "rejected":
        raise CannotDecide(f"it is already {standing.state}, and nothing waits for review")
    if not proposal:
        return retire(standing, hearing.offer)
    edited(proposal.composition, standing.edits, strict=True)
    return standing.but(
        state="published" if hearing.decision.publish else "accepted",
        review=None,
        approval=hearing.approval,
        accepted=proposal.composition,
        dismissed=None,
    )


def _reject(hearing: DecisionContext) -> Standing:
    standing = hearing.standing
    if hearing.offer.merged_into:
        raise CannotDecide("a merge can't be rejected: accept it, then split the krithi")
    if standing.state == "rejected":
        raise CannotDecide("it is already rejected")
    if is_held(standing) and not standing.review:
        raise CannotDecide("a person accepted it, and nothing waits for review; withdraw it to unpublish it")
    dismissed = standing.but(review=None, dismissed=hearing.offer.fingerprint)
    if standing.accepted and standing.review:
        return dismissed
    return dismissed.but(state="rejected", approval=None, accepted=None)


def _publish(hearing: DecisionContext) -> Standing:
    if hearing.standing.state != "accepted":
        raise CannotDecide(f"only an accepted krithi can be published, and it is {hearing.standing.state}")
    return hearing.standing.but(state="published")


def _withdraw(hearing: DecisionContext) -> Standing:
    if hearing.standing.state != "published":
        raise CannotDecide("it is not published")
    return hearing.standing.but(state="accepted", approval=hearing.approval)


def _edit(hearing: DecisionContext) -> Standing:
    standing, decision = hearing.standing, hearing.decision
    edits = with_changes(_basis(hearing), standing.edits, decision.changes, decision.signature)
    return standing.but(edits=edits, approval=hearing.approval if standing.accepted else None)


def _basis(hearing: DecisionContext) -> Composition:
    if hearing.standing.accepted:
        return hearing.standing.accepted
    if not hearing.offer.proposal:
        raise CannotDecide("it is merged: accept the merge, then edit the other krithi")
    return hearing.offer.proposal.composition


def _judge_enrichment(hearing: DecisionContext) -> Standing:
    enrichment, earlier = hearing.enrichment, hearing.standing.enrichment
    if not enrichment or (earlier and earlier.version >= enrichment.version):
        raise CannotDecide("no enrichment waits for review")
    if hearing.decision.seen_enrichment != enrichment.version:
        raise CannotDecide("the enrichment has changed since you saw it", stale=True)
    kept = enrichment if hearing.decision.action == "accept-enrichment" else earlier
    review = EnrichmentReview(
        version=enrichment.version,
        lyric_variants=kept.lyric_variants if kept else (),
        lore=kept.lore if kept else None,
        signature=hearing.decision.signature,
    )
    return hearing.standing.but(enrichment=review)


_ACTIONS: dict[Action, Callable[[DecisionContext], Standing]] = {
    "accept": _accept,
    "reject": _reject,
    "publish": _publish,
    "withdraw": _withdraw,
    "edit": _edit,
    "accept-enrichment": _judge_enrichment,
    "reject-enrichment": _judge_enrichment,
}
