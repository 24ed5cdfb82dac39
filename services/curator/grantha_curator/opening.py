"""The first entries of a krithi whose review status was stored without a journal.

They give that same status. Beneath it they put the earlier approvals that the status had saved, so that
undoing its last decision, its lot, its merge or a retraction gives what was there before.
"""

from collections.abc import Iterator, Sequence

from grantha_carnatic.editing import with_sources
from grantha_carnatic.records.enrichment_parts import without_part
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import Action, LastDecision, StandingEvent
from grantha_contracts.journal import Entry
from grantha_contracts.standing import Approval, Edit, EnrichmentReview, Footing, Standing
from grantha_curator.decisions import edit_between
from grantha_curator.journal import Journal
from grantha_curator.judging import KEPT_OUT


def opened(
    last: StandingEvent,
    unsigned: Standing | None,
    proposed: Composition | None,
    asked: Sequence[LastDecision],
) -> Journal:
    """`unsigned` is the krithi's last status before a person signed its approval.

    `asked` has the decisions on it that were not refused, the earliest first.
    """
    now, opening = last.standing, _Opening(Journal(last.krithi_id), proposed, asked)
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
    def __init__(self, journal: Journal, proposed: Composition | None, asked: Sequence[LastDecision]) -> None:
        self.journal, self._proposed, self._asked = journal, proposed, asked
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
            self._accept(goal.accepted, goal.approval, is_published, signature)
        elif goal.accepted and goal.state != was.state:
            self.add(Entry(kind="publish" if is_published else "withdraw", signature=signature))
        elif signature and was.accepted and goal.state == "withdrawn":
            self.add(Entry(kind="accept-loss", signature=signature))
        if goal.dismissed == KEPT_OUT != was.dismissed:
            self.add(Entry(kind="withdraw"))
        elif goal.dismissed and goal.dismissed != was.dismissed:
            entry = Entry(kind="reject", dismissed=goal.dismissed, is_of_a_change=bool(goal.accepted))
            self.add(entry.but(signature=signature or self._last("reject")))
        self._edit(with_sources(edits, goal.accepted, self._proposed), signature)
        if goal.enrichment and goal.enrichment != was.enrichment:
            own = goal.enrichment.signature
            is_asked = (accepted := self._last("accept-enrichment")) and accepted.version == own.version
            self._enrich(goal.enrichment, signature or (own if is_asked else None))

    def _last(self, action: Action, up_to: Signature | None = None) -> Signature | None:
        signed = (each.signature for each in reversed(self._asked) if each.action == action)
        return next((each for each in signed if not up_to or each.version <= up_to.version), None)

    def _accept(
        self, record: Composition, approval: Approval, is_published: bool, signature: Signature | None
    ) -> None:
        """An edit used to sign the approval anew, so the acceptance is the last one up to its signature."""
        is_own = approval.assurance != "rule" and not approval.sample_id
        accepted = signature or (self._last("accept", approval.signature) if is_own else None)
        withdrawn = None if is_published or signature else self._last("withdraw")
        withdrawn = None if accepted and withdrawn and withdrawn.version < accepted.version else withdrawn
        entry = Entry(kind="accept", approval=approval, sample_id=approval.sample_id, signature=accepted)
        self.add(entry.but(publish=is_published or bool(withdrawn)), record)
        if withdrawn:
            self.add(Entry(kind="withdraw", signature=withdrawn))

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
