"""How far a record can be trusted: the most that its medium allows, less what its doubts cost."""

from collections.abc import Iterable

from grantha_contracts.model import Level
from grantha_contracts.record import ReadingWarning
from grantha_extractor.doubts.doubts import DOUBTS, SERIOUS
from grantha_extractor.text.lines import Reader

_COSTS = {
    **{code: cost for code, (cost, _) in DOUBTS.items()},
    "compound-heading": 0.15,
    "missing-section": 0.25,
    "characters-lost": 0.1,
    "cut-short": 0.25,
}
_UNPLACED_COST = 0.4
"""The cost of as much unplaced text as there is lyric. Less text costs less, in proportion."""
_LEAST_HIGH = 0.8
_LEAST_MEDIUM = 0.6


def judged(reader: Reader, warnings: Iterable[ReadingWarning], lyric_size: int) -> tuple[float, Level]:
    """A record's confidence and level. Warnings can lower the reader's own level, and nothing raises it."""
    cost = sum({warning.code: cost_of(warning, lyric_size) for warning in warnings}.values())
    confidence = round(min(1, max(0, reader.confidence - cost)), 2)
    if reader.level == "LOW" or cost >= SERIOUS or (cost and confidence < _LEAST_MEDIUM):
        return confidence, "LOW"
    return confidence, "MEDIUM" if cost and confidence < _LEAST_HIGH else reader.level


def cost_of(warning: ReadingWarning, lyric_size: int) -> float:
    if warning.code == "unplaced-text":
        return _UNPLACED_COST * min(1, len(warning.text or "") / max(lyric_size, 1))
    return _COSTS.get(warning.code, 0)
