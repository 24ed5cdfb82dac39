"""Reads a document in this process, with no model."""

import hashlib
from datetime import UTC, datetime
from typing import NamedTuple

from grantha_contracts.record import ExtractionRecord
from grantha_contracts.rules import Rules
from grantha_extractor.assembly import assemble
from grantha_extractor.document import Document
from grantha_extractor.formats import passages_of
from grantha_extractor.lines import Passage
from grantha_extractor.records import Origin
from grantha_extractor.settings import ExtractorSettings


class Reading(NamedTuple):
    origin: Origin
    records: list[ExtractionRecord]
    doubtful: dict[int, Passage]
    """The passages of the low-confidence records, by their place in `records`. No model redoes typed work."""
    unread: list[Passage]
    """The document's text, if it gave no record."""


def read(document: Document, rules: Rules, settings: ExtractorSettings) -> Reading:
    source, passages = passages_of(document, rules, settings)
    origin = Origin(document.url, source, hashlib.sha256(document.data).hexdigest(), datetime.now(UTC))
    reading = Reading(origin, [], {}, [])
    for passage in passages:
        record = assemble(passage, origin) if passage.is_composition else None
        if record is None:
            reading.unread.append(passage)
            continue
        if record.confidence_level == "LOW" and record.extraction_method != "MANUAL":
            reading.doubtful[len(reading.records)] = passage
        reading.records.append(record)
    if reading.records:
        reading.unread.clear()
    return reading
