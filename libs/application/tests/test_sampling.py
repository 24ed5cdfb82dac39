import random

import pytest

from grantha_application.requests import sampling
from grantha_carnatic.records.sampling import chance_of_passing, sample_size
from grantha_catalogue.queries.samples import Lot, Sample
from grantha_contracts.events.sampling import SampleVerdict
from tests.support.builders import signature


def read(size, wrong, seed, earlier=()):
    members = dict.fromkeys(map(str, range(size)), 1)
    draw = sampling.drawn_from(Lot(queue="review", name="a lot", krithis=size), members, earlier, seed)
    verdicts = [
        SampleVerdict(krithi_id=each, is_right=each not in wrong, signature=signature())
        for each in draw.drawn
    ]
    return Sample(id="s", draw=draw, signature=signature(), verdicts=verdicts, decision=None)


@pytest.mark.parametrize("size", [100, 400, 1000])
def test_a_lot_with_a_tenth_wrong_is_refused_in_95_of_100_draws_and_a_sound_one_never(size):
    planted = set(map(str, random.Random(size).sample(range(size), size // 10)))
    assert sum(read(size, planted, seed).state == "refused" for seed in range(100)) >= 95
    assert read(size, set(), 1).state == "passed"


def test_a_seed_gives_one_sample():
    assert read(500, (), 7).draw == read(500, (), 7).draw != read(500, (), 8).draw.but(seed=7)


def test_drawing_again_and_again_never_spends_more_than_the_stated_risk():
    assert sum(chance_of_passing(1000, 50, sample_size(1000, 1, earlier), 1) for earlier in range(8)) <= 0.05


def test_a_refused_lot_is_not_accepted_and_its_next_sample_is_longer_and_without_the_faults():
    first = read(1000, set(map(str, range(0, 1000, 5))), 1)
    with pytest.raises(sampling.WrongSampleState, match="The lot stays"):
        sampling.accept(first, signature())
    second = read(1000, (), 1, [first])
    assert len(second.draw.drawn) > len(first.draw.drawn)
    assert len(second.draw.members) == 1000 - len(first.faults)


def test_a_small_lot_is_read_whole_and_its_right_ones_pass():
    sample = read(12, {"3", "4"}, 1)
    assert (sample.state, sample.bound) == ("passed", "every one is read")
