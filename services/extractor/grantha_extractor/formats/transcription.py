"""A composition typed from a book: its fields are given, and its lyric is read like a text file's."""

from pydantic import ValidationError

from grantha_contracts.record import ReadingWarning
from grantha_contracts.transcription import Transcription
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.text import lines_of
from grantha_extractor.headers.header import note_fields
from grantha_extractor.text.lines import Header, Passage, Reader
from grantha_tables.json_values import values_in

READER = Reader("transcription", "1", "MANUAL", 0.85, "MEDIUM")

_NAMES = {"composer", "raga", "tala", "language", "form", "deity", "temple"}


def is_transcription(text: str) -> bool:
    """Whether the JSON is one object that cites a book. Any other JSON is a data set."""
    try:
        (fields,) = values_in(text)
    except (ValueError, RecursionError):
        return '"grantha.transcription.' in text[:200]
    if not isinstance(fields, dict):
        return False
    is_marked = str(fields.get("format", "")).startswith("grantha.")
    return is_marked or "citation" in fields or {"source", "lyric"} <= fields.keys()


def transcription_in(text: str) -> Transcription:
    try:
        typed = Transcription.model_validate_json(text)
    except ValidationError as error:
        faults = (": ".join([*map(str, fault["loc"]), fault["msg"]]) for fault in error.errors()[:3])
        raise Unreadable(f"it cites a book, but is no transcription ({'; '.join(faults)})") from error
    if repeated := [key.strip() for key in values_in(text)[0] if key.endswith(" ")]:
        raise Unreadable(f"the transcription has the field {repeated[0]} twice. Put both values in one")
    return typed


def read_transcription(typed: Transcription) -> Passage:
    header = Header(title=typed.title, temple_location=typed.temple_location)
    values = {field: value for field in _NAMES if (value := (getattr(typed, field) or "").strip())}
    note_fields(values, header)
    warnings = [
        ReadingWarning(code="unplaced-header", message=f"No such {field} is known", text=values[field])
        for field in ("language", "form")
        if field in values and not getattr(header, field)
    ]
    return Passage(READER, lines_of(typed.lyric), header, warnings=warnings, citation=typed.citation)
