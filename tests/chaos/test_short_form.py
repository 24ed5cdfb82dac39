"""One of each fault that `make chaos` knows, on a small made-up repertoire."""

import pytest

from tests.chaos import trials
from tests.support.broker import NoBroker, classpath, no_broker
from tests.support.invented import write_repertoire


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return write_repertoire(tmp_path_factory.mktemp("chaos") / "documents", 100)


@pytest.fixture(scope="module")
def expected(sources, tmp_path_factory):
    return trials.in_peace(sources, tmp_path_factory.mktemp("peace"), seed=1)


def test_each_fault_on_three_brokers_change_nothing(sources, expected, tmp_path):
    try:
        classpath()  # a broker that is someone else's can't be crashed
    except NoBroker as why:
        no_broker(why)
    trials.under_faults(sources, tmp_path, seed=1, count=16, report=print).assert_equals(expected)


def test_an_embedded_import_that_is_killed_and_run_again_ends_the_same(sources, expected, tmp_path):
    assert trials.killed_again_and_again(sources, tmp_path, seed=1, kills=1) == (expected, 2)
