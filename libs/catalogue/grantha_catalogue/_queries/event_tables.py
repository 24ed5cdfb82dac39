"""Which table keeps what of each event."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grantha_contracts.events import (
    audits,
    batches,
    canon,
    extraction,
    fetching,
    harvesting,
    judgements,
    operations,
    resolution,
    review,
    voting,
)
from grantha_contracts.payload import Payload
from grantha_runtime._latest import version_at


def _own_version(data: Any) -> int:
    if signature := getattr(data, "signature", None):
        return version_at(signature.decided_at)
    return int(getattr(data, "version", getattr(data, "revision", 0)))


@dataclass(frozen=True)
class Table:
    name: str
    events: tuple[type[Payload], ...]
    latest_only: bool = False
    include: Any = None
    exclude: Any = None
    key: Callable[[Any], str] = lambda data: str(data.key)
    version: Callable[[Any], int] = _own_version


TABLES = (
    Table("batch_history", (batches.BatchEvent,)),
    Table("skipped_entries", (batches.EntrySkipped,)),
    Table("harvest_requests", (harvesting.HarvestRequested,)),
    Table("index_readings", (harvesting.IndexRead, harvesting.IndexFailed)),
    Table("cancellations", (fetching.FetchCancelled, extraction.ExtractionCancelled)),
    Table("import_requests", (fetching.ImportRequested,)),
    Table("fetches", (fetching.SourceFetched, fetching.FetchFailed)),
    Table("runs", (extraction.ExtractionCompleted, extraction.ExtractionFailed)),
    Table("readings", (extraction.KrithiExtracted,), key=lambda data: str(data.witness.id)),
    Table(
        "memberships",
        (resolution.KrithiResolved, resolution.KrithisMerged),
        latest_only=True,
        exclude={"witnesses": {"__all__": {"record"}}},
    ),
    Table("proposals", (voting.StructureVoted, voting.ProposalWithdrawn), latest_only=True),
    Table("vote_history", (voting.StructureVoted,), include={"proposal": {"vote", "rules_version"}}),
    Table("proposal_history", (voting.StructureVoted,), include={"proposal": {"composition"}}),
    Table("enrichments", (voting.KrithiEnriched,), latest_only=True),
    Table("standings", (review.StandingEvent,), latest_only=True),
    Table("review_history", (review.StandingEvent,), exclude={"standing": {"accepted", "edited"}}),
    Table("canon_history", (canon.CanonEvent,)),
    Table("decisions", (review.DecisionSubmitted, review.DecisionRefused, judgements.VoteOverridden)),
    Table("audit_history", (audits.AuditCompleted,)),
    Table("judgements", (judgements.WitnessesJudged,), latest_only=True),
    Table("name_definitions", (judgements.NameDefined,), latest_only=True),
    Table("temple_definitions", (judgements.TempleDefined,), latest_only=True),
    Table("rules", (judgements.RulesChanged,), latest_only=True),
    Table(
        "operations", (operations.ReplayRequested, operations.RetryRequested, operations.EventDeadLettered)
    ),
)
