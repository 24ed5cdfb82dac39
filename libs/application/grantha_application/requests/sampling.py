"""The events by which a curator samples a lot and decides on it."""

import hashlib
from collections.abc import Mapping, Sequence
from uuid import uuid4

from grantha_carnatic.records.sampling import CONFIDENCE, SHARE, sample_size
from grantha_catalogue.queries import samples
from grantha_catalogue.queries.catalogue import Catalogue, Conflict, NotFound
from grantha_catalogue.queries.samples import Lot, Sample
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.sampling import (
    Draw,
    FaultNoted,
    LotAccepted,
    LotUndone,
    SampleDrawn,
    SampleRead,
)
from grantha_contracts.payload import Payload

_LARGE = 300
"""From this size, a lot is worth the longer sample that forgives one fault."""
_MOSTLY = 0.5


class WrongSampleState(Conflict):
    pass


def lot_named(catalogue: Catalogue, name: str) -> Lot:
    """The lot with this name, or the only one whose name starts so."""
    lots = samples.lots(catalogue)
    found = [each for each in lots if each.name == name] or [
        each for each in lots if each.name.startswith(name)
    ]
    if len(found) != 1:
        choices = "".join(f"\n  {each.name} ({each.krithis})" for each in found or lots)
        raise NotFound(f"{len(found) or 'No'} lots answer to {name!r}." + (choices or " None waits."))
    return found[0]


def under_way(catalogue: Catalogue, lot: Lot) -> Sample | None:
    """The lot's latest sample, if it is undecided and most of the lot's krithis are unchanged since."""
    latest = next(iter(samples.samples(catalogue, lot.name)), None)
    is_live = (
        latest and latest.state in ("open", "passed") and _is_of(latest, samples.members(catalogue, lot))
    )
    return latest if is_live else None


def draw(
    catalogue: Catalogue, lot: Lot, signature: Signature, seed: int | None = None, allowed: int | None = None
) -> SampleDrawn:
    members = samples.members(catalogue, lot)
    earlier = [each for each in samples.samples(catalogue, lot.name) if _is_of(each, members)]
    seed = uuid4().int % 10**6 if seed is None else seed
    return SampleDrawn(
        sample_id=str(uuid4()), draw=drawn_from(lot, members, earlier, seed, allowed), signature=signature
    )


def drawn_from(
    lot: Lot, members: Mapping[str, int], earlier: Sequence[Sample], seed: int, allowed: int | None = None
) -> Draw:
    """Leaves out the krithis that earlier samples found wrong. Each failed sample makes this one longer."""
    failed = [each for each in earlier if each.faults]
    wrong = {
        (fault.krithi_id, each.draw.members[fault.krithi_id]) for each in failed for fault in each.faults
    }
    if not (members := {key: version for key, version in members.items() if (key, version) not in wrong}):
        raise WrongSampleState(
            "Every krithi of this lot has been found wrong. Mend or reject them one by one."
        )
    allowed = int(len(members) >= _LARGE) if allowed is None else allowed
    size = sample_size(len(members), allowed, len(failed))
    by_lot = sorted(members, key=lambda key: hashlib.sha256(f"{seed} {len(failed)} {key}".encode()).digest())
    return Draw(
        queue=lot.queue,
        lot=lot.name,
        members=dict(members),
        seed=seed,
        drawn=tuple(by_lot[:size]),
        allowed=size if size == len(members) else allowed,
        share=SHARE,
        confidence=CONFIDENCE,
    )


def read(sample: Sample, krithi_id: str, is_right: bool, signature: Signature) -> SampleRead:
    if sample.decision:
        raise WrongSampleState(f"The lot of this sample is {sample.decision} already.")
    if krithi_id not in sample.draw.drawn:
        raise WrongSampleState(f"Krithi {krithi_id} was not drawn.")
    if not (is_right or signature.reason):
        raise WrongSampleState("Say what is wrong with it, so that the reader can be mended.")
    return SampleRead(sample_id=sample.id, krithi_id=krithi_id, is_right=is_right, signature=signature)


def verdict(
    catalogue: Catalogue, sample: Sample, krithi_id: str, is_right: bool, signature: Signature
) -> list[Payload]:
    """The curator service is told of a fault in the sources' text, so that no rule publishes the krithi."""
    said: list[Payload] = [read(sample, krithi_id, is_right, signature)]
    if sample.draw.queue == "review" and (
        not is_right or samples.found_wrong(catalogue, "review", [krithi_id])
    ):
        said.append(FaultNoted(krithi_id=krithi_id, is_wrong=not is_right, signature=signature))
    return said


def faults_restated(catalogue: Catalogue) -> list[FaultNoted]:
    """For a replay of the curator service, which releases before 0.3.0 did not tell of their verdicts."""
    return [
        FaultNoted(krithi_id=each.krithi_id, is_wrong=True, signature=each.signature)
        for each in samples.faults_in_texts(catalogue)
    ]


def accept(sample: Sample, signature: Signature, others: Sequence[Sample] = ()) -> LotAccepted:
    """A krithi that this sample or one of the `others` found wrong stays in the queue."""
    why_not = {
        "open": f"{len(sample.unread)} of the sample are still to be read.",
        "refused": f"The lot stays: {len(sample.faults)} are wrong, and {sample.draw.allowed} may be.",
        "accepted": "The lot is accepted already.",
        "undone": "Its acceptance was undone. Draw a new sample.",
    }
    if sample.state != "passed":
        raise WrongSampleState(why_not[sample.state])
    verdicts, members = {each.krithi_id: each for each in sample.verdicts}, sample.draw.members
    for other in (each for each in others if each.draw.lot == sample.draw.lot):
        found = [
            each for each in other.faults if members.get(each.krithi_id) == other.draw.members[each.krithi_id]
        ]
        verdicts |= {each.krithi_id: each for each in found}
        if found and other.state == "refused" and other.signature.version > sample.signature.version:
            raise WrongSampleState(f"The lot stays: a later sample, {other.id[:8]}, has refused it.")
    return LotAccepted(
        sample_id=sample.id,
        draw=sample.draw,
        verdicts=tuple(verdicts.values()),
        bound=sample.bound,
        signature=signature,
    )


def undo(sample: Sample, signature: Signature) -> LotUndone:
    if sample.state != "accepted":
        raise WrongSampleState(f"The sample is {sample.state}, so there is nothing to undo.")
    return LotUndone(sample_id=sample.id, krithi_ids=tuple(sample.draw.members), signature=signature)


def _is_of(sample: Sample, members: Mapping[str, int]) -> bool:
    return len(sample.draw.members.items() & members.items()) > _MOSTLY * len(members)
