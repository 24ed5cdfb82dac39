"""Text as a record holds it: NFC, with nothing in it that can't be stored or seen."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from grantha_contracts.record import ReadingWarning
from grantha_extractor.text.lines import Line

# A terminal's colour code goes whole, or its `[32m` would stay in the text.
_UNSTORABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_MISREADINGS = (
    (re.compile(r"(?<=[\u0900-\u094c]):"), "ः"),
    (re.compile(r"।\s?।"), "॥"),
)
# Constants need no validation, which would build the model's schema as this module is imported.
CLEANED = ReadingWarning.model_construct(
    code="characters-removed", message="NUL or other characters that are not text were removed"
)
UNDECODED = ReadingWarning.model_construct(
    code="characters-lost", message="The lyric has characters that could not be decoded (�)"
)


def clean(text: str) -> str:
    if not text.isprintable():
        text = _INVISIBLE.sub("", _UNSTORABLE.sub("", text))
    return normalize("NFC", " ".join(text.split()))


def clean_lines(lines: Sequence[Line]) -> tuple[list[Line], bool]:
    """The lines that have any text left, and whether something unstorable was removed."""
    cleaned = ((line, clean(line.text)) for line in lines)
    kept = [line if text == line.text else line._replace(text=text) for line, text in cleaned if text]
    return kept, any(_UNSTORABLE.search(line.text) for line in lines if not line.text.isprintable())


def as_printed(text: str) -> str:
    """Undoes OCR's look-alikes: a colon for a visarga, two dandas for the double one."""
    for misread, printed in _MISREADINGS:
        text = misread.sub(printed, text)
    return text
