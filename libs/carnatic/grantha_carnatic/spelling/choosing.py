"""What a printed word should be, from its own letters, the other witnesses and the model of its language."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from grantha_carnatic.spelling.conventions import Conventions
from grantha_carnatic.spelling.model import model_of
from grantha_carnatic.spelling.restoring import spellings
from grantha_carnatic.spelling.slips import Habits
from grantha_carnatic.spelling.witnesses import OtherWitness

# Costs, as in `slips`.
_AGAINST_A_WITNESS = {True: 8.0, False: 5.0}
_AGAINST_ITS_OWN_LETTERS = {True: 8.0, False: 5.0}
"""Both by whether the text is exact."""
_SURE, _SURE_IF_LOOSE = 1.5, 0.3
"""By how much another spelling must lead the printed one to replace it."""
_STRANGE = 4.0
"""For each sound of a word that the language could hardly have."""


class ChosenSpelling(NamedTuple):
    sounds: str
    reason: Literal["witness", "model"] | None = None
    is_doubtful: bool = False
    suggestions: tuple[str, ...] = ()


class Speller:
    def __init__(self, words: Sequence[str], conventions: Conventions, others: Sequence[str]) -> None:
        """Takes the sounds of all the lyric's words, in which it sees the source's habits."""
        self.conventions = conventions
        self.witnesses = [each for lyric in others if (each := OtherWitness.of(lyric, conventions.language))]
        self.model = (
            model_of(conventions.language) if conventions.hides_short_e or not conventions.is_exact else None
        )
        self.habits = Habits.of("".join(words), conventions, self.model) if self.model else None

    def choice(self, before: str, word: str, after: str) -> ChosenSpelling:
        readings = [
            (reading, _AGAINST_A_WITNESS[witness.conventions.is_exact])
            for witness in self.witnesses
            if (reading := witness.reading(before, word, after, self.conventions))
        ]
        if all(reading == word for reading, _ in readings) and (readings or not self.habits):
            return ChosenSpelling(word)
        costs = self._costs(word, readings)
        best = min(costs, key=costs.__getitem__)
        is_loose = self.conventions.is_loose and self.habits and not self.habits.is_careful
        if costs[word] - costs[best] > (
            _SURE_IF_LOOSE if is_loose or self.conventions.hides_short_e else _SURE
        ):
            return ChosenSpelling(best, "witness" if best in dict(readings) else "model")
        close = [each for each in costs if each != word and costs[each] < costs[word]]
        is_strange = bool(self.model) and not readings and costs[word] > _STRANGE * (len(word) + 2)
        return ChosenSpelling(
            word, None, bool(close) or is_strange, tuple(sorted(close, key=costs.__getitem__)[:3])
        )

    def _costs(self, word: str, readings: list[tuple[str, float]]) -> dict[str, float]:
        model, costs = self.model, {word: 0.0}
        if model and self.habits:
            costs = spellings(word, self.habits, model)
        if not readings:
            return costs
        changed = _AGAINST_ITS_OWN_LETTERS[self.conventions.is_exact]
        attested = {each: changed + (model.cost(each) if model else 0) for each, _ in readings}
        return {
            spelling: min(cost, attested.get(spelling, cost))
            + sum(weight for reading, weight in readings if reading != spelling)
            for spelling, cost in (attested | costs).items()
        }
