"""Plain text, and the step from bytes to text that web pages share."""

from charset_normalizer import from_bytes
from w3lib.encoding import html_to_unicode

from grantha_extractor.document import Document
from grantha_extractor.lines import Line, Passage, Reader
from grantha_extractor.segmenting import passages

READER = Reader("text", "1", "TEXT", 0.8, "MEDIUM")


def text_of(document: Document) -> str:
    """By the byte-order mark, the Content-Type or the page's own declaration, or else by the bytes."""
    return html_to_unicode(document.content_type, document.data, auto_detect_fun=_encoding_of)[1]


def read_text(text: str) -> list[Passage]:
    lines = []
    after_gap = False
    for row in text.splitlines():
        if row := " ".join(row.split()):
            lines.append(Line(row, after_gap=after_gap))
        after_gap = not row
    return passages(lines, READER)


def _encoding_of(data: bytes) -> str | None:
    match = from_bytes(data, cp_isolation=["utf_8", "cp1252", "utf_16_le"], threshold=1).best()
    return match.encoding if match else None
