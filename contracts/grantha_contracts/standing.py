"""A krithi's review status, which the events call its `standing`, and the edits and approvals in it."""

from typing import Literal

from pydantic import Field

from grantha_contracts.composition import AttestedVariant, Composition, Difference
from grantha_contracts.events.judgements import Signature
from grantha_contracts.identity import Entity
from grantha_contracts.lore import Lore
from grantha_contracts.model import Model
from grantha_contracts.proposal import Flaw
from grantha_contracts.record import Script

State = Literal["in_review", "accepted", "published", "rejected", "withdrawn", "merged"]
Assurance = Literal["rule", "bulk", "sampled", "read"]
EditableField = Literal[
    "title",
    "alternateTitle",
    "composer",
    "composerDoubt",
    "musicalForm",
    "raga",
    "tala",
    "deity",
    "temple",
    "templeLocation",
    "text",
    "school",
    "ragas",
    "language",
    "meaning",
    "boundary",
]


class Change(Model):
    """A curator's value for one field, a witness's school, or a section's text, meaning or first words."""

    field: EditableField
    value: str | None
    entity: Entity | None = None
    """What the value names, for a composer, raga, tala or deity."""
    entities: tuple[Entity, ...] = ()
    """For `ragas`: what each name of the list means."""
    section_order: int | None = None
    script: Script | None = None
    witness_id: str | None = None
    """For `school`: the witness whose reading belongs to it."""
    revert: bool = False
    """Take back the edit at this place, so that the sources' value applies again."""

    @property
    def place(self) -> tuple[str, int | None, str | None, str | None]:
        return (
            "raga" if self.field == "ragas" else self.field,
            self.section_order,
            self.script,
            self.witness_id,
        )


class Edit(Change):
    before: str | None = None
    """What the sources said when the edit was made."""
    anchor: str | None = None
    """For a meaning or a boundary: the lyric that it is about, to find it again if sections move."""
    inherited_from: str | None = None
    """The merged krithi on which it was made. It goes back if the merge is undone."""
    source_ids: tuple[str, ...] | None = None
    """For a meaning: the witnesses whose words the edited text keeps. Null until they are known."""
    signature: Signature


class Approval(Model):
    """Who accepted a record: a person's signature, or the rule that approved it without a person."""

    signature: Signature | None = None
    rule: str | None = None
    rules_version: str
    sample_id: str | None = None
    """If the record was accepted as part of a lot, the sample that was read for that lot."""
    is_unread: bool = False
    """Whether no one has read the record: it was not in its lot's sample, or a person only edited it."""
    is_bulk: bool = False
    """Whether it was accepted together with others, and with no sample."""
    is_corroborated: bool = False
    """Whether an independent source has the same sections, with the same lines in them."""

    @property
    def assurance(self) -> Assurance:
        if self.is_bulk:
            return "bulk"
        if not self.signature or (self.is_unread and not self.sample_id):
            return "rule"
        return "sampled" if self.is_unread else "read"


class OpenReview(Model):
    kind: Literal["proposal", "change", "withdrawal", "merge"]
    reasons: tuple[str, ...]
    causes: tuple[str, ...] = ()
    """The reasons as short codes to filter by, such as `low-vote` or `duplicate`."""
    differences: tuple[Difference, ...] = ()
    """From what was accepted to what the sources now say."""
    flaws: tuple[Flaw, ...] = ()
    """The checks that it fails. Each is among the reasons too."""
    lot: str | None = None
    """If the record passes every check, its lot, such as `karnatik.com, read by karnatik`."""


class EnrichmentReview(Model):
    version: int
    """The latest enrichment that a curator has judged."""
    lyric_variants: tuple[AttestedVariant, ...] = ()
    """The generated variants that are accepted."""
    lore: Lore | None = None
    """The deity, temple and tags that are accepted."""
    made_from: str | None = None
    """A hash of the text from which the variants were generated. A new text regenerates them."""
    sampled: dict[str, str] = Field(default_factory=dict)
    """The parts that were accepted with a lot, each with the sample's id."""
    signature: Signature


class Footing(Model):
    """A saved copy of a krithi's review status, to restore if a merge or a retraction is undone."""

    state: State
    approval: Approval | None = None
    accepted: Composition | None = None
    dismissed: str | None = None
    enrichment: EnrichmentReview | None = None


class Absorption(Model):
    """A krithi that is merged into this one."""

    krithi_id: str
    before: Footing
    """The surviving krithi's review status before the merge."""
    is_complete: bool = False
    """Whether the merged krithi's edits and place in the canon have passed to the surviving one."""


class Standing(Model):
    """A krithi's review status: its state, its open review, its approval and its edits."""

    state: State
    proposal_version: int
    review: OpenReview | None = None
    approval: Approval | None = None
    accepted: Composition | None = None
    """The proposal that was accepted, before edits."""
    edits: tuple[Edit, ...] = ()
    edited: Composition | None = None
    """The accepted or proposed record with the edits and accepted generated variants, if there are any."""
    dismissed: str | None = None
    """Fingerprint of the proposal that a person rejected, so that it is not put to them again."""
    merged_into: str | None = None
    enrichment: EnrichmentReview | None = None
    before_merge: Footing | None = None
    """If this krithi is merged into another, its review status before that merge."""
    before_retraction: Footing | None = None
    """What a person had accepted before a document was retracted. It is restored if that is undone."""
    absorptions: tuple[Absorption, ...] = ()
    """The krithis that are merged into this one, the earliest first."""

    @property
    def footing(self) -> Footing:
        return Footing(**{name: getattr(self, name) for name in Footing.model_fields})
