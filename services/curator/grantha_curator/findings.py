"""What the curator service itself enters in a journal: the rules' verdicts, merges and carried approvals."""

from collections.abc import Iterator

from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.journal import Entry
from grantha_contracts.rules import Rules
from grantha_curator.approval import sources_by_witness
from grantha_curator.decisions import NewEntry
from grantha_curator.folding import merges_in_force
from grantha_curator.journal import Journal, striking
from grantha_curator.proposals import LatestProposal, verdict_on
from grantha_curator.soundness import Support
from grantha_curator.unfounded import has_lost_its_rule, still_holds


def of_merging(journal: Journal, latest: LatestProposal, undone: DecisionUndone | None) -> Iterator[NewEntry]:
    merges = merges_in_force(journal)
    if merges and not latest.merged_into:
        yield NewEntry(Entry(kind="unmerge"))
    elif latest.merged_into and latest.merged_into not in [each.into for each in merges[-1:]]:
        # A krithi that only the undone split had made leaves nothing behind.
        is_unmade = bool(undone and journal.entries and journal.entries[0].request_id in undone.request_ids)
        yield NewEntry(Entry(kind="merge", into=latest.merged_into, hands_over=not is_unmade))


def of_the_proposal(
    journal: Journal, latest: LatestProposal, rules: Rules, undone: DecisionUndone | None, is_reached: bool
) -> Iterator[NewEntry]:
    """The rules' verdict, if it is new. `is_reached` says that an undoing has changed this krithi.

    The last verdict that was given while an undone decision stood is given again, in its place, so that it
    comes before the decisions made since. An earlier one can't be, since its proposal is gone. That one is
    struck out if it may have rested on the undone decision.
    """
    if latest.merged_into:
        return
    proposal = None if latest.is_found_wrong else latest.proposal
    approval, record = verdict_on(proposal, rules) if proposal else (None, None)
    witnesses = sources_by_witness(latest.composition)
    entry = Entry(kind="verdict", proposal_version=latest.version, approval=approval, witnesses=witnesses)
    verdicts = journal.of_kind("verdict")
    is_new = not (
        verdicts and _is_as_before(entry, verdicts[-1]) and journal.record_of(verdicts[-1]) == record
    )
    suspect = [each for each in verdicts if undone and each.after >= undone.since]
    if suspect and (is_new or is_reached or any(has_lost_its_rule(each, rules) for each in suspect)):
        earlier = (it for it in suspect[:-1] if not still_holds(it, journal, latest.proposal, rules))
        yield NewEntry(striking([*earlier, suspect[-1]]))
        yield NewEntry(entry.but(number=suspect[-1].number), record)
    elif is_new:
        yield NewEntry(entry, record)


def of_acceptances(journal: Journal, evidence: Support) -> Iterator[NewEntry]:
    """Carries each acceptance over to the proposal, if that shows nothing which its author did not see."""
    carried = {each.targets[0]: each for each in journal.of_kind("carry")}
    for entry in journal.of_kind("accept"):
        record, last = journal.record_of(entry), journal.record_of(carried.get(entry.id, entry))
        if record and last and last != evidence.proposed and evidence.says_no_more_than(record, last):
            yield NewEntry(Entry(kind="carry", targets=(entry.id,)), evidence.proposed)


def _is_as_before(verdict: Entry, last: Entry) -> bool:
    """New rules with the same verdict are no news. A new proposal that no rule approves is."""
    if verdict.approval and last.approval:
        is_same = verdict.approval.but(rules_version="") == last.approval.but(rules_version="")
        return is_same and verdict.witnesses == last.witnesses
    is_same_proposal = verdict.proposal_version == last.proposal_version
    return verdict.approval == last.approval and (
        is_same_proposal or not (verdict.witnesses or last.witnesses)
    )
