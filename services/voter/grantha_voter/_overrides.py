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
    withdrawn_at = [each.signature.decided_at for each in decisions if each.sections is None]

    def stands(override: VoteOverridden) -> bool:
        made = override.signature.decided_at
        inherited = merged_at.get(override.krithi_id)
        undone = inherited is not None and any(moment > max(made, inherited) for moment in withdrawn_at)
        return override.sections is not None and not undone

    return max(filter(stands, decisions), key=lambda override: override.signature.decided_at, default=None)
