"""How many of a lot must be read to vouch for the rest."""

from math import ceil, comb

SHARE, CONFIDENCE = 0.05, 0.95
_OF_THE_RISK = 0.8
"""Each draw from one lot spends this much of the risk that is left, so drawing again never exceeds it."""


def sample_size(lot: int, allowed: int, earlier_draws: int = 0) -> int:
    """The smallest sample that would almost surely show over `allowed` faults if `SHARE` were wrong."""
    risk = (1 - CONFIDENCE) * _OF_THE_RISK * (1 - _OF_THE_RISK) ** earlier_draws
    wrong = ceil(lot * SHARE)
    return next((size for size in range(1, lot) if chance_of_passing(lot, wrong, size, allowed) <= risk), lot)


def chance_of_passing(lot: int, wrong: int, size: int, allowed: int) -> float:
    ways = (comb(wrong, found) * comb(lot - wrong, size - found) for found in range(min(allowed, size) + 1))
    return sum(ways) / comb(lot, size)
