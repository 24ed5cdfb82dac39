"""A krithi's review status, from what is decided of it and its latest proposal."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from grantha_carnatic.editing import edited, stranded
from grantha_carnatic.names.facts import as_stated
from grantha_carnatic.records.checks import described, flaws_of
from grantha_carnatic.records.differences import differences
from grantha_contracts.composition import Composition
from grantha_contracts.proposal import Proposal
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Edit, OpenReview, Standing
from grantha_curator.approval import (
    ReviewCause,
    is_still_attested,
    lot_of,
    obstacles_to_publishing,
    sources_by_witness,
)
from grantha_curator.coverage import coverage
from grantha_curator.folding import InForce
from grantha_curator.proposals import LatestProposal, doubts_of
from grantha_curator.soundness import Support

KEPT_OUT = "kept out"
"""Given as `dismissed` for a krithi that a curator withdrew, and that has since lost its approval."""


@dataclass
class Judging:
    decided: InForce
    latest: LatestProposal
    evidence: Support
    rules: Rules
    heir: InForce | None = None
    """What is decided of the krithi that this one is merged into."""

    @cached_property
    def standing(self) -> Standing:
        """Without `edited`, and with an enrichment whose scripts have yet to be generated."""
        decided, record = self.decided, self._record
        is_kept_out = decided.is_kept_out and not record
        standing = Standing(
            state="in_review",
            proposal_version=self.latest.version,
            edits=self._edits,
            dismissed=decided.dismissed or (KEPT_OUT if is_kept_out else None),
            enrichment=decided.enrichment,
        )
        if self.latest.merged_into and (decided.is_merged or not decided.merge):
            return standing.but(state="merged", merged_into=self.latest.merged_into)
        if record:
            state = "accepted" if decided.is_kept_out else "published"
            standing = standing.but(state=state, approval=decided.approval, accepted=record)
        if self.latest.merged_into:
            return standing.but(review=self._review_of_merge())
        if not (proposal := self.latest.proposal):
            return (
                standing.but(review=self._review_of_loss(record))
                if record
                else standing.but(state="withdrawn")
            )
        if not record and self._is_dismissed:
            return standing.but(state="rejected")
        review = self._review_of_change(record, proposal) if record else self._review_of_new(proposal)
        return standing.but(review=self._checked(review, proposal))

    @cached_property
    def obstacles(self) -> list[str]:
        """Why a record that is meant to be published can't be, as when the edit that mended it is undone."""
        record = self.decided.record if self.decided.is_published else None
        return list(obstacles_to_publishing(self.edited(record))) if record else []

    def edited(self, record: Composition) -> Composition:
        for known, result in self._results:
            if known is record or known == record:
                return result
        self._results.append((record, edited(record, self._edits)))
        return self._results[-1][1]

    @cached_property
    def _results(self) -> list[tuple[Composition, Composition]]:
        return []

    @cached_property
    def _edits(self) -> tuple[Edit, ...]:
        return tuple(self.decided.edits.values())

    @property
    def _is_dismissed(self) -> bool:
        return bool(self.decided.dismissed) and self.latest.fingerprint == self.decided.dismissed

    @property
    def _record(self) -> Composition | None:
        """What a rule alone approved goes with the witness whose text it was."""
        record, proposed = self.decided.record, self.evidence.proposed
        if not record or self.obstacles:
            return None
        if self.decided.is_held:
            return self.evidence.credited(record)
        return record if is_still_attested(record, sources_by_witness(proposed)) else None

    def _review_of_new(self, proposal: Proposal) -> OpenReview:
        doubts = [*self._doubts(proposal), *self._of_people(), *self._stranded(proposal.composition)]
        return _review(
            "proposal", *doubts or [ReviewCause("changed", "what was approved of it no longer holds")]
        )

    def _review_of_change(self, record: Composition, proposal: Proposal) -> OpenReview | None:
        proposed, doubts = proposal.composition, list[ReviewCause]()
        if not self._is_dismissed and not (self.decided.is_accepted and proposed == record):
            covered, left_out, _ = coverage(proposal)
            covered = record if as_stated(covered) == as_stated(record) else covered
            if not self.decided.is_accepted:
                doubts = self._doubts(proposal)
            if covered != record and self.decided.is_accepted:
                doubts = [ReviewCause("changed", "the proposal has changed since a person accepted it")]
            elif covered != record and (doubts or proposed != record):
                doubts += self._of_people()
            doubts = doubts or (_additions(left_out) if proposed != record else [])
        basis = proposed if doubts else record
        doubts += self._stranded(basis)
        return _review("change", *doubts).but(differences=differences(record, basis)) if doubts else None

    def _review_of_loss(self, record: Composition) -> OpenReview | None:
        if not self._is_dismissed:
            return _review("withdrawal", ReviewCause("withdrawn", "no witness attests it any more"))
        return _review("change", *doubts) if (doubts := self._stranded(record)) else None

    def _review_of_merge(self) -> OpenReview:
        doubts = [ReviewCause("merged", f"its witnesses now belong to {self.latest.merged_into}")]
        if self.decided.is_published and self.heir and self.heir.is_unwanted:
            why = "a curator has kept that one out of the canon, and accepting takes this one out too"
            doubts.append(ReviewCause("kept-out", why))
        if fields := ", ".join(dict.fromkeys(edit.field for edit in self._edits)):
            doubts.append(ReviewCause("edited", f"accepting passes its edits ({fields}) to that one"))
        return _review("merge", *doubts)

    def _doubts(self, proposal: Proposal) -> list[ReviewCause]:
        doubts = doubts_of(proposal.but(composition=self.edited(proposal.composition)), self.rules)
        return doubts or [ReviewCause("found-wrong", "a sample found it wrong")] * self.latest.is_found_wrong

    def _of_people(self) -> list[ReviewCause]:
        """Why no rule may approve the proposal, however sound it is."""
        doubts = {
            ReviewCause("rejected-before", "a person rejected an earlier proposal"): self.decided.dismissed,
            ReviewCause("rejected-before", "a person has kept it out of the canon"): self.decided.is_kept_out,
            ReviewCause("edited", "a person has edited it"): self._edits,
        }
        return [doubt for doubt, holds in doubts.items() if holds]

    def _stranded(self, record: Composition) -> list[ReviewCause]:
        reasons = stranded(record, self._edits) if self._edits else ()
        return [ReviewCause("stranded-edit", reason) for reason in dict.fromkeys(reasons)]

    def _checked(self, review: OpenReview | None, proposal: Proposal) -> OpenReview | None:
        """Checks a record that no person has accepted. A flaw opens a review, but a rule's approval stays."""
        decided = self.decided
        if not review and (decided.is_accepted or decided.is_kept_out or decided.dismissed):
            return None
        edited_fields = {edit.place[0] for edit in self._edits}
        found = (*proposal.flaws, *flaws_of(self.edited(proposal.composition), proposal.signatures))
        if flaws := tuple(each for each in found if each.check not in edited_fields):
            review = review or OpenReview(kind="change", reasons=())
            causes = dict.fromkeys([*review.causes, *(f"check-{each.check}" for each in flaws)])
            reasons = (*review.reasons, *map(described, flaws))
            return review.but(reasons=reasons, causes=tuple(causes), flaws=flaws)
        return review and review.but(lot=lot_of(proposal, review.causes))


def _additions(left_out: Iterable[str]) -> list[ReviewCause]:
    return [ReviewCause("addition", f"no rule covers {each}") for each in left_out]


def _review(kind: Literal["proposal", "change", "withdrawal", "merge"], *doubts: ReviewCause) -> OpenReview:
    causes = tuple(dict.fromkeys(doubt.cause for doubt in doubts))
    return OpenReview(kind=kind, reasons=tuple(doubt.reason for doubt in doubts), causes=causes)
