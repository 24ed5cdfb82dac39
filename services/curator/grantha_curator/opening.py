"""The first entries of a krithi whose review status was stored without a journal.

They give that same status. Beneath it they put the earlier approvals that the status had saved, so that
undoing its last decision, its lot, its merge or a retraction gives what was there before.
"""

from collections.abc import Collection, Iterator

from grantha_carnatic.editing import with_sources
from grantha_carnatic.records.enrichment_parts import without_part
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import StandingEvent
from grantha_contracts.journal import Entry
from grantha_contracts.standing import Approval, Edit, EnrichmentReview, Footing, Standing
from grantha_curator.decisions import edit_between
from grantha_curator.journal import Journal
from grantha_curator.judging import KEPT_OUT


def opened(
    last: StandingEvent, unsigned: Standing | None, proposed: Composition | None, accepted_in: Collection[int]
) -> Journal:
    """`unsigned` is the krithi's last status before a person signed its approval.

    `accepted_in` has the version of each decision that accepted it.
    """
    now, opening = last.standing, _Opening(Journal(last.krithi_id), proposed, accepted_in)
    for earlier in _beneath(now, unsigned):
        opening.reach(Footing(state=earlier.state, approval=earlier.approval, accepted=earlier.accepted))
    final = now.before_merge or now
    if decision := last.decision:
        before = decision.before.but(accepted=now.accepted) if decision.kept_its_record else decision.before
        opening.reach(before, before.edits)
        opening.reach(final, now.edits, decision.signature, is_accepted=decision.action == "accept")
    else:
        opening.reach(final, now.edits)
    if now.merged_into:  # its heir has its edits already
        opening.add(Entry(kind="merge", into=now.merged_into, hands_over=False))
    return opening.journal


def _beneath(now: Standing, unsigned: Standing | None) -> Iterator[Footing | Standing]:
    if now.approval and now.approval.signature and unsigned:
        yield unsigned
    if now.accepted:
        yield from (each.before for each in now.absorptions)
    if now.before_retraction:
        yield now.before_retraction


class _Opening:
    def __init__(self, journal: Journal, proposed: Composition | None, accepted_in: Collection[int]) -> None:
        self.journal, self._proposed, self._accepted_in = journal, proposed, accepted_in
        self._reached: Footing | Standing = Footing(state="in_review")
        self._edits: dict[str, Edit] = {}

    def add(self, entry: Entry, record: Composition | None = None) -> Entry:
        return self.journal.add(entry.but(number=len(self.journal.entries) + 1), record)

    def reach(
        self,
        goal: Footing | Standing,
        edits: tuple[Edit, ...] = (),
        signature: Signature | None = None,
        *,
        is_accepted: bool = False,
    ) -> None:
        """Enters what leads from the status reached so far to this one. Only a signed entry can be undone."""
        was, is_published = self._reached, goal.state == "published"
        self._reached = goal
        is_new = (goal.accepted, goal.approval) != (was.accepted, was.approval)
        if goal.accepted and goal.approval and (is_accepted or (is_new and not signature)):
            entry = Entry(kind="accept", approval=goal.approval, sample_id=goal.approval.sample_id)
            self.add(
                entry.but(publish=is_published, signature=signature or self._acceptor(goal.approval)),
                goal.accepted,
            )
        elif goal.accepted and goal.state != was.state:
            self.add(Entry(kind="publish" if is_published else "withdraw", signature=signature))
        elif signature and was.accepted and goal.state == "withdrawn":
            self.add(Entry(kind="accept-loss", signature=signature))
        if goal.dismissed == KEPT_OUT != was.dismissed:
            self.add(Entry(kind="withdraw"))
        elif goal.dismissed and goal.dismissed != was.dismissed:
            entry = Entry(kind="reject", dismissed=goal.dismissed, is_of_a_change=bool(goal.accepted))
            self.add(entry.but(signature=signature))
        self._edit(with_sources(edits, goal.accepted, self._proposed), signature)
        if goal.enrichment and goal.enrichment != was.enrichment:
            self._enrich(goal.enrichment, signature)

    def _acceptor(self, approval: Approval) -> Signature | None:
        """An edit used to sign the approval anew, so the acceptance is the last one up to its signature."""
        if not (signature := approval.signature) or approval.sample_id or approval.assurance == "rule":
            return None
        version = max((each for each in self._accepted_in if each <= signature.version), default=None)
        return signature.but(sequence=version) if version else None

    def _edit(self, edits: tuple[Edit, ...], signature: Signature | None) -> None:
        whole = edit_between(self._edits, edits)
        entries = [Entry(kind="edit", edits=(each,), signature=each.signature) for each in whole.edits]
        if whole.dropped_edits:
            entries.insert(0, whole.but(edits=(), signature=signature))
        self._edits = {key: edit for key, edit in self._edits.items() if key not in whole.dropped_edits}
        for entry in map(self.add, entries):
            self._edits |= {f"{entry.id}/0": edit for edit in entry.edits}

    def _enrich(self, review: EnrichmentReview, signature: Signature | None) -> None:
        review = review.but(lyric_variants=tuple(each.but(sections=()) for each in review.lyric_variants[:1]))
        alone = review.but(version=0, sampled={}) if review.sampled else review
        for part in review.sampled:
            alone = without_part(alone, part)
        self.add(Entry(kind="accept-enrichment", enrichment=alone, signature=signature))
        for part, sample_id in review.sampled.items():
            self.add(Entry(kind="accept-enrichment", enrichment=review, part=part, sample_id=sample_id))
