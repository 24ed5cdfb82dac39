"""Plain text, and the step from bytes to text that web pages share."""

from w3lib.encoding import html_to_unicode

from grantha_extractor._formats.document import Document
from grantha_extractor._parsing.lines import Line, Passage, Reader
from grantha_extractor._parsing.segmenting import passages

READER = Reader("text", "1", "TEXT", 0.8, "MEDIUM")


def text_of(document: Document) -> str:
    """As a browser would decode it."""
    return html_to_unicode(document.content_type, document.data)[1]


def read_text(text: str) -> list[Passage]:
    return passages(lines_of(text), READER)


def lines_of(text: str) -> list[Line]:
    lines = []
    after_gap = False
    for row in text.splitlines():
        if row := " ".join(row.split()):
            lines.append(Line(row, after_gap=after_gap))
        after_gap = not row
    return lines
