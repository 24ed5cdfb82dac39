"""Counts rows into avartanams."""

from collections.abc import Sequence
from typing import NamedTuple

from grantha_contracts.notation import AVARTANAM, NotationFlag, NotationRow

# The pairs of kalai and nadai that are tried, the usual ones first.
PACES = [(1, 4), (2, 4), (1, 2), (2, 3), (1, 3), (1, 5), (2, 5), (4, 4), (1, 7), (1, 1)]


class Cycle(NamedTuple):
    row: int
    """The index of the row in which the cycle ends."""
    units: float


class Count(NamedTuple):
    cycles: list[Cycle]
    pickups: set[int]
    """The rows whose end, after their last bar, counts toward no avartanam."""


def counted(rows: Sequence[NotationRow], length: float) -> Count:
    """What follows a row's last `||` runs on into the next row, unless that row is whole without it."""
    count = Count([], set())
    carried, is_pickup = 0.0, False
    for at, row in enumerate(rows):
        *spans, rest = _spans(row)
        if carried and (row.heading or (spans and _stands_alone(spans[0], carried, length, is_pickup))):
            count.pickups.update([at - 1] if is_pickup else [])
            carried = 0
        for number, span in enumerate(spans):
            following = [*spans[number + 1 :], *(_spans(rows[at + 1]) if at + 1 < len(rows) else ())][:1]
            units, carried = carried + span, 0
            if units == length / 2 == sum(following):
                carried = units  # some write `||` in the middle of a long cycle too
            elif units:
                whole = int(units // length) if units % length == 0 else 1
                count.cycles.extend([Cycle(at, units / whole)] * whole)
        carried, is_pickup = carried + rest, bool(spans and rest)
    count.pickups.update([len(rows) - 1] if is_pickup else [])
    return count


def length_flags(cycles: Sequence[Cycle], length: float) -> list[NotationFlag]:
    return [
        NotationFlag(code="length", row=at, message=f"An avartanam has {units:g} units, not {length}")
        for at, units in cycles
        if units != length
    ]


def _stands_alone(span: float, carried: float, length: float, is_pickup: bool) -> bool:
    if (carried + span) % length == 0:
        return False
    return is_pickup or span % length == 0


def _spans(row: NotationRow) -> list[float]:
    spans = [0.0]
    for swara, units in zip(row.swaras, row.units, strict=True):
        spans[-1] += units
        if swara == AVARTANAM:
            spans.append(0)
    return spans


def closed_lengths(rows: Sequence[NotationRow]) -> list[float]:
    """The length from each `||` to the next. A row without one runs on into the row below."""
    lengths, carried = [], 0.0
    for row in rows:
        *spans, rest = _spans(row)
        lengths += [carried + spans[0], *spans[1:]] if spans else []
        carried = 0 if spans else carried + rest
    return list(filter(None, lengths))
