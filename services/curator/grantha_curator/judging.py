"""How a krithi's review status follows its proposal."""

import hashlib
from collections.abc import Iterable
from typing import Literal

from grantha_carnatic.editing import edited, stranded
from grantha_carnatic.names.facts import as_stated
from grantha_carnatic.records.checks import described, flaws_of
from grantha_carnatic.records.differences import differences
from grantha_contracts.composition import Composition
from grantha_contracts.model import Model
from grantha_contracts.proposal import Proposal
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Approval, OpenReview, Standing
from grantha_curator.approval import (
    Doubt,
    approving_rule,
    is_corroborated,
    is_still_attested,
    lot_of,
    reasons_for_review,
)
from grantha_curator.coverage import coverage

_KEPT_OUT = "kept out"
"""Stored as `dismissed` for a krithi that a curator withdrew, so that no rule or lot publishes it again."""


class LatestProposal(Model):
    """The voter's latest result for a krithi. `proposal` is None if the krithi is withdrawn or merged."""

    version: int
    proposal: Proposal | None = None
    merged_into: str | None = None

    @property
    def fingerprint(self) -> str:
        if not self.proposal:
            return "withdrawn"
        return hashlib.sha256(
            as_stated(self.proposal.composition).model_dump_json(exclude_defaults=True).encode()
        ).hexdigest()


def is_held(standing: Standing) -> bool:
    """Whether a person accepted the record. If so, only a person may change it."""
    return bool(standing.approval and standing.approval.signature)


def judge(standing: Standing | None, latest: LatestProposal, rules: Rules) -> Standing:
    """The review status for the latest proposal. It is the same object if nothing of note has changed."""
    before = standing or Standing(state="in_review", proposal_version=latest.version)
    after = _keep_and_ask(before, latest) if is_held(before) else _judge_anew(before, latest, rules)
    after = _checked(after, latest)
    # An open review follows the proposal, so that no one accepts a version that they haven't seen.
    is_current = not after.review or before.proposal_version == latest.version
    if standing and is_current and _gist(after) == _gist(standing):
        return standing
    return after.but(proposal_version=latest.version)


def back_in_review(standing: Standing) -> Standing:
    """Drops an approval whose basis is gone, as when its lot is undone or its document is retracted."""
    dismissed = _KEPT_OUT if standing.state == "accepted" else standing.dismissed
    return standing.but(state="in_review", approval=None, accepted=None, dismissed=dismissed)


def retire(standing: Standing, latest: LatestProposal) -> Standing:
    """Marks a krithi as withdrawn or merged. Its edits are kept, in case the krithi returns."""
    before = standing.before_merge if standing.state == "merged" else standing.footing
    return standing.but(
        state="merged" if latest.merged_into else "withdrawn",
        merged_into=latest.merged_into,
        before_merge=before if latest.merged_into else None,
        review=None,
        approval=None,
        accepted=None,
    )


def _is_dismissed(standing: Standing, latest: LatestProposal) -> bool:
    return bool(standing.dismissed) and latest.fingerprint == standing.dismissed


def _keep_and_ask(standing: Standing, latest: LatestProposal) -> Standing:
    assert standing.accepted
    if latest.merged_into:
        return standing.but(review=merge_review(standing, latest))
    if latest.proposal and as_stated(latest.proposal.composition) == as_stated(standing.accepted):
        standing = standing.but(accepted=latest.proposal.composition)
    assert standing.accepted
    doubts, basis = [], standing.accepted
    if _is_dismissed(standing, latest):
        pass
    elif not latest.proposal:
        return standing.but(
            review=_review("withdrawal", Doubt("withdrawn", "no witness attests it any more"))
        )
    elif latest.proposal.composition != standing.accepted:
        basis, (covered, left_out, _) = latest.proposal.composition, coverage(latest.proposal)
        changed = Doubt("changed", "the proposal has changed since a person accepted it")
        doubts = _additions(left_out) if covered == standing.accepted else [changed]
    doubts += _stranded(standing, basis)
    return standing.but(review=_change(standing.accepted, basis, doubts))


def _judge_anew(standing: Standing, latest: LatestProposal, rules: Rules) -> Standing:
    if not latest.proposal:
        if latest.merged_into and standing.edits and standing.state != "merged":
            return standing.but(review=merge_review(standing, latest))
        return retire(standing, latest)
    proposed, unapproved = latest.proposal.composition, standing.but(approval=None, accepted=None)
    in_canon = standing.accepted if standing.state == "published" else None
    kept = in_canon if in_canon and is_still_attested(in_canon, proposed) else None
    if _is_dismissed(standing, latest):
        if kept:
            return standing.but(review=_change(kept, kept, _stranded(standing, kept)))
        return unapproved.but(state="rejected", review=None)
    doubts = reasons_for_review(latest.proposal.but(composition=edited(proposed, standing.edits)), rules)
    if standing.dismissed:
        doubts.append(Doubt("rejected-before", "a person rejected an earlier proposal"))
    if standing.edits:
        doubts += [
            Doubt("edited", "a person has edited it"),
            *_stranded(standing, proposed),
        ]
    if not doubts and (rule := approving_rule(latest.proposal, rules)):
        covered, left_out, lacks = coverage(latest.proposal)
        if not (doubts := [Doubt("tier", f"only a weaker source gives its {name}") for name in lacks]):
            waiting = _additions(left_out)
            approval = Approval(
                rule=f"tier {rule.tier} above {rule.above:g}",
                rules_version=rules.version,
                is_corroborated=is_corroborated(latest.proposal),
            )
            review = _change(covered, proposed, waiting)
            return standing.but(state="published", review=review, approval=approval, accepted=covered)
    if kept:
        return standing.but(review=_change(kept, proposed, doubts))
    return unapproved.but(state="in_review", review=_review("proposal", *doubts))


def _checked(standing: Standing, latest: LatestProposal) -> Standing:
    """Checks a record that no person has accepted. A flaw opens a review, but a rule's approval stays."""
    review, proposal = standing.review, latest.proposal
    if not proposal or not (
        review or (standing.state == "published" and not is_held(standing) and not standing.dismissed)
    ):
        return standing
    edited_fields = {edit.place[0] for edit in standing.edits}
    flaws = [each for each in proposal.flaws if each.check not in edited_fields]
    flaws += flaws_of(edited(proposal.composition, standing.edits), proposal.signatures)
    if flaws:
        review = review or OpenReview(kind="change", reasons=())
        causes = dict.fromkeys([*review.causes, *(f"check-{each.check}" for each in flaws)])
        reasons = (*review.reasons, *map(described, flaws))
        return standing.but(review=review.but(reasons=reasons, causes=tuple(causes), flaws=tuple(flaws)))
    return standing.but(review=review and review.but(lot=lot_of(proposal, review.causes)))


def _additions(left_out: Iterable[str]) -> list[Doubt]:
    return [Doubt("addition", f"no rule covers {each}") for each in left_out]


def _stranded(standing: Standing, basis: Composition) -> list[Doubt]:
    """An edit that fits a waiting change, and not the accepted record, waits with that change."""
    reasons = stranded(basis, standing.edits)
    return [Doubt("stranded-edit", reason) for reason in dict.fromkeys(reasons)]


def _change(accepted: Composition, proposed: Composition, doubts: list[Doubt]) -> OpenReview | None:
    return _review("change", *doubts).but(differences=differences(accepted, proposed)) if doubts else None


def merge_review(standing: Standing, latest: LatestProposal, *more: Doubt) -> OpenReview:
    doubts = [Doubt("merged", f"its witnesses now belong to {latest.merged_into}"), *more]
    if fields := ", ".join(dict.fromkeys(edit.field for edit in standing.edits)):
        doubts.append(Doubt("edited", f"accepting passes its edits ({fields}) to that one"))
    return _review("merge", *doubts)


def _review(kind: Literal["proposal", "change", "withdrawal", "merge"], *doubts: Doubt) -> OpenReview:
    causes = tuple(dict.fromkeys(doubt.cause for doubt in doubts))
    return OpenReview(kind=kind, reasons=tuple(doubt.reason for doubt in doubts), causes=causes)


def _gist(standing: Standing) -> Standing:
    """The status without its rules' version, so that new rules with the same verdict make no event."""
    return standing.but(approval=standing.approval.but(rules_version="")) if standing.approval else standing
