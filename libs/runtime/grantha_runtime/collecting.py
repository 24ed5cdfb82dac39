"""A book's glyphs and a batch's events are many objects and no cycles. The collector would find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 100_000  # between collections; Python's own figure is 700


def collect_seldom() -> None:
    gc.set_threshold(_NEW_OBJECTS)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """For work that may be done in someone else's program."""
    usual = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        if usual[0] != _NEW_OBJECTS:  # or it is another thread's to put back
            gc.set_threshold(*usual)
