"""What the resolver concludes: whom a name means, and which witnesses are one work."""

from typing import Literal

from grantha_contracts.model import Level, Model
from grantha_contracts.record import Witness

NameKind = Literal["composer", "raga", "tala", "deity"]


class Entity(Model):
    """A row of the reference tables."""

    kind: NameKind
    id: str
    name: str
    mela: int | None = None
    parent_id: str | None = None
    """For a form of a deity, the deity."""


class Candidate(Model):
    entity: Entity
    similarity: float


class Resolution(Model):
    kind: NameKind
    printed: str
    key: str
    """The name's match key. Unresolved names of one kind and key are listed once for the curators."""
    status: Literal["resolved", "ambiguous", "unknown"]
    confidence: Level
    entity: Entity | None = None
    candidates: tuple[Candidate, ...] = ()
    """What a name that is not resolved might mean, the likeliest first."""


class ResolvedWitness(Witness):
    """A witness with the names in its record looked up. A name that it doesn't state is null."""

    composer: Resolution | None = None
    ragas: tuple[Resolution, ...] = ()
    """One for each of the record's ragas, in their order."""
    tala: Resolution | None = None
    deity: Resolution | None = None


class Match(Model):
    """The comparison of two witnesses."""

    witness_ids: tuple[str, str]
    verdict: Literal["same", "doubtful"]
    similarity: float
    reasons: tuple[str, ...]


class PossibleDuplicate(Model):
    krithi_id: str
    match: Match
