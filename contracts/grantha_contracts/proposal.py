"""What the voter concludes, with its evidence."""

from typing import Literal

from pydantic import Field, JsonValue

from grantha_contracts.composition import Composition
from grantha_contracts.identity import PossibleDuplicate
from grantha_contracts.model import Level, Model
from grantha_contracts.record import Script, SectionType

DissentKind = Literal["fewer", "more", "merged", "split", "relabelled", "reordered", "moved"]
Outcome = Literal["unanimous", "majority", "authority", "no-consensus", "single-source", "override"]
Grade = Literal["GOLD", "SILVER", "BRONZE", "NEEDS_REVIEW"]


class CandidateStructure(Model):
    sections: tuple[SectionType, ...]
    sources: tuple[str, ...]
    """The sources that voted for this structure."""
    witness_ids: tuple[str, ...]


class Dissent(Model):
    """One way in which a witness departs from the voted structure."""

    witness_id: str
    source_name: str
    kind: DissentKind
    description: str
    voted_order: int | None = None
    """For `moved`: the section in which the voted text has the line."""
    own_order: int | None = None
    """For `moved`: the voted section in which the witness has it."""


class Vote(Model):
    winner: tuple[SectionType, ...]
    outcome: Outcome
    confidence: Level
    reason: str
    candidates: tuple[CandidateStructure, ...]
    dissents: tuple[Dissent, ...] = ()
    copies: dict[str, str] = Field(default_factory=dict)
    """Sources whose text is a copy of another's, each with the source whose vote it shares."""


class Assertion(Model):
    """What one witness says of one field, whether or not it prevailed."""

    field: str
    value: JsonValue
    witness_id: str
    chosen: bool
    agrees: bool
    """Whether it means the same as the chosen value, however it is spelt."""


class Reading(Model):
    text: str
    """Empty where the witnesses omit the words."""
    witness_ids: tuple[str, ...]


class ApparatusEntry(Model):
    """A place at which the witnesses really differ."""

    section_order: int
    lemma: Reading
    variants: tuple[Reading, ...]
    after: str | None = None
    """Where the lemma is empty, the word that the added words follow; null at the start of the section."""


class QualityPart(Model):
    name: str
    points: float
    out_of: float
    notes: tuple[str, ...] = ()


class Quality(Model):
    score: float
    """0 to 100."""
    grade: Grade
    parts: tuple[QualityPart, ...]


class Flaw(Model):
    """A check that a record fails, and where."""

    check: str
    message: str
    section_order: int | None = None
    line: int | None = None
    """The line within that section, counted from 1."""
    script: Script | None = None
    witness_id: str | None = None
    text: str | None = None


class Proposal(Model):
    composition: Composition
    vote: Vote
    assertions: tuple[Assertion, ...]
    apparatus: tuple[ApparatusEntry, ...] = ()
    quality: Quality
    entity_resolution: Level
    """The lowest confidence with which the chosen composer, ragas and tala were resolved."""
    possible_duplicates: tuple[PossibleDuplicate, ...] = ()
    rules_version: str
    reader: str | None = None
    """The name of the reader that extracted the base text."""
    flaws: tuple[Flaw, ...] = ()
    """Failed checks that only the witnesses' own records show, such as a contradicted raga."""
    is_lyric_public: bool = False
    """Whether every witness's source lets its lyric be shown. Only then may a language model see it."""
    signatures: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """By composer, the signatures that curators have stated, if they change what the checks find."""
