"""The voter's state."""

import hashlib
from collections.abc import Collection, Sequence
from typing import Self

from grantha_contracts.envelope import Event
from grantha_contracts.events.judgements import RulingMade, VoteOverridden
from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged
from grantha_contracts.events.voting import ProposalWithdrawn, StructureVoted
from grantha_contracts.model import Model
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.storage.database import Db
from grantha_voter.overrides import Merge

Result = StructureVoted | ProposalWithdrawn


class LastVote(Model):
    """A digest of a krithi's last vote, so that the voter sends a new one only if it differs."""

    version: int
    digest: str

    @classmethod
    def of(cls, result: Result) -> Self:
        substance = result.model_dump_json(
            exclude={"version": True, "proposal": {"rules_version"}}, exclude_defaults=True
        )
        return cls(version=result.version, digest=hashlib.sha256(substance.encode()).hexdigest())


KRITHIS = Latest("krithis", KrithiResolved)
OVERRIDES = Latest("overrides", VoteOverridden)
RULINGS = Latest("rulings", RulingMade)
SAID = Latest("said", LastVote)


def put_merges(db: Db, events: Sequence[Event[KrithisMerged]]) -> None:
    with db.cursor() as cursor:
        cursor.executemany(
            """INSERT INTO merges AS kept VALUES (%s, %s, %s, %s)
               ON CONFLICT (key) DO UPDATE SET
                   version = greatest(kept.version, excluded.version),
                   target = CASE WHEN excluded.version > kept.version
                       THEN excluded.target ELSE kept.target END,
                   merged_at = least(kept.merged_at, excluded.merged_at)""",
            [(event.data.krithi_id, event.data.version, event.data.into, event.time) for event in events],
        )


def merges_of(db: Db, krithi_ids: Collection[str]) -> list[Merge]:
    """Those from, and those into, these krithis, unless they have been undone."""
    rows = db.execute(
        """SELECT key, target, merged_at FROM merges WHERE (key = ANY(%(ids)s) OR target = ANY(%(ids)s))
           AND NOT EXISTS (SELECT FROM krithis WHERE key = merges.key AND version > merges.version)""",
        {"ids": list(krithi_ids)},
    )
    return [Merge(*row) for row in rows]
