"""Sets of a document's lines, as the bits of an integer, so that thousands of habits can be tried at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grantha_extractor.marks.traits import signs_on
from grantha_extractor.text.lines import Line


def set_of(indexes: Iterable[int]) -> int:
    return sum(1 << at for at in indexes)


def members(lines: int) -> Iterator[int]:
    digits = f"{lines:b}"[::-1]
    at = digits.find("1")
    while at >= 0:
        yield at
        at = digits.find("1", at + 1)


class TraitIndex:
    """Which lines have each trait, and each of the general reader's signs."""

    def __init__(self, lines: Sequence[Line], traits: Iterable[Iterable[str]]) -> None:
        self.size = len(lines)
        self._traits = [list(each) for each in traits]
        self._having: defaultdict[str, list[int]] = defaultdict(list)
        self._sets: dict[str, int] = {}
        self._base: TraitIndex | None = None
        for at, (line, own) in enumerate(zip(lines, self._traits, strict=True)):
            for each in (*own, *signs_on(line)):
                self._having[each].append(at)

    def with_more(self, more: Iterable[tuple[int, str]]) -> "TraitIndex":
        """An index with further traits, which must be of other kinds. This one stays as it is."""
        index = TraitIndex([], [])
        index.size, index._base, index._traits = self.size, self, [[] for _ in range(self.size)]
        for at, trait in more:
            index._traits[at].append(trait)
            index._having[trait].append(at)
        return index

    def of(self, at: int) -> list[str]:
        return [*(self._base.of(at) if self._base else ()), *self._traits[at]]

    def having(self, trait: str) -> int:
        if self._base and trait not in self._having:
            return self._base.having(trait)
        if trait not in self._sets:
            self._sets[trait] = set_of(self._having.get(trait, ()))
        return self._sets[trait]

    def having_all(self, traits: Iterable[str]) -> int:
        lines = (1 << self.size) - 1
        for trait in traits:
            lines &= self.having(trait)
        return lines
