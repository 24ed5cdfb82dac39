"""In a curator's split the id stays with the witnesses that were not named. So it does if that is undone."""

from collections.abc import Collection, Iterable, Sequence

from grantha_contracts.events.judgements import WitnessesJudged
from grantha_resolver.grouping import Work
from grantha_resolver.succession import KrithiIdentity


def kept_by_splits(
    works: Sequence[Work], krithis: Collection[KrithiIdentity], judgements: Iterable[WitnessesJudged]
) -> dict[str, str]:
    """For each krithi that a split is parting now, or its undoing is joining, a witness that keeps its id."""
    work_of = {witness: work for work in works for witness in work.members}
    kept = {}
    splits = (each for each in judgements if each.staying_id)
    for judged in sorted(splits, key=lambda each: each.signature.version):
        staying, other = sorted(judged.witness_ids, key=lambda each: each != judged.staying_id)
        if other not in work_of:
            continue
        is_together = work_of.get(staying, work_of[other]) is work_of[other]
        for krithi in (each for each in krithis if staying in each.members):
            if judged.judgement == "different" and other in krithi.members and not is_together:
                kept[krithi.id] = staying
            elif judged.judgement != "different" and other not in krithi.members and is_together:
                kept[krithi.id] = other
    return kept
