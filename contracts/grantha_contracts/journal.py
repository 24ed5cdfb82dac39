"""A krithi's journal: each decision on it, and each finding of the curator service, in their order.

The krithi's review status is worked out from its latest proposal and the entries that are in force.
"""

from typing import Literal, get_args

from pydantic import Field

from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model
from grantha_contracts.standing import Approval, Edit, EnrichmentReview

Finding = Literal["verdict", "carry", "merge", "unmerge"]
Decision = Literal[
    "accept",
    "reject",
    "publish",
    "withdraw",
    "edit",
    "accept-enrichment",
    "reject-enrichment",
    "accept-loss",
    "accept-merge",
    "undo",
]


class Entry(Model):
    """A person's decision, or one of these findings:

    - `verdict`: whether a rule approves a proposal. It is noted even if a person's decision outranks it.
    - `carry`: an acceptance also holds for this record, which shows nothing that the person did not see.
    - `merge`, `unmerge`: the krithi's witnesses have gone to another krithi, or have come back.
    """

    kind: Finding | Decision
    id: str = ""
    number: int = 0
    """Its place in the order of the entries, also among those of krithis that are merged with this one."""
    request_id: str = ""
    """The correlation id of the request that led to it."""
    after: int = 0
    """The `sequence` of the last request that was in the log when it was made."""
    signature: Signature | None = None
    proposal_version: int | None = None
    witnesses: dict[str, str] = Field(default_factory=dict)
    """For `verdict`: the id of each witness of the proposal, with its source."""
    approval: Approval | None = None
    record_id: str | None = None
    """The record that is approved. The event that first names it has it in `records`."""
    publish: bool = True
    dismissed: str | None = None
    """For `reject`: the fingerprint of the proposal."""
    is_of_a_change: bool = False
    """For `reject`: whether only a change was rejected, so that the accepted record stays."""
    edits: tuple[Edit, ...] = ()
    """Each is known by the entry's id, a slash and its index."""
    dropped_edits: tuple[str, ...] = ()
    """The earlier edits that it replaces or reverts."""
    enrichment: EnrichmentReview | None = None
    """What the enricher offered. Generated scripts are named but not spelt out, since they are made anew."""
    part: str | None = None
    """The one part of the enrichment that a lot accepts."""
    sample_id: str | None = None
    into: str | None = None
    hands_over: bool = True
    """For `merge`: whether the krithi's edits and its place in the canon pass to the other."""
    targets: tuple[str, ...] = ()
    """The entries that an `undo` strikes out, the acceptance that is carried, or the merge accepted."""

    @property
    def is_finding(self) -> bool:
        """An `undo` that no one has signed is the service's own, and strikes out other findings."""
        return self.kind in get_args(Finding) or (self.kind == "undo" and not self.signature)
