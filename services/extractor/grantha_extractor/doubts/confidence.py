"""How far a record can be trusted: the most that its medium allows, less what its doubts cost."""

from collections.abc import Sequence

from grantha_contracts.record import ExtractionRecord, ReadingWarning
from grantha_extractor.doubts.doubts import DOUBTS, SERIOUS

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


def with_warnings(record: ExtractionRecord, warnings: Sequence[ReadingWarning]) -> ExtractionRecord:
    """Warnings can lower a record's confidence and level, and nothing raises them."""
    if not warnings:
        return record
    size = sum(len(section.text) for section in record.lyric_variants[0].sections)
    cost = sum({warning.code: cost_of(warning, size) for warning in warnings}.values())
    confidence, level = round(min(1, max(0, record.confidence - cost)), 2), record.confidence_level
    if level == "LOW" or cost >= SERIOUS or (cost and confidence < _LEAST_MEDIUM):
        level = "LOW"
    elif cost and confidence < _LEAST_HIGH:
        level = "MEDIUM"
    return record.but(confidence=confidence, confidence_level=level, warnings=(*record.warnings, *warnings))


def cost_of(warning: ReadingWarning, lyric_size: int) -> float:
    if warning.code == "unplaced-text":
        return _UNPLACED_COST * min(1, len(warning.text or "") / max(lyric_size, 1))
    return _COSTS.get(warning.code, 0)
