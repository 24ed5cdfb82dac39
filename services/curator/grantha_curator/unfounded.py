"""Which of the service's own findings go when a decision on the evidence or the rules is undone."""

from collections.abc import Collection, Iterable, Iterator

from grantha_contracts.composition import Composition
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.journal import Entry
from grantha_contracts.proposal import Proposal
from grantha_contracts.rules import Rules
from grantha_curator.journal import Journal
from grantha_curator.proposals import LatestProposal, name_of


def caused_by(journal: Journal, undone: DecisionUndone) -> list[Entry]:
    return [each for each in journal.in_force if each.request_id in undone.request_ids and each.is_finding]


def overlooked(
    journal: Journal,
    latest: LatestProposal,
    heirs: Composition | None,
    rules: Rules,
    undoings: Collection[DecisionUndone],
) -> Iterator[Entry]:
    """Approvals from the time of an undone decision that could not be checked when it was undone.

    That is so if the krithi is merged, or if a witness of the approved record was retracted at the time.
    `heirs` is the proposal that has the krithi's witnesses now.
    """
    verdicts = journal.of_kind("verdict")
    for verdict in verdicts:
        if not ((record := journal.record_of(verdict)) and _is_within(verdict, undoings)):
            continue
        if latest.merged_into:
            if has_lost_its_rule(verdict, rules) or (heirs and not _has_the_tiers_of(record, heirs)):
                yield verdict
        elif latest.proposal and not verdict.witnesses.keys() <= verdicts[-1].witnesses.keys():
            yield from [verdict] * (not still_holds(verdict, journal, latest.proposal, rules))


def still_holds(verdict: Entry, journal: Journal, proposal: Proposal | None, rules: Rules) -> bool:
    """Whether the approved record has the tiers, names and structure that the evidence has now.

    Without a proposal there is nothing to check it by. It is checked if its witnesses come back.
    """
    if not (record := journal.record_of(verdict)) or has_lost_its_rule(verdict, rules):
        return False
    return not proposal or (
        not proposal.possible_duplicates
        and _has_the_tiers_of(record, proposal.composition)
        and _open_to_decisions(record) == _open_to_decisions(proposal.composition)
    )


def has_lost_its_rule(verdict: Entry, rules: Rules) -> bool:
    return bool(verdict.approval and verdict.approval.rule not in [*map(name_of, rules.auto_approval)])


def _is_within(verdict: Entry, undoings: Iterable[DecisionUndone]) -> bool:
    return any(each.since <= verdict.after < each.signature.version for each in undoings)


def _has_the_tiers_of(record: Composition, proposed: Composition) -> bool:
    now = {each.id: (each.source_name, each.source_tier) for each in proposed.witnesses}
    return all(now.get(each.id) in (None, (each.source_name, each.source_tier)) for each in record.witnesses)


def _open_to_decisions(record: Composition) -> tuple[object, ...]:
    ragas, sections = [each.id for each in record.ragas], [each.type for each in record.sections]
    return record.composer_id, record.tala_id, ragas, sections
