"""How likely a word is in a language, from the counts of its words and of the runs of sounds in them."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from grantha_carnatic.spelling.sounds import one_letter_a_stop, packed

ORDER = 6
_DISCOUNT = 0.9
_SOUNDS = 60
_MOST_REMEMBERED = 1 << 19
_TABLES = {"sa": ("sa",), "te": ("te", "sa"), "kn": ("kn", "sa"), "ta": ("ta",)}
"""Telugu and Kannada borrow Sanskrit's words freely."""


class WordModel:
    """A word's chance is its own share of the count, plus that of its runs of sounds (by Kneser-Ney)."""

    def __init__(self, words: Mapping[str, int], *, is_tamil: bool = False) -> None:
        self._words, self._total, self._is_tamil = words, sum(words.values()), is_tamil
        self.sounds = Counter("".join([word * count for word, count in words.items()]))
        padded = [f"{' ' * (ORDER - 1)}{word} " for word in words]
        runs = Counter([word[at : at + ORDER] for word in padded for at in range(len(word) - ORDER + 1)])
        self._runs: dict[str, int] = {}
        self._before = Counter[str]()
        self._followers = Counter[str]()
        for _ in range(ORDER):
            self._runs |= runs
            self._followers.update([run[:-1] for run in runs])
            self._before.update([run[:-1] for run in runs.elements()])
            runs = Counter([run[1:] for run in runs])
        self._costs: dict[str, float] = {}

    def letters(self, sounds: str) -> str:
        """The word as the model counts it. Tamil's books show no voicing."""
        return one_letter_a_stop(sounds) if self._is_tamil else sounds

    def count(self, sounds: str) -> int:
        return self._words.get(self.letters(sounds), 0)

    def has_run(self, run: str) -> bool:
        return run in self._runs

    def run_cost(self, run: str) -> float:
        """Minus the logarithm of the chance that the run's last sound follows the others."""
        if (cost := self._costs.get(run)) is None:
            if len(self._costs) > _MOST_REMEMBERED:
                self._costs.clear()
            cost = self.run_cost(run[1:]) if len(run) > 1 else math.log(_SOUNDS)
            if followers := self._followers.get(before := run[:-1]):
                seen = max(self._runs.get(run, 0) - _DISCOUNT, 0)
                cost = -math.log((seen + _DISCOUNT * followers * math.exp(-cost)) / self._before[before])
            self._costs[run] = cost
        return cost

    def runs_cost(self, sounds: str) -> float:
        word = f"{' ' * (ORDER - 1)}{self.letters(sounds)} "
        return sum([self.run_cost(word[at : at + ORDER]) for at in range(len(word) - ORDER + 1)])

    def cost(self, sounds: str, runs_cost: float | None = None) -> float:
        runs_cost = self.runs_cost(sounds) if runs_cost is None else runs_cost
        if count := self.count(sounds):
            return -math.log(math.exp(-runs_cost) + (count - 0.5) / self._total)
        return runs_cost


def model_of(language: str | None) -> WordModel | None:
    """None for a language of which too little is counted. An unknown one is likeliest Telugu or Sanskrit."""
    return _model(language or "te")


@cache
def _model(language: str) -> WordModel | None:
    words = Counter[str]()
    for table in _TABLES.get(language, ()):
        text = files("grantha_carnatic").joinpath(f"data/words/{table}.txt").read_text(encoding="utf-8")
        for count, *alike in map(str.split, packed(text).splitlines()):
            words.update(dict.fromkeys(alike, int(count)))
    return WordModel(words, is_tamil=language == "ta") if words else None
