"""shivkumar.org: Word's HTML of the document that its PDFs print, with a lyric and then its notation."""

import re

from parsel import Selector

from grantha_extractor.formats.html.page import lines_in
from grantha_extractor.text.lines import Passage, Reader

READER = Reader("shivkumar-html", "2", "HTML", 0.75, "MEDIUM")

_CREDIT = re.compile(r"(?:version|link|[\w /&]{0,30}(?:class|lesson))\s*:|https?://\S+$", re.IGNORECASE)


def read(page: Selector) -> list[Passage]:
    """A page holds one krithi, however often its notation repeats the headings."""
    return [Passage(READER, [line for line in lines_in(page) if not _CREDIT.match(line.text)])]
