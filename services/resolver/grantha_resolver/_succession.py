"""Which work carries on which krithi's id, and what must be said of each id as a result."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import permutations
from typing import NamedTuple

from grantha_contracts.events.judgements import WitnessesJudged
from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged, KrithiSplit
from grantha_contracts.identity import Match, PossibleDuplicate, ResolvedWitness
from grantha_contracts.model import Model
from grantha_resolver._grouping import Work

Statement = KrithiResolved | KrithisMerged | KrithiSplit


class KrithiIdentity(NamedTuple):
    """An id that is not merged, as the resolver last described it."""

    id: str
    version: int
    digest: str | None
    members: Sequence[str]
    """For a withdrawn krithi, the last that it had."""
    is_withdrawn: bool
    doubted: Sequence[str]
    redirects: Mapping[str, int]
    """The merged ids that lead here, with their versions."""

    def continued(self, live: Container[str], stand_ins: Mapping[str, str]) -> "KrithiIdentity":
        """If it has lost every witness, those who stand in for them count as its members."""
        if any(witness in live for witness in self.members):
            return self
        return self._replace(members=[stand_ins[w] for w in self.members if w in stand_ins])


def digest(*values: Model | None) -> str:
    dumps = (value.model_dump_json() if value else "" for value in values)
    return blake2b("\n".join(dumps).encode(), digest_size=16).hexdigest()


def content(resolved: KrithiResolved) -> str:
    return digest(resolved.but(version=0))


def standing_in(
    withdrawn: Container[str],
    works: Sequence[Work],
    matches: Iterable[Match],
    judgements: Iterable[WitnessesJudged],
) -> dict[str, str]:
    """For each withdrawn witness, a live one with its lyric.

    A parser fix can move a composition's first page, which makes it a new witness of the old krithi.
    """
    parted = {frozenset(judged.witness_ids) for judged in judgements if judged.judgement == "different"}
    work_of = {witness: work for work in works for witness in work.members}
    found = {}
    for match in sorted(matches, key=lambda match: (match.similarity, match.witness_ids)):
        for gone, live in permutations(match.witness_ids):
            is_sure = match.verdict == "same" and gone in withdrawn and live in work_of
            if is_sure and not any({gone, member} in parted for member in work_of[live].members):
                found[gone] = live
    return found


def heirs(works: Sequence[Work], krithis: Iterable[KrithiIdentity]) -> dict[Work, str]:
    """The ids that works inherit. An id goes where most of its witnesses are, and survives if it can."""
    position = {witness: index for index, work in enumerate(works) for witness in work.members}
    claims = []
    for krithi in krithis:
        for index, shared in Counter(position[w] for w in krithi.members if w in position).items():
            first = next(n for n, witness in enumerate(works[index].members) if witness in krithi.members)
            claims.append((krithi.is_withdrawn, -shared, len(krithi.members), index, first, krithi.id))
    inherited: dict[Work, str] = {}
    taken = set()
    for *_, index, _, krithi_id in sorted(claims):
        if works[index] not in inherited and krithi_id not in taken:
            inherited[works[index]] = krithi_id
            taken.add(krithi_id)
    return inherited


def statements(
    id_of: Mapping[Work, str], krithis: Mapping[str, KrithiIdentity], witnesses: Mapping[str, ResolvedWitness]
) -> Iterator[Statement]:
    """What differs from the last word on each id. A redirect follows the krithi that it leads to."""
    home = {witness: krithi_id for work, krithi_id in id_of.items() for witness in work.members}
    for work, krithi_id in id_of.items():
        before = krithis.get(krithi_id)
        resolved = KrithiResolved(
            krithi_id=krithi_id,
            version=before.version + 1 if before else 1,
            witnesses=tuple(witnesses[witness] for witness in work.members),
            matches=tuple(work.matches),
            possible_duplicates=tuple(
                PossibleDuplicate(krithi_id=id_of[other], match=match) for other, match in work.doubts.items()
            ),
        )
        if not before or before.digest != content(resolved):
            yield resolved
        if before and (parts := {home[w] for w in before.members if w in home} - {krithi_id}):
            yield KrithiSplit(krithi_id=krithi_id, version=resolved.version, into=tuple(sorted(parts)))
    for krithi_id in sorted(krithis.keys() - set(id_of.values())):
        yield from _ended(krithis[krithi_id], home)


def _ended(krithi: KrithiIdentity, home: Mapping[str, str]) -> Iterator[Statement]:
    homes = Counter(home[witness] for witness in krithi.members if witness in home)
    if homes:
        ((into, _),) = homes.most_common(1)
        for merged, version in {krithi.id: krithi.version, **krithi.redirects}.items():
            yield KrithisMerged(krithi_id=merged, version=version + 1, into=into)
    elif not krithi.is_withdrawn:
        yield KrithiResolved(krithi_id=krithi.id, version=krithi.version + 1, witnesses=())
