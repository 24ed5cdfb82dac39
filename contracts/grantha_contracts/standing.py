"""A krithi's review status, which the events call its `standing`, and the edits and approvals in it."""

from typing import Literal

from pydantic import Field

from grantha_contracts.composition import AttestedVariant, Composition, Difference
from grantha_contracts.edition import Edition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.identity import Entity
from grantha_contracts.lore import Lore
from grantha_contracts.model import Model
from grantha_contracts.proposal import Flaw
from grantha_contracts.record import Script, SectionType

State = Literal["in_review", "accepted", "published", "rejected", "withdrawn", "merged"]
Assurance = Literal["rule", "bulk", "sampled", "read"]
EditableField = Literal[
    "title",
    "uniformTitle",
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
    "addSection",
    "removeSection",
    "splitSection",
    "joinSection",
    "sectionType",
    "moveSection",
    "moveLines",
    "madhyamakala",
    "takeWitness",
    "placePassage",
    "dropPassage",
    "tags",
    "notationRow",
    "notationVersion",
    "kalai",
    "nadai",
    "eduppu",
]


class Change(Model):
    """One thing that a curator asks for. Its numbers count from 1, in the record that the curator sees."""

    field: EditableField
    value: str | None
    entity: Entity | None = None
    """What the value names, for a composer, raga, tala or deity."""
    entities: tuple[Entity, ...] = ()
    """For `ragas`: what each name of the list means."""
    section_order: int | None = None
    script: Script | None = None
    witness_id: str | None = None
    """The witness whose lyric, school or notation is meant. For a lyric, the default is the primary one."""
    section_type: SectionType | None = None
    """For `addSection` and `sectionType`, and for the second part of a `splitSection`."""
    line: int | None = None
    """The line of the section at which a split, a madhyamakala passage or the lines to move begin."""
    last_line: int | None = None
    """For `moveLines`: the last of them, if there are several."""
    to_section: int | None = None
    """The number that a moved section is to have, or the section that takes moved lines or a notation row."""
    to_line: int | None = None
    """For `moveLines`: the line of that section before which they go."""
    row: int | None = None
    """For `notationRow`."""
    passage: int | None = None
    """For `placePassage` and `dropPassage`: which of the lyric's unplaced passages."""
    revert: bool = False
    """Take back the edit at this place, so that the sources' value applies again."""
    edit_number: int | None = None
    """With `revert`: which of the krithi's edits, where a place has several."""

    @property
    def place(self) -> tuple[str, int | None, str | None, str | None]:
        return (
            "raga" if self.field == "ragas" else self.field,
            self.section_order,
            self.script,
            self.witness_id,
        )


class Landmark(Model):
    """A section as it read when an edit was made. The edit finds it again by these words, not by number."""

    text: str | None = None
    """Its text. For a section that had none, that of the nearest one which did."""
    witness_id: str | None = None
    script: Script | None = None
    words: tuple[int, int] | None = None
    """The words that the edit is about, counted from 0: the first, and the one after the last."""
    copies: int = 1
    """How many sections of that lyric had the same words."""
    earlier_copies: int = 0
    rival: float = 0
    """How like it, from 0 to 100, the most similar other section was. A match must be better than that."""
    offset: int = 0
    """For a section that had no text: how many places it lay after the one that is quoted."""
    type: SectionType | None = None
    """For a section that had no text: its type."""


class Edit(Change):
    before: str | None = None
    """What the sources said when the edit was made."""
    anchor: str | None = None
    """For a meaning, a boundary or a passage: the lyric that it is about. For a row: the row above."""
    landmarks: tuple[Landmark, ...] = ()
    """The sections that it is about."""
    inherited_from: str | None = None
    """The merged krithi on which it was made. It goes back if the merge is undone."""
    source_ids: tuple[str, ...] | None = None
    """For a meaning or a text: the witnesses whose words the edit keeps. Null if they are not known."""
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
    generation: int = 1
    """That of the scripts which were accepted."""
    is_bulk: bool = False
    """Whether the scripts were accepted with others. Then one that fails its check is held back."""
    sampled: dict[str, str] = Field(default_factory=dict)
    """The parts that were accepted with a lot, each with the sample's id."""
    signature: Signature


class Footing(Model):
    """A copy of a review status that releases before 0.3.0 saved, to undo a merge or a retraction."""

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
    edition: Edition | None = None
    dismissed: str | None = None
    """Fingerprint of the proposal that a person rejected, so that it is not put to them again."""
    merged_into: str | None = None
    enrichment: EnrichmentReview | None = None
    before_merge: Footing | None = None
    """This and the next two are only in events that were stored without a journal."""
    before_retraction: Footing | None = None
    absorptions: tuple[Absorption, ...] = ()
