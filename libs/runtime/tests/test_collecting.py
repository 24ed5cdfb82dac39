import gc

from grantha_runtime.collecting import seldom_collecting


def test_two_threads_whose_work_overlaps_leave_the_collector_as_it_was():
    usual, first, second = gc.get_threshold(), seldom_collecting(), seldom_collecting()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold()[0] > 10_000
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual
