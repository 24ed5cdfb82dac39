"""Everything that a change to some witnesses can reach: through matches, judgements and earlier krithis."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from grantha_carnatic.names.reference import Reference
from grantha_contracts.events.judgements import WitnessesJudged
from grantha_contracts.identity import Match
from grantha_resolver import curation, krithis, witnesses
from grantha_resolver.grouping import group
from grantha_resolver.matching import compare
from grantha_resolver.profile import ResolvedProfile
from grantha_resolver.splits import kept_by_splits
from grantha_resolver.succession import KrithiIdentity, Statement, heirs, standing_in, statements
from grantha_runtime.storage.database import Db


@dataclass
class Region:
    """Every link runs both ways, so regrouping a region gives what regrouping the whole catalogue would."""

    db: Db
    reference: Reference
    witness_ids: set[str] = field(default_factory=set)
    _readings: dict[str, ResolvedProfile] = field(default_factory=dict)
    _matches: list[Match] = field(default_factory=list)
    _judgements: dict[str, WitnessesJudged] = field(default_factory=dict)
    _krithis: dict[str, KrithiIdentity] = field(default_factory=dict)

    def spread_from(self, witness_ids: Iterable[str]) -> None:
        frontier = set(witness_ids)
        while frontier:
            reached = {*self._matched(frontier), *self._judged(frontier), *self._once_linked(frontier)}
            self.witness_ids |= frontier
            frontier = reached - self.witness_ids

    def regroup(self) -> Iterator[Statement]:
        gone = witnesses.withdrawn(self.db, self.witness_ids)
        readings = {w: self._readings[w] for w in (self.witness_ids - gone) & self._readings.keys()}
        works = group(readings, self._matches, self._judgements.values())
        stand_ins = standing_in(gone, works, self._matches, self._judgements.values())
        earlier = {key: krithi.continued(readings, stand_ins) for key, krithi in self._krithis.items()}
        chosen = kept_by_splits(works, self._krithis.values(), self._judgements.values())
        inherited = heirs(works, earlier.values(), chosen)
        # Not from the best witness, or a new id would depend on the tiers of the day.
        minted = krithis.mint(self.db, (min(work.members) for work in works if work not in inherited))
        id_of = {work: inherited.get(work) or minted[min(work.members)] for work in works}
        resolved = {each.id: readings[each.id].resolved(each) for each in witnesses.get(self.db, readings)}
        return statements(id_of, earlier, resolved)

    def _matched(self, frontier: set[str]) -> Iterator[str]:
        candidates = witnesses.candidates(self.db, frontier)
        unread = set(candidates).union(*candidates.values()) - self._readings.keys()
        for profile in witnesses.profiles(self.db, unread):
            self._readings[profile.id] = ResolvedProfile.of(profile, self.reference)
        for witness, others in candidates.items():
            for other in others:
                is_compared = other in self.witness_ids or (other in frontier and other < witness)
                if not is_compared and (match := compare(self._readings[witness], self._readings[other])):
                    self._matches.append(match)
                    yield other

    def _judged(self, frontier: set[str]) -> Iterator[str]:
        for judged in curation.judgements(self.db, frontier):
            self._judgements[judged.key] = judged
            yield from judged.witness_ids

    def _once_linked(self, frontier: set[str]) -> Iterator[str]:
        holding = krithis.holding(self.db, frontier)
        doubted = {other for krithi in holding for other in krithi.doubted} - self._krithis.keys()
        for krithi in [*holding, *(krithis.get(self.db, doubted) if doubted else ())]:
            self._krithis[krithi.id] = krithi
            yield from krithi.members
