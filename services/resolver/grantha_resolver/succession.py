"""Which work carries on which krithi's id, and what must be said of each id as a result."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import permutations
from typing import NamedTuple, TypeVar

from grantha_contracts.events.judgements import WitnessesJudged
from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged, KrithiSplit
from grantha_contracts.identity import Match, PossibleDuplicate, ResolvedWitness
from grantha_contracts.model import Model
from grantha_resolver.grouping import Work

Statement = KrithiResolved | KrithisMerged | KrithiSplit
T = TypeVar("T")

_CHOSEN, _MERGED = -1, 2
"""The ranks in which ids take works. Between these come the live ids, 0, and the withdrawn ones, 1."""


class MergedId(NamedTuple):
    id: str
    version: int
    members: Sequence[str]
    """The last that it had."""
    target_had: Sequence[str]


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
    merged: Sequence[MergedId] = ()

    def founders(self, of: MergedId | None = None) -> set[str]:
        """Its witnesses from before any merge, or those of an id that is merged into it."""
        members = set(of.members if of else self.members)
        brought = (each.members for each in self.merged if not of or set(each.members) < members)
        own = members.difference(*brought)
        had = [] if of else [each.target_had for each in self.merged if each.target_had]
        return own.intersection(*had) or own or members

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


def heirs(
    works: Sequence[Work], krithis: Iterable[KrithiIdentity], chosen: Mapping[str, str] = {}
) -> dict[Work, str]:
    """The ids that works inherit. An id goes where most of its witnesses are, and survives if it can.

    When a merge comes apart, each of its ids goes back to the witnesses that it had before.
    `chosen` gives, for an id that a curator has placed, a witness of the work that is to have it.
    """
    position = {witness: index for index, work in enumerate(works) for witness in work.members}
    claims = []
    for krithi in krithis:
        shares = _shares(krithi.members, position)
        founders = _shares(krithi.founders(), position)
        merged = [(each, _shares(krithi.founders(each), position)) for each in krithi.merged]
        returning = {_likeliest(found) for _, found in merged if found}
        own = founders if returning - founders.keys() else shares
        if krithi.id in chosen:
            claims.append((_CHOSEN, False, 0, 0, position[chosen[krithi.id]], 0, krithi.id))
        for index, shared in shares.items():
            first = next(n for n, witness in enumerate(works[index].members) if witness in krithi.members)
            strength = not own[index], -shared, len(krithi.members)
            claims.append((int(krithi.is_withdrawn), *strength, index, first, krithi.id))
        for each, found in merged:
            if found:
                claims.append((_MERGED, False, -len(each.members), 0, _likeliest(found), 0, each.id))
    inherited: dict[Work, str] = {}
    taken = set()
    for *_, index, _, krithi_id in sorted(claims):
        if works[index] not in inherited and krithi_id not in taken:
            inherited[works[index]] = krithi_id
            taken.add(krithi_id)
    return inherited


def _shares(witness_ids: Iterable[str], home: Mapping[str, T]) -> Counter[T]:
    return Counter(home[witness] for witness in sorted(witness_ids) if witness in home)


def _likeliest(shares: Counter[T]) -> T:
    return shares.most_common(1)[0][0]


def statements(
    id_of: Mapping[Work, str], krithis: Mapping[str, KrithiIdentity], witnesses: Mapping[str, ResolvedWitness]
) -> Iterator[Statement]:
    """The events for each id whose state has changed. A redirect follows the krithi that it leads to."""
    home = {witness: krithi_id for work, krithi_id in id_of.items() for witness in work.members}
    versions = {key: krithi.version for key, krithi in krithis.items()}
    versions |= {each.id: each.version for krithi in krithis.values() for each in krithi.merged}
    for work, krithi_id in id_of.items():
        before = krithis.get(krithi_id)
        resolved = KrithiResolved(
            krithi_id=krithi_id,
            version=versions.get(krithi_id, 0) + 1,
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
    had = {each.id: krithi.founders(each) for krithi in krithis.values() for each in krithi.merged}
    had |= {krithi.id: set(krithi.members) for krithi in krithis.values()}
    for _, krithi in sorted(krithis.items()):
        yield from _ended(krithi, home, set(id_of.values()), had)


def _ended(
    krithi: KrithiIdentity, home: Mapping[str, str], live: Container[str], had: Mapping[str, set[str]]
) -> Iterator[Statement]:
    def merge(old: KrithiIdentity | MergedId, into: str) -> KrithisMerged:
        its = tuple(sorted(had.get(into, set()).difference(old.members)))
        return KrithisMerged(krithi_id=old.id, version=old.version + 1, into=into, into_witness_ids=its)

    successor = krithi.id
    if krithi.id not in live:
        if homes := _shares(krithi.founders(), home) or _shares(krithi.members, home):
            successor = _likeliest(homes)
            yield merge(krithi, successor)
        elif not krithi.is_withdrawn:
            yield KrithiResolved(krithi_id=krithi.id, version=krithi.version + 1, witnesses=())
    for each in krithi.merged:
        homes = _shares(krithi.founders(each), home)
        if each.id not in live and (into := _likeliest(homes) if homes else successor) != krithi.id:
            yield merge(each, into)
