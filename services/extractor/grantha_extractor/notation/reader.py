"""Adds its notation to a record."""

import re
from itertools import takewhile

from grantha_contracts.record import ExtractionRecord
from grantha_extractor.formats.document import Document
from grantha_extractor.notation.checking import checked
from grantha_extractor.notation.rows import rows_in, text_in
from grantha_extractor.notation.strips import strips_of
from grantha_extractor.text.cleaning import clean
from grantha_extractor.text.swaras import closes_a_cycle

_VERSION = re.compile(
    r"^\s*(?:version|learnt from)[^:\n]{0,30}:\s*(.+?)\s*(?:\(?\s*https?:.*)?$", re.I | re.M
)


def with_notation(record: ExtractionRecord, document: Document) -> ExtractionRecord:
    """Adds no notation if most cycles miss the tala's length, since another school must have written it."""
    strips = list(strips_of(document, record))
    if not (rows := rows_in(strips, record)):
        return record
    header = "\n".join(takewhile(lambda text: not closes_a_cycle(text), map(text_in, strips)))
    notation = checked(rows, record, header)
    if sum(flag.code == "length" for flag in notation.flags) > notation.avartanams / 2:
        return record
    version = _VERSION.search(header)
    return record.but(
        notation=notation.but(version=clean(version[1]).strip(" (:") or None if version else None),
        warnings=tuple(warning for warning in record.warnings if warning.code != "notation-skipped"),
    )
