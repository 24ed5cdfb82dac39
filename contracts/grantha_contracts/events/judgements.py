"""What people tell the resolver and the voter. For each key, the last in the log wins."""

from typing import Literal

from pydantic import AwareDatetime, Field

from grantha_contracts.identity import Entity
from grantha_contracts.lore import Temple
from grantha_contracts.model import Model
from grantha_contracts.payload import AboutKrithi, Payload
from grantha_contracts.record import SectionType
from grantha_contracts.rules import Rules


class Signature(Model):
    author: str = Field(min_length=1)
    reason: str | None = None
    decided_at: AwareDatetime
    """The time on the sender's clock, which may be wrong."""
    sequence: int | None = None
    """The number that the decision gets as it enters the log. It is above every earlier `version`."""
    restates: int | None = None
    """If an undo has put an earlier decision back in force, the `version` that it first had."""

    @property
    def version(self) -> int:
        """Orders decisions. One that was stored without a sequence counts as its time in microseconds."""
        return self.sequence or round(self.decided_at.timestamp() * 1_000_000)

    @property
    def precedence(self) -> int:
        """Orders decisions on different subjects. One that is back in force keeps its old place."""
        return self.restates or self.version


class WitnessesJudged(Payload):
    """A curator says whether two witnesses are one work. `unsure` takes an earlier judgement back."""

    TYPE = "grantha.witnesses.judged.v1"

    witness_ids: tuple[str, str]
    judgement: Literal["same", "different", "unsure"]
    staying_id: str | None = None
    """For a split, or its undoing: the one of the two whose side keeps the krithi's id."""
    signature: Signature

    @property
    def key(self) -> str:
        return "+".join(sorted(self.witness_ids))

    @property
    def decided_subject(self) -> str | None:
        return f"pair/{self.key}"


class NameDefined(Payload):
    """A curator says which raga, tala, composer or deity a name means, perhaps only for one composer."""

    TYPE = "grantha.name.defined.v1"

    name: str = Field(min_length=1)
    entity: Entity
    composer_id: str | None = None
    is_withdrawn: bool = False
    """Takes the definition back."""
    signature: Signature

    @property
    def key(self) -> str:
        return f"{self.entity.kind}/{self.name}/{self.composer_id or ''}"

    @property
    def decided_subject(self) -> str | None:
        return f"name/{self.entity.kind}/{self.name.casefold()}"


class TempleDefined(Payload):
    """Adds a temple to the table, or replaces the one with its id."""

    TYPE = "grantha.temple.defined.v1"

    temple: Temple
    signature: Signature

    @property
    def key(self) -> str:
        return f"temple/{self.temple.id}"


class VoteOverridden(AboutKrithi):
    """A curator sets a krithi's sections. A later override with null `sections` withdraws that."""

    TYPE = "grantha.vote.overridden.v1"

    sections: tuple[SectionType, ...] | None
    merged_ids: tuple[str, ...] | None = None
    """For a withdrawal: the krithis merged into this one, whose overrides it withdraws too."""
    signature: Signature

    @property
    def decided_subject(self) -> str | None:
        return f"vote/{self.key}"


class RulingMade(Payload):
    """What a source means by a heading, in every krithi and every later import."""

    TYPE = "grantha.ruling.made.v1"

    source_name: str
    composer_id: str | None = None
    """Only in this composer's works."""
    heading: SectionType
    means: SectionType | None
    """Null withdraws the ruling."""
    signature: Signature

    @property
    def key(self) -> str:
        return f"ruling/{self.source_name}/{self.composer_id or ''}/{self.heading}"

    @property
    def decided_subject(self) -> str | None:
        return self.key


class RulesChanged(Payload):
    """The new rules, in full. Until the first of these, the rules in the package apply."""

    TYPE = "grantha.rules.changed.v1"

    rules: Rules
    signature: Signature

    @property
    def key(self) -> str:
        return "rules"

    @property
    def decided_subject(self) -> str | None:
        return self.key
