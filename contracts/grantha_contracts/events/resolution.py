"""From witnesses to krithis. `version` rises with each change to a krithi's membership."""

from grantha_contracts.identity import Match, PossibleDuplicate, ResolvedWitness
from grantha_contracts.payload import AboutKrithi


class KrithiResolved(AboutKrithi):
    """A krithi's whole membership. With no witnesses, the krithi is withdrawn until one returns."""

    TYPE = "grantha.krithi.resolved.v1"

    version: int
    witnesses: tuple[ResolvedWitness, ...]
    matches: tuple[Match, ...] = ()
    """Why these witnesses are one work."""
    possible_duplicates: tuple[PossibleDuplicate, ...] = ()


class KrithisMerged(AboutKrithi):
    """The id redirects, until its witnesses are parted from the others and a `KrithiResolved` restores it.

    It is sent again whenever its target changes, so there are no chains.
    """

    TYPE = "grantha.krithis.merged.v1"

    version: int
    into: str
    into_witness_ids: tuple[str, ...] = ()
    """The witnesses that `into` had before. If the merge is undone, it stays with them."""


class KrithiSplit(AboutKrithi):
    """Witnesses left for other krithis. Each part's membership is in its own `KrithiResolved`."""

    TYPE = "grantha.krithi.split.v1"

    version: int
    into: tuple[str, ...]
