"""A consumer of the resolver's events, which checks the promises made to consumers as it folds them."""

from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged
from grantha_resolver.service import Resolver
from tests.support.harness import Harness


class Catalogue(Harness):
    def __init__(self, store):
        super().__init__(store, Resolver)
        self.last = {}

    def give(self, *inputs):
        outputs = super().give(*inputs)
        for said in outputs:
            if isinstance(said, KrithiResolved | KrithisMerged):
                before = self.last.get(said.krithi_id)
                assert said.version == (before.version if before else 0) + 1
                self.last[said.krithi_id] = said
        members = [witness.id for krithi in self.krithis for witness in krithi.witnesses]
        assert len(members) == len(set(members))
        assert not self.redirects.keys() & self.redirects.values()
        doubts = {(k.krithi_id, d.krithi_id) for k in self.krithis for d in k.possible_duplicates}
        assert doubts == {(second, first) for first, second in doubts}
        return outputs

    @property
    def krithis(self):
        return [said for said in self.last.values() if isinstance(said, KrithiResolved) and said.witnesses]

    @property
    def redirects(self):
        return {old: said.into for old, said in self.last.items() if isinstance(said, KrithisMerged)}

    @property
    def groups(self):
        return sorted("".join(sorted(witness.id for witness in krithi.witnesses)) for krithi in self.krithis)

    @property
    def content(self):
        """All that was said, less ids and versions."""
        return {
            k.witnesses[0].id: (k.witnesses, k.matches, [d.match for d in k.possible_duplicates])
            for k in self.krithis
        }

    def of(self, name):
        return next(krithi for krithi in self.krithis if name in [each.id for each in krithi.witnesses])
