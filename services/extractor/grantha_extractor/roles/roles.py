"""Gives each line a role, by finding the sequence of roles with the highest sum in `weights.py`."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from operator import add
from typing import Literal, NamedTuple, get_args

from grantha_extractor.roles.weights import AT_THE_END, NEEDS, PRIOR, ROLES_AT, STEPS, WEIGHTS, Place
from grantha_extractor.text.lines import Line, Role, Weighing

_CLOSE = 1.0
"""Another reading is a rival if its sum is within this much of the best one's."""
_NEVER = float("-inf")

_Places = tuple[Place, ...]
_Scores = Sequence[float]


class Placed(NamedTuple):
    place: Place | Literal["left-out"]
    """`left-out` is for a line that a mark keeps out of the weighing."""
    line: Line
    """The line, with its `verdict` filled in."""


class _Fit(NamedTuple):
    """The places that a line could have, with how well it fits each, and its role there."""

    places: _Places
    scores: _Scores
    roles: Sequence[Role]


def with_roles(lines: Sequence[Line], signs: Sequence[Collection[str]]) -> list[Placed]:
    """Viterbi's algorithm, run both ways so that each line's next best role is known too."""
    shown = [frozenset(each) for each in signs]
    fits = [_fit(each) for each in shown]
    placed = []
    above: _Places = ("outside",)
    behind: _Scores = [0]
    best = 0
    for line, own, (places, scores, roles), rest in zip(lines, shown, fits, _best_ahead(fits), strict=True):
        out_of, into = _steps(above, places)
        behind = [*map(add, scores, _best(behind, into))]
        onward = [*map(add, map(add, out_of[best], scores), rest)]
        above, best = places, onward.index(max(onward))
        role, sums = roles[best], [*map(add, behind, rest)]
        rivals = (roles[at] for at, each in enumerate(sums) if each > sums[best] - _CLOSE)
        rival = next((each for each in rivals if (each == "lyric") != (role == "lyric")), None)
        placed.append(Placed(places[best], line._replace(verdict=Weighing(role, own, rival))))
    return placed


def _best_ahead(fits: Sequence[_Fit]) -> list[_Scores]:
    """For each line and place, the most that the lines after it can add."""
    ahead: list[_Scores] = [[AT_THE_END.get(place, 0) for place in fits[-1].places]]
    for fit, later in zip(fits[-2::-1], fits[:0:-1], strict=True):
        out_of, _ = _steps(fit.places, later.places)
        ahead.append(_best([*map(add, later.scores, ahead[-1])], out_of))
    return ahead[::-1]


def _best(scores: _Scores, steps: Sequence[_Scores]) -> _Scores:
    return [max(map(add, scores, each)) for each in steps]


@cache
def _steps(above: _Places, below: _Places) -> tuple[list[_Scores], list[_Scores]]:
    """The steps' weights from one line to the next, by the place that they leave and by that they enter."""
    out_of: list[_Scores] = [[STEPS[last].get(place, _NEVER) for place in below] for last in above]
    return out_of, [*zip(*out_of, strict=True)]


@lru_cache(maxsize=2048)
def _fit(signs: frozenset[str]) -> _Fit:
    weights = {
        role: prior + sum(WEIGHTS[each].get(role, 0) for each in signs) for role, prior in PRIOR.items()
    }
    places = tuple(place for place in get_args(Place) if place not in NEEDS or NEEDS[place] & signs)
    best = [max((weights[role] + extra, role) for role, extra in ROLES_AT[it].items()) for it in places]
    return _Fit(places, *zip(*best, strict=True))
