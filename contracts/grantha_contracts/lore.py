"""The deity, temple and tags that the enricher suggests for a krithi, and the table of temples."""

from pydantic import Field

from grantha_contracts.composition import Attribution, Coordinates, Tag
from grantha_contracts.model import Model


class Temple(Model):
    id: str
    name: str = Field(min_length=1)
    place: str | None = None
    deity_ids: tuple[str, ...] = ()
    """The deities of the temple that krithis address, the presiding one first."""
    names: tuple[str, ...] = ()
    """Other names of the temple and its place, in any language."""
    sung_as: tuple[str, ...] = ()
    """What lyrics call the place."""
    murtis: tuple[str, ...] = ()
    """The names that its deities have there, and hardly anywhere else."""
    groups: tuple[str, ...] = ()
    """Such as `Pancha Bhuta Sthala`."""
    coordinates: Coordinates | None = None
    notes: dict[str, str] = Field(default_factory=dict)
    """Prose from a reference page, by its heading."""


class ProposedDeity(Model):
    id: str
    name: str
    parent_id: str | None = None
    attribution: Attribution


class ProposedTemple(Model):
    id: str | None
    """Null if a source names the temple but the table lacks it. It is not added to the table."""
    name: str
    place: str | None = None
    coordinates: Coordinates | None = None
    attribution: Attribution
    """Its method is `stated`, `named`, `inferred` or `model`."""


class Lore(Model):
    """The deity, temple and tags that are suggested for a krithi."""

    deity: ProposedDeity | None = None
    temple: ProposedTemple | None = None
    tags: tuple[Tag, ...] = ()
