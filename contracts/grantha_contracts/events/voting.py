"""From a krithi's witnesses to its proposal. `version` rises with each proposal for the krithi."""

from grantha_contracts.composition import AttestedVariant
from grantha_contracts.lore import Lore
from grantha_contracts.payload import AboutKrithi
from grantha_contracts.proposal import Proposal


class StructureVoted(AboutKrithi):
    TYPE = "grantha.structure.voted.v1"

    version: int
    proposal: Proposal


class ProposalWithdrawn(AboutKrithi):
    """The krithi has lost its last witness, or is merged into another."""

    TYPE = "grantha.proposal.withdrawn.v1"

    version: int
    merged_into: str | None = None


class KrithiEnriched(AboutKrithi):
    """All that the enricher suggests for a krithi. It is reviewed apart from the sources' text."""

    TYPE = "grantha.krithi.enriched.v1"

    version: int
    """Rises with each enrichment of the krithi."""
    lyric_variants: tuple[AttestedVariant, ...] = ()
    notes: tuple[str, ...] = ()
    """Why something that is missing was not generated."""
    lore: Lore | None = None
    generation: int = 1
    """Rises when a release generates scripts in a new way, so that those accepted before wait again."""
    words: tuple[str, ...] = ()
    """The words on which a ruling would change the scripts."""
    respells: int | None = None
    """The earliest version from which it differs only by rulings on words. A decision on that one holds."""
    made_from: str | None = None
    """A hash of the text from which the variants were generated."""

    @property
    def first_version(self) -> int:
        return self.respells or self.version

    @property
    def has_additions(self) -> bool:
        return bool(self.lyric_variants or self.lore)


class AboutAdvice(AboutKrithi):
    question: str
    """The SHA-256 of what the model is told."""

    @property
    def discriminator(self) -> str:
        return f"{self.krithi_id}/{self.question}"


class AdviceRequested(AboutAdvice):
    """The rules left a blank, and a language model is to be asked."""

    TYPE = "grantha.advice.requested.v1"


class AdviceGiven(AboutAdvice):
    """The model's reply as it came, which a replay uses instead of asking again."""

    TYPE = "grantha.advice.given.v1"

    model: str
    model_version: str | None = None
    """The exact version that answered. The name in `model` may later stand for another version."""
    reply: str
