from datetime import timedelta

import pytest

from grantha_application.requests.sampling import WrongSampleState, accept, drawn_from
from grantha_catalogue.queries.samples import Lot, Sample
from grantha_contracts.events.sampling import SampleVerdict
from tests.support.builders import signature

LOT, MEMBERS = Lot(queue="review", name="a lot", krithis=200), {f"k{n}": 1 for n in range(200)}


def sample(seed, faults):
    draw, signed = drawn_from(LOT, MEMBERS, [], seed), signature()
    signed = signed.but(decided_at=signed.decided_at + timedelta(hours=seed))
    verdicts = [
        SampleVerdict(krithi_id=each, is_right=at >= faults, signature=signed)
        for at, each in enumerate(draw.drawn)
    ]
    return Sample(id=f"sample {seed}", draw=draw, signature=signed, verdicts=verdicts, decision=None)


def test_a_sample_that_passed_accepts_nothing_once_a_later_one_has_refused_the_lot():
    passed = sample(2, faults=0)
    assert sum(not each.is_right for each in accept(passed, signature(), [sample(1, faults=1)]).verdicts) == 1
    with pytest.raises(WrongSampleState, match="a later sample"):
        accept(passed, signature(), [sample(3, faults=1)])
