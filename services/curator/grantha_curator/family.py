"""A krithi with all those that are merged into it. They are judged together."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.rules import Rules
from grantha_curator import findings
from grantha_curator.decisions import NewEntry
from grantha_curator.folding import InForce, fold
from grantha_curator.journal import Journal, striking
from grantha_curator.judging import Judging
from grantha_curator.proposals import LatestProposal
from grantha_curator.soundness import Support
from grantha_curator.unfounded import caused_by, overlooked


@dataclass(frozen=True)
class Occasion:
    """The request that the service is handling."""

    id: str
    after: int
    """The sequence of the last request in the log."""
    undone: DecisionUndone | None = None
    undoings: Collection[DecisionUndone] = ()
    """If the request undoes something: every undoing that has not itself been undone."""


@dataclass
class Family:
    proposals: dict[str, LatestProposal]
    """The heir comes first, so that no redirect is sent before the record that it leads to."""
    journals: dict[str, Journal]
    evidence: Support
    rules: Rules
    request: Occasion

    @cached_property
    def decided(self) -> dict[str, InForce]:
        return fold(self.journals, self.evidence)

    def judging(self, krithi_id: str) -> Judging:
        latest = self.proposals[krithi_id]
        heir = self.decided.get(latest.merged_into or "")
        return Judging(self.decided[krithi_id], latest, self.evidence, self.rules, heir)

    def enter(self, krithi_id: str, made: Iterable[NewEntry]) -> None:
        for entry, record in made:
            numbers = (each.number for journal in self.journals.values() for each in journal.entries)
            number = entry.number or max(numbers, default=0) + 1
            entry = entry.but(number=number, request_id=self.request.id, after=self.request.after)
            self.journals[krithi_id].add(entry, record)
            vars(self).pop("decided", None)

    def notice(self) -> None:
        """Enters whatever is new in the proposals and the rules. Merges go first, as they pass on edits."""
        undone = self.request.undone
        reached = {key for key in self.journals if undone and self._strike(key, undone)}
        for key, journal in reversed(self.journals.items()):
            self.enter(key, findings.of_merging(journal, self.proposals[key], undone))
        for key, journal in self.journals.items():
            latest = self.proposals[key]
            self.enter(key, findings.of_the_proposal(journal, latest, self.rules, undone, key in reached))
            self.enter(key, findings.of_acceptances(journal, self.evidence))

    def _strike(self, krithi_id: str, undone: DecisionUndone) -> bool:
        """Strikes out what rested on the undone decision. Says whether the undoing changes this krithi."""
        journal, latest, request = self.journals[krithi_id], self.proposals[krithi_id], self.request
        caused = caused_by(journal, undone)
        late = overlooked(journal, latest, self.evidence.proposed, self.rules, request.undoings)
        if struck := [*caused, *late]:
            self.enter(krithi_id, [NewEntry(striking(struck))])
        is_judged = any(each.request_id == request.id for each in journal.of_kind("verdict"))
        return not is_judged and bool(caused or latest.request_id == request.id)
