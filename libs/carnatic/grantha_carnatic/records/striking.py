"""Which decisions are struck out, given that an undo can itself be undone."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

Id = TypeVar("Id", bound=Hashable)


def struck_out(undos: Iterable[tuple[Id, Iterable[Id]]]) -> set[Id]:
    """`undos` has each undo's id and its targets, the latest first. A struck undo strikes nothing."""
    struck: set[Id] = set()
    for undo, targets in undos:
        if undo not in struck:
            struck.update(targets)
    return struck
