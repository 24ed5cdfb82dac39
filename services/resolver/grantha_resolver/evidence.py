"""How alike two witnesses are, signal by signal. Each is symmetric, and None where either is silent."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_contracts.identity import Resolution
from grantha_resolver.profile import ResolvedProfile

_INCIPIT = 24  # letters
_LEAST_LYRIC = 10  # runs of letters
_LEAST_REST = 25
_ONE_NAME = 85  # the likeness at which a name that isn't resolved counts as another


class Overlap(NamedTuple):
    of_shorter: float
    of_longer: float
    past_opening: float | None
    """Of the shorter, leaving the openings out. None if it has little more than an opening."""


class Evidence(NamedTuple):
    lyric: Overlap | None
    incipit: float | None
    title: float | None
    composer: bool | None
    raga: bool | None
    tala: bool | None

    @property
    def heading(self) -> float:
        """The likeness by title and raga alone."""
        return 0.75 * (self.title or 0) + {True: 0.25, None: 0.1, False: 0}[self.raga]


def weigh(first: ResolvedProfile, second: ResolvedProfile) -> Evidence:
    lyrics = first.profile.lyric, second.profile.lyric
    titles = product(first.profile.titles, second.profile.titles)
    return Evidence(
        lyric=_overlap(first, second),
        incipit=_opening_likeness(*lyrics, _INCIPIT) if all(lyrics) else None,
        title=max((_title_likeness(*pair) for pair in titles), default=None),
        composer=_agree([first.names.composer], [second.names.composer]),
        raga=_agree(first.names.ragas, second.names.ragas),
        tala=_agree([first.names.tala], [second.names.tala]),
    )


def _overlap(first: ResolvedProfile, second: ResolvedProfile) -> Overlap | None:
    shorter, longer = sorted((len(first.grams), len(second.grams)))
    if shorter < _LEAST_LYRIC:
        return None
    shared = first.grams & second.grams
    rest = min(len(each.grams) - len(each.opening) for each in (first, second))
    shared_rest = len(shared - (first.opening & second.opening))
    past_opening = min(shared_rest / rest, 1) if rest >= _LEAST_REST else None
    return Overlap(len(shared) / shorter, len(shared) / longer, past_opening)


def _opening_likeness(first: str, second: str, most: int) -> float:
    length = min(len(first), len(second), most)
    return fuzz.ratio(first[:length], second[:length]) / 100


def _title_likeness(first: str, second: str) -> float:
    """A title is as much of the first line as its editor cared to print, so the opening counts most."""
    return 0.8 * _opening_likeness(first, second, len(first)) + 0.2 * fuzz.ratio(first, second) / 100


def _agree(first: Iterable[Resolution | None], second: Iterable[Resolution | None]) -> bool | None:
    pairs = product(filter(None, first), filter(None, second))
    return max((_one_name(*pair) for pair in pairs), default=None)


def _one_name(first: Resolution, second: Resolution) -> bool:
    if first.entity and second.entity:
        return first.entity.id == second.entity.id
    return fuzz.ratio(first.key, second.key) >= _ONE_NAME
