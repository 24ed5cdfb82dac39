"""karnatik.com: a song lies between the line `Song:` and the links to its neighbours."""

import re
from itertools import takewhile

from parsel import Selector

from grantha_carnatic.music.forms import form_named
from grantha_extractor.formats.html.page import lines_in
from grantha_extractor.headers.fields import stated_in
from grantha_extractor.headers.header import title_in
from grantha_extractor.text.lines import Header, Passage, Reader

READER = Reader("karnatik", "2", "HTML", 0.8, "MEDIUM")

_SONG = re.compile(r"Song ?: ?(?P<title>.*?)(?:\s*[-–(]?\s*click (?:here )?to\b.*)?", re.IGNORECASE)
_FOOT = re.compile(r"(?:first|previous) \|.*|Contact us|updated on .*", re.IGNORECASE)
_POINTER = re.compile(
    r"(?:more |full )?meanings? .{0,60}(?:available|is) here\W*|click (?:here|to) .*", re.IGNORECASE
)


def read(page: Selector) -> list[Passage]:
    lines = lines_in(page)
    for at, line in enumerate(lines):
        if song := _SONG.fullmatch(line.text):
            body = takewhile(lambda line: not _FOOT.fullmatch(line.text), lines[at + 1 :])
            kept = [line for line in body if not _POINTER.fullmatch(line.text)]
            header = Header()
            header.title = title_in(song["title"], header) or None
            header.form = header.form or form_named(header.title or "")
            if header.title and kept[1:] and "raga" in stated_in(kept[1].text).values:
                spelling = title_in(kept.pop(0).text, header)
                header.alternate_title = spelling if spelling != header.title else None
            return [Passage(READER, kept, header)]
    return []
