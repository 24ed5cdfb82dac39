"""Ties a mark to the words of its line, and finds that line again, in a changed document too."""

from collections import defaultdict
from collections.abc import Sequence
from unicodedata import category

from rapidfuzz import fuzz, process

from grantha_contracts.marks import Anchor
from grantha_extractor.text.lines import Line

_WORDS, _NEIGHBOUR = 300, 80
"""How many characters an anchor keeps of its line, and of each line beside it."""
_SAME_LINE, _SAME_NEIGHBOUR = 85, 80
_SHORTEST_START = 12


def letters_of(text: str) -> str:
    """Its letters and digits in one case, or else all of it, so that a row of stars is still something."""
    return "".join(each for each in text.casefold() if category(each)[0] in "LMN") or text


class Anchoring:
    """The lines of one draft, by their words."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._having: defaultdict[str, list[int]] = defaultdict(list)
        for at, line in enumerate(lines):
            self._having[line.text[:_WORDS]].append(at)

    def anchor(self, at: int) -> Anchor:
        line = self._lines[at]
        twins = self._having[line.text[:_WORDS]]
        return Anchor(
            words=line.text[:_WORDS],
            above=self._beside(at - 1),
            below=self._beside(at + 1),
            occurrence=twins.index(at) + 1,
            occurrences=len(twins),
            page=line.page,
        )

    def find(self, anchor: Anchor) -> int | None:
        """The index of the anchor's line. One of several with the same words needs its neighbours too."""
        twins = self._having.get(anchor.words, [])
        if len(twins) == anchor.occurrences == 1:
            return twins[0]
        in_place = twins[anchor.occurrence - 1] if len(twins) == anchor.occurrences else None
        ranked = [
            (shared, at == in_place, self._lines[at].page == anchor.page, -abs(nth - anchor.occurrence), at)
            for nth, at in enumerate(twins or self._nearly(anchor.words), 1)
            if (shared := self._neighbours_shared(anchor, at)) >= self._needs(anchor, at == in_place)
        ]
        return max(ranked)[-1] if ranked else None

    @staticmethod
    def _needs(anchor: Anchor, is_in_place: bool) -> int:
        """Every song has a `caraNam` below a line that ends in `||`, so one neighbour may prove nothing."""
        return 0 if is_in_place else 1 if anchor.occurrences == 1 else 2

    def _nearly(self, words: str) -> list[int]:
        """The lines that a new reader, a correction at the source or another run of OCR may have changed."""
        alike = process.extract(words, self._having.keys(), scorer=fuzz.ratio, score_cutoff=_SAME_LINE)
        longer = (
            text
            for text in self._having
            if min(len(text), len(words)) >= _SHORTEST_START
            and (text.startswith(words) or words.startswith(text))
        )
        return sorted({at for text in (*(each[0] for each in alike), *longer) for at in self._having[text]})

    def _neighbours_shared(self, anchor: Anchor, at: int) -> int:
        pairs = ((anchor.above, self._beside(at - 1)), (anchor.below, self._beside(at + 1)))
        return sum(was == now or fuzz.ratio(was, now) >= _SAME_NEIGHBOUR for was, now in pairs)

    def _beside(self, at: int) -> str:
        return self._lines[at].text[:_NEIGHBOUR] if 0 <= at < len(self._lines) else ""
