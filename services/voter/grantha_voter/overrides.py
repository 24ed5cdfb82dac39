"""Which override holds for a krithi. One that was made on a krithi since merged into it is inherited."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from grantha_contracts.events.judgements import VoteOverridden


class Merge(NamedTuple):
    krithi_id: str
    into: str
    at: datetime


def override_in_force(
    krithi_id: str, merged_in: Iterable[Merge], latest: Mapping[str, VoteOverridden]
) -> VoteOverridden | None:
    """The latest that stands. A withdrawal reaches an inherited override only if it came after the merge."""
    merged_at = {merge.krithi_id: merge.at for merge in merged_in}
    decisions = [latest[key] for key in sorted([krithi_id, *merged_at]) if key in latest]
    withdrawals = [each for each in decisions if each.sections is None]

    def withdraws(withdrawal: VoteOverridden, override: VoteOverridden) -> bool:
        if override.krithi_id not in merged_at or withdrawal.signature.version < override.signature.version:
            return False
        if withdrawal.merged_ids is None:  # it was stored without them, so only its time tells
            return withdrawal.signature.decided_at > merged_at[override.krithi_id]
        return override.krithi_id in withdrawal.merged_ids

    in_force = (
        each
        for each in decisions
        if each.sections is not None and not any(withdraws(withdrawal, each) for withdrawal in withdrawals)
    )
    return max(in_force, key=lambda override: override.signature.precedence, default=None)
