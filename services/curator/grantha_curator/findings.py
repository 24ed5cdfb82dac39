"""What the curator service itself enters in a journal: the rules' verdicts, merges and carried approvals."""

from collections.abc import Iterator

from grantha_contracts.composition import Composition
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.journal import Entry
from grantha_contracts.rules import Rules
from grantha_curator.approval import sources_by_witness
from grantha_curator.decisions import NewEntry
from grantha_curator.folding import merges_in_force
from grantha_curator.journal import Journal, striking
from grantha_curator.proposals import LatestProposal, name_of, verdict_on
from grantha_curator.soundness import Support


def of_undoing(journal: Journal, undone: DecisionUndone) -> Iterator[NewEntry]:
    """Strikes out what was found because of the undone requests."""
    entries = [each for each in journal.in_force if each.request_id in undone.request_ids and each.is_finding]
    if entries:
        yield NewEntry(striking(entries))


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
    approval, record = (
        verdict_on(latest.proposal, rules) if latest.proposal and not latest.is_found_wrong else (None, None)
    )
    witnesses = sources_by_witness(latest.composition)
    entry = Entry(kind="verdict", proposal_version=latest.version, approval=approval, witnesses=witnesses)
    verdicts = journal.of_kind("verdict")
    is_new = not (
        verdicts and _is_as_before(entry, verdicts[-1]) and journal.record_of(verdicts[-1]) == record
    )
    suspect = [each for each in verdicts if undone and each.after >= undone.since]
    if suspect and (is_new or is_reached or any(_has_lost_its_rule(each, rules) for each in suspect)):
        earlier = (it for it in suspect[:-1] if not _still_holds(it, journal.record_of(it), latest, rules))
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


def _has_lost_its_rule(verdict: Entry, rules: Rules) -> bool:
    return bool(verdict.approval and verdict.approval.rule not in [*map(name_of, rules.auto_approval)])


def _still_holds(verdict: Entry, record: Composition | None, latest: LatestProposal, rules: Rules) -> bool:
    """Whether the approved record has the tiers, names and structure that the evidence has now."""
    if not (record and latest.proposal) or latest.proposal.possible_duplicates:
        return False
    proposed = latest.proposal.composition
    tiers = {(each.id, each.source_name, each.source_tier) for each in proposed.witnesses}
    return (
        all((each.id, each.source_name, each.source_tier) in tiers for each in record.witnesses)
        and _open_to_decisions(record) == _open_to_decisions(proposed)
        and not _has_lost_its_rule(verdict, rules)
    )


def _open_to_decisions(record: Composition) -> tuple[object, ...]:
    ragas, sections = [each.id for each in record.ragas], [each.type for each in record.sections]
    return record.composer_id, record.tala_id, ragas, sections
