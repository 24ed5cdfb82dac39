"""The entry that each of a curator's decisions makes in a krithi's journal, or why it is refused."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from grantha_carnatic.editing import EditError, basis_of, with_changes, with_sources
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import Action, DecisionSubmitted
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.journal import Entry
from grantha_contracts.standing import Approval, Edit, EnrichmentReview, OpenReview, Standing
from grantha_curator.approval import is_corroborated
from grantha_curator.folding import InForce
from grantha_curator.journal import Journal, striking
from grantha_curator.proposals import LatestProposal


class CannotDecide(Exception):
    def __init__(self, *reasons: str, stale: bool = False) -> None:
        super().__init__(*reasons)
        self.reasons = reasons
        self.stale = stale


class NewEntry(NamedTuple):
    entry: Entry
    record: Composition | None = None


@dataclass(frozen=True)
class Situation:
    """A krithi as a decision finds it."""

    standing: Standing
    decided: InForce
    journal: Journal
    latest: LatestProposal
    enrichment: KrithiEnriched | None
    rules_version: str

    def approval(self, signature: Signature) -> Approval:
        agreed = bool(self.latest.proposal and is_corroborated(self.latest.proposal))
        return Approval(signature=signature, rules_version=self.rules_version, is_corroborated=agreed)


def entry_for(decision: DecisionSubmitted, now: Situation) -> NewEntry:
    """Raises CannotDecide, with the reasons."""
    if now.standing.state in ("merged", "withdrawn") and decision.action != "undo":
        raise CannotDecide(f"it is {now.standing.state}")
    try:
        entry, record = _ACTIONS[decision.action](decision, now)
    except EditError as error:
        raise CannotDecide(str(error)) from error
    return NewEntry(entry.but(signature=decision.signature), record)


def offered(enrichment: KrithiEnriched, signature: Signature) -> EnrichmentReview:
    scripts = (
        each.but(sections=(), emendations=(), doubtful_words=()) for each in enrichment.lyric_variants[:1]
    )
    return EnrichmentReview(
        version=enrichment.version,
        lyric_variants=tuple(scripts),
        lore=enrichment.lore,
        generation=enrichment.generation,
        signature=signature,
    )


def _asks_only_of_an_edit(review: OpenReview | None) -> bool:
    return bool(review and review.causes == ("stranded-edit",))


def _accept(decision: DecisionSubmitted, now: Situation) -> NewEntry:
    standing, review = now.standing, now.standing.review
    approval = now.approval(decision.signature).but(is_bulk=decision.is_bulk)
    is_bulk = now.decided.approval and now.decided.approval.is_bulk
    if not review and standing.accepted and is_bulk and not decision.is_bulk:
        is_published = standing.state == "published"  # someone has now read it, and nothing else changes
        return NewEntry(Entry(kind="accept", approval=approval, publish=is_published), standing.accepted)
    if not review and standing.state != "rejected":
        raise CannotDecide(f"it is already {standing.state}, and nothing waits for review")
    if now.decided.merge and now.latest.merged_into:
        return NewEntry(Entry(kind="accept-merge", targets=(now.decided.merge.id,)))
    if not now.latest.proposal:
        return NewEntry(Entry(kind="accept-loss"))
    if review and _asks_only_of_an_edit(review):
        raise CannotDecide(*review.reasons, "revert that edit, or make it again where it belongs")
    publish = decision.publish or standing.state == "published"  # only withdrawing unpublishes
    return NewEntry(Entry(kind="accept", approval=approval, publish=publish), now.latest.composition)


def _reject(_: DecisionSubmitted, now: Situation) -> NewEntry:
    standing = now.standing
    if now.latest.merged_into:
        raise CannotDecide("a merge can't be rejected, but it can be undone")
    if standing.state == "rejected":
        raise CannotDecide("it is already rejected")
    if standing.accepted and now.decided.is_held and not standing.review:
        raise CannotDecide("nothing of it waits for review; withdraw it to unpublish it")
    if _asks_only_of_an_edit(standing.review):
        raise CannotDecide("only an edit waits for review; revert it to drop it")
    is_of_a_change = bool(standing.accepted and standing.review)
    return NewEntry(Entry(kind="reject", dismissed=now.latest.fingerprint, is_of_a_change=is_of_a_change))


def _publish(_: DecisionSubmitted, now: Situation) -> NewEntry:
    if now.standing.state != "accepted":
        raise CannotDecide(f"only an accepted krithi can be published, and it is {now.standing.state}")
    return NewEntry(Entry(kind="publish"))


def _withdraw(_: DecisionSubmitted, now: Situation) -> NewEntry:
    if now.standing.state != "published":
        raise CannotDecide("it is not published")
    return NewEntry(Entry(kind="withdraw"))


def _edit(decision: DecisionSubmitted, now: Situation) -> NewEntry:
    if not (basis := basis_of(now.standing, now.latest.composition)):
        raise CannotDecide("it is merged: accept the merge, then edit the other krithi")
    after = with_changes(basis, now.decided.edits.values(), decision.changes, decision.signature)
    entry = edit_between(now.decided.edits, after)
    return NewEntry(entry.but(edits=with_sources(entry.edits, basis, now.standing.accepted)))


def edit_between(before: dict[str, Edit], after: tuple[Edit, ...]) -> Entry:
    """The entry that turns the one list of edits into the other."""
    dropped, kept = [], 0
    for key, edit in before.items():
        if after[kept : kept + 1] == (edit,):
            kept += 1
        else:
            dropped.append(key)
    return Entry(kind="edit", edits=after[kept:], dropped_edits=tuple(dropped))


def _judge_enrichment(decision: DecisionSubmitted, now: Situation) -> NewEntry:
    enrichment, earlier = now.enrichment, now.standing.enrichment
    if not enrichment or (earlier and earlier.version >= enrichment.first_version):
        raise CannotDecide("no enrichment waits for review")
    if decision.seen_enrichment != enrichment.version:
        raise CannotDecide("the enrichment has changed since you saw it", stale=True)
    review = offered(enrichment, decision.signature).but(is_bulk=decision.is_bulk)
    return NewEntry(Entry(kind="reject-enrichment", enrichment=review).but(kind=decision.action))


def _undo(decision: DecisionSubmitted, now: Situation) -> NewEntry:
    last = now.journal.last_decision
    version = decision.undoes or (last and last.signature.version)
    entries = [each for each in now.journal.in_force if each.signature and each.signature.version == version]
    if not entries:
        raise CannotDecide(
            "that decision is undone already, or is too old to be undone"
            if decision.undoes
            else "it has no decision to undo"
        )
    return NewEntry(striking(entries))


_ACTIONS: dict[Action, Callable[[DecisionSubmitted, Situation], NewEntry]] = {
    "accept": _accept,
    "reject": _reject,
    "publish": _publish,
    "withdraw": _withdraw,
    "edit": _edit,
    "undo": _undo,
    "accept-enrichment": _judge_enrichment,
    "reject-enrichment": _judge_enrichment,
}
