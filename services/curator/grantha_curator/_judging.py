"""How a krithi's standing follows its proposal."""

import hashlib
from typing import Literal

from grantha_carnatic._differences import differences
from grantha_carnatic._edits import edited
from grantha_contracts.model import Model
from grantha_contracts.proposal import Proposal
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Approval, OpenReview, Standing
from grantha_curator._approval import Doubt, approving_rule, reasons_for_review


class LatestProposal(Model):
    """The voter's last word on a krithi: a proposal, or that there is none."""

    version: int
    proposal: Proposal | None = None
    merged_into: str | None = None

    @property
    def fingerprint(self) -> str:
        if not self.proposal:
            return "withdrawn"
        return hashlib.sha256(
            self.proposal.composition.model_dump_json(exclude_defaults=True).encode()
        ).hexdigest()


def is_held(standing: Standing) -> bool:
    """Whether a person accepted it. If so, only a person changes it."""
    return bool(standing.approval and standing.approval.signature)


def judge(standing: Standing | None, offer: LatestProposal, rules: Rules) -> Standing:
    """The standing that follows. It is the same object if nothing that matters has changed."""
    before = standing or Standing(state="in_review", proposal_version=offer.version)
    after = _keep_and_ask(before, offer) if is_held(before) else _judge_anew(before, offer, rules)
    # An open review follows the proposal, so that no one accepts a version that they haven't seen.
    is_current = not after.review or before.proposal_version == offer.version
    if standing and is_current and _gist(after) == _gist(standing):
        return standing
    return after.but(proposal_version=offer.version)


def retire(standing: Standing, offer: LatestProposal) -> Standing:
    """Edits stay on the record, in case the krithi returns."""
    state = "merged" if offer.merged_into else "withdrawn"
    return standing.but(state=state, merged_into=offer.merged_into, review=None, approval=None, accepted=None)


def _keep_and_ask(standing: Standing, offer: LatestProposal) -> Standing:
    assert standing.accepted
    review = None
    if offer.merged_into:
        review = _merge_review(standing, offer)
    elif offer.fingerprint == standing.dismissed:
        pass
    elif not offer.proposal:
        review = _review("withdrawal", Doubt("withdrawn", "no witness attests it any more"))
    elif changed := differences(standing.accepted, offer.proposal.composition):
        doubt = Doubt("changed", "the proposal has changed since a person accepted it")
        review = _review("change", doubt).but(differences=changed)
    return standing.but(review=review)


def _judge_anew(standing: Standing, offer: LatestProposal, rules: Rules) -> Standing:
    if not offer.proposal:
        if offer.merged_into and standing.edits and standing.state != "merged":
            return standing.but(review=_merge_review(standing, offer))
        return retire(standing, offer)
    unapproved = standing.but(approval=None, accepted=None)
    if offer.fingerprint == standing.dismissed:
        return unapproved.but(state="rejected", review=None)
    composition = edited(offer.proposal.composition, standing.edits)
    doubts = reasons_for_review(offer.proposal.but(composition=composition), rules)
    doubts += (
        [Doubt("rejected-before", "a person rejected an earlier proposal")] if standing.dismissed else []
    )
    doubts += [Doubt("edited", "a person has edited it")] if standing.edits else []
    if doubts:
        return unapproved.but(state="in_review", review=_review("proposal", *doubts))
    rule = approving_rule(offer.proposal, rules)
    assert rule
    approval = Approval(rule=f"tier {rule.tier} above {rule.above:g}", rules_version=rules.version)
    return standing.but(
        state="published", review=None, approval=approval, accepted=offer.proposal.composition
    )


def _merge_review(standing: Standing, offer: LatestProposal) -> OpenReview:
    doubts = [Doubt("merged", f"its witnesses now belong to {offer.merged_into}")]
    if fields := ", ".join(dict.fromkeys(edit.field for edit in standing.edits)):
        doubts.append(Doubt("edited", f"accepting passes its edits ({fields}) to that one, where they apply"))
    return _review("merge", *doubts)


def _review(kind: Literal["proposal", "change", "withdrawal", "merge"], *doubts: Doubt) -> OpenReview:
    causes = tuple(dict.fromkeys(doubt.cause for doubt in doubts))
    return OpenReview(kind=kind, reasons=tuple(doubt.reason for doubt in doubts), causes=causes)


def _gist(standing: Standing) -> Standing:
    """New rules that give the same verdict are no change."""
    return standing.but(approval=standing.approval and standing.approval.but(rules_version=""))
