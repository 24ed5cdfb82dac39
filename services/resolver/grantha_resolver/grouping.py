"""Witnesses into works: the connected components of their sure matches, bound by curators' judgements."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from grantha_contracts.events.judgements import WitnessesJudged
from grantha_contracts.identity import Match
from grantha_resolver.matching import judged_same
from grantha_resolver.profile import ResolvedProfile


@dataclass(eq=False)
class Work:
    members: list[str]
    """Witness ids, by rank."""
    matches: list[Match] = field(default_factory=list)
    """The matches that joined them: one fewer than the members."""
    doubts: dict["Work", Match] = field(default_factory=dict)
    """Other works that this may be, each with the best match to it."""
    apart_from: set[str] = field(default_factory=set)


def group(
    readings: Mapping[str, ResolvedProfile], matches: Iterable[Match], judgements: Iterable[WitnessesJudged]
) -> list[Work]:
    """The works, by the rank of their first members, whatever the order of the arguments.

    Judgements go first, the latest first, and then matches, the strongest first. Whichever would
    contradict what is already decided is passed over.
    """
    work_of = {witness: Work([witness]) for witness in readings}

    def rank(witness: str) -> tuple[object, ...]:
        return readings[witness].profile.rank

    def open_question(match: Match) -> tuple[Work, Work] | None:
        first, second = (work_of[witness] for witness in match.witness_ids)
        return None if first is second or first.apart_from.intersection(second.members) else (first, second)

    def join(match: Match) -> None:
        if works := open_question(match):
            smaller, larger = sorted(works, key=lambda work: len(work.members))
            larger.members += smaller.members
            larger.matches += [*smaller.matches, match]
            larger.apart_from |= smaller.apart_from
            work_of.update(dict.fromkeys(smaller.members, larger))

    binding = [judged for judged in judgements if all(witness in readings for witness in judged.witness_ids)]
    binding.sort(key=lambda judged: (judged.signature.precedence, sorted(map(rank, judged.witness_ids))))
    for judged in reversed(binding):
        first, second = judged.witness_ids
        if judged.judgement == "same":
            join(judged_same(readings[first], readings[second], judged.signature.author))
        elif judged.judgement == "different" and work_of[first] is not work_of[second]:
            work_of[first].apart_from.add(second)
            work_of[second].apart_from.add(first)

    live = (match for match in matches if all(witness in readings for witness in match.witness_ids))
    strongest = sorted(live, key=lambda match: (-match.similarity, [*map(rank, match.witness_ids)]))
    for match in strongest:
        if match.verdict == "same":
            join(match)
    for match in strongest:
        if works := open_question(match):
            works[0].doubts.setdefault(works[1], match)
            works[1].doubts.setdefault(works[0], match)

    found = set(work_of.values())
    for work in found:
        work.members.sort(key=rank)
    return sorted(found, key=lambda work: rank(work.members[0]))
