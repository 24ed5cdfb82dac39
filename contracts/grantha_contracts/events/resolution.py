"""From witnesses to krithis. `version` rises with each change to a krithi's membership."""

from grantha_contracts.identity import Match, PossibleDuplicate, ResolvedWitness
from grantha_contracts.payload import AboutKrithi


class KrithiResolved(AboutKrithi):
    """All the witnesses of a krithi. If there are none, the krithi is withdrawn until one returns."""

    TYPE = "grantha.krithi.resolved.v1"

    version: int
    witnesses: tuple[ResolvedWitness, ...]
    matches: tuple[Match, ...] = ()
    """Why these witnesses are one work."""
    possible_duplicates: tuple[PossibleDuplicate, ...] = ()


class KrithisMerged(AboutKrithi):
    """The krithi is merged into another. If the merge is undone, a `KrithiResolved` restores its id.

    The event is sent again if `into` is merged in turn, so no redirect leads to another redirect.
    """

    TYPE = "grantha.krithis.merged.v1"

    version: int
    into: str
    into_witness_ids: tuple[str, ...] = ()
    """The witnesses that `into` had before the merge. They keep that id if the merge is undone."""


class KrithiSplit(AboutKrithi):
    """Some witnesses have moved to other krithis. Each krithi's `KrithiResolved` lists its own."""

    TYPE = "grantha.krithi.split.v1"

    version: int
    into: tuple[str, ...]
