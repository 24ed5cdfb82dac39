"""The voter's latest word on a krithi, and what the rules say to it."""

import hashlib
from functools import cached_property
from typing import NamedTuple

from grantha_carnatic.names.facts import as_stated
from grantha_contracts.composition import Composition
from grantha_contracts.model import Model
from grantha_contracts.proposal import Proposal
from grantha_contracts.rules import AutoApproval, Rules
from grantha_contracts.standing import Approval
from grantha_curator.approval import ReviewCause, approving_rule, is_corroborated, reasons_for_review
from grantha_curator.coverage import coverage


class LatestProposal(Model):
    """`proposal` is None if the krithi is withdrawn or merged."""

    version: int
    proposal: Proposal | None = None
    merged_into: str | None = None
    request_id: str = ""
    is_found_wrong: bool = False
    """Whether a curator has read the krithi in a sample and found it wrong. No rule approves it then."""

    @property
    def composition(self) -> Composition | None:
        return self.proposal.composition if self.proposal else None

    @cached_property
    def fingerprint(self) -> str:
        if not self.proposal:
            return "withdrawn"
        return hashlib.sha256(
            as_stated(self.proposal.composition).model_dump_json(exclude_defaults=True).encode()
        ).hexdigest()


class RulesVerdict(NamedTuple):
    approval: Approval | None = None
    record: Composition | None = None


def verdict_on(proposal: Proposal, rules: Rules) -> RulesVerdict:
    """What a rule approves of the proposal, whatever people have decided."""
    rule = approving_rule(proposal, rules)
    if not rule or doubts_of(proposal, rules):
        return RulesVerdict()
    approval = Approval(
        rule=name_of(rule), rules_version=rules.version, is_corroborated=is_corroborated(proposal)
    )
    return RulesVerdict(approval, coverage(proposal).composition)


def doubts_of(proposal: Proposal, rules: Rules) -> list[ReviewCause]:
    return reasons_for_review(proposal, rules) or [
        ReviewCause("tier", f"only a weaker source gives its {name}") for name in coverage(proposal).lacks
    ]


def name_of(rule: AutoApproval) -> str:
    return f"tier {rule.tier} above {rule.above:g}"
