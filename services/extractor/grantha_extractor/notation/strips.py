"""Reads a document a second time, as strips: rows of letters with the places and underlines of notation."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from io import BytesIO
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any, NamedTuple
from unicodedata import normalize

import pymupdf
from lxml import etree

from grantha_carnatic.documents.pages import Pages
from grantha_contracts.record import ExtractionRecord
from grantha_extractor.formats.document import Document
from grantha_extractor.formats.html.page import parse
from grantha_extractor.formats.pdf.actual_text import spelt_traces
from grantha_extractor.formats.pdf.drawing import Box, Drawing
from grantha_extractor.formats.text import text_of

_TAB = 36
_BREAKS = frozenset("br p div tr li pre h1 h2 h3 h4 h5 h6".split())
_ODD_SPACE = re.compile(r"[^\S ]")
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_UNDERLINED = re.compile(r"text-decoration[\w-]*:[^;]*underline")


class Strip(NamedTuple):
    text: str
    left_of: Callable[[int], float]
    """Where the character at this index starts."""
    underlines: Callable[[int], int]
    """How many lie under the character at this index. It is asked only of swaras."""


NO_STRIP = Strip("", lambda _: 0, lambda _: 0)
_Glyph = tuple[float, float, float, int, float]
"""Its baseline, left, right, code point and size."""


def strips_of(document: Document, record: ExtractionRecord) -> Iterator[Strip]:
    if record.extraction_method == "PDF_TEXT":
        strips = _printed(document, Pages.parse(record.page_range).ranges[0])
    else:
        strips = _typeset(
            {"HTML": _marked_up, "DOCX": _from_word}.get(record.extraction_method, _typed)(document)
        )
    return (strip for strip in strips if strip.text.strip())


def _printed(document: Document, pages: range) -> Iterator[Strip]:
    with pymupdf.open(stream=document.data, filetype="pdf") as pdf:
        # A last page of swaras alone has no line of the record on it, and so lies past its range.
        for at in range(pages.start - 1, len(pdf) if len(pages) >= len(pdf) - 1 else pages.stop - 1):
            drawing = document.drawings.get(at) or Drawing(pdf[at])
            extras = drawing.besides_glyphs()
            rules = [box for box in extras.paths if box[3] - box[1] < 2]
            traces = spelt_traces(pdf[at]) if extras.has_actual_text else drawing.traces
            for level in _levels(_glyphs(traces)):
                yield _strip(level, rules)


def _glyphs(traces: list[dict[str, Any]]) -> list[_Glyph]:
    """In the order of their baselines. A mark that has no width takes the place of its letter."""
    glyphs: list[_Glyph] = []
    baseline = left = right = 0.0
    starts = set()
    for trace in traces:
        size, drawn = trace["size"], trace["chars"]
        if not drawn or drawn[0] in starts:
            continue  # filled and then outlined, to look bold
        starts.add(drawn[0])
        if "spelling" in trace:
            drawn = [(ord(letter), *drawn[0][1:]) for letter in trace["spelling"]]
        for code, _, (_, y), (start, _, end, _) in drawn:
            if end > start or abs(y - baseline) > size:
                baseline, left, right = y, start, end
            glyphs.append((baseline, left, right, code, size))
    glyphs.sort(key=itemgetter(0))
    return glyphs


def _strip(level: list[_Glyph], rules: list[Box]) -> Strip:
    baseline, size = level[len(level) // 2][0], max(map(itemgetter(4), level))
    level.sort(key=itemgetter(1))
    glyphs, gap = level[:1], 0.2 * size
    for last, glyph in pairwise(level):
        if glyph[1] - last[2] > gap:
            glyphs.append((baseline, last[2], last[2], ord(" "), size))  # a tab leaves no glyph
        elif glyph[3] == last[3] and glyph[1] - last[1] < gap / 2 and glyph[:2] != last[:2]:
            continue  # struck twice, to look bold
        glyphs.append(glyph)
    text = "".join([chr(glyph[3]) for glyph in glyphs])
    text = text if text.isprintable() else _ODD_SPACE.sub(" ", text)
    for found in reversed(list(_LIGATURE.finditer(text))):
        start, letters = found.start(), normalize("NFKC", found[0])
        glyphs[start : start + 1] *= len(letters)
        text = text[:start] + letters + text[start + 1 :]
    under = [(box[0], box[2], round(box[1])) for box in rules if -0.5 < box[1] - baseline < 0.35 * size]

    def underlines(at: int) -> int:
        middle = (glyphs[at][1] + glyphs[at][2]) / 2
        return len({height for left, right, height in under if left < middle < right})

    return Strip(text, lambda at: glyphs[at][1], underlines if under else NO_STRIP.underlines)


def _levels(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    start = 0
    while start < len(glyphs):
        top = glyphs[start][0]
        lower = range(bisect_right(glyphs, top, start + 1, key=itemgetter(0)), len(glyphs))
        end = next((at for at in lower if glyphs[at][0] - top > 0.45 * glyphs[at][4]), len(glyphs))
        yield glyphs[start:end]
        start = end


def _typeset(runs: Iterable[tuple[str, int]]) -> Iterator[Strip]:
    """Places each letter where Word would put it, in its default Times font."""
    letters: list[str] = []
    lefts: list[float] = []
    counts: list[int] = []
    left = 0.0
    for text, underlines in chain(runs, [("\n", 0)]):
        for letter in text:
            if letter == "\n":
                yield Strip("".join(letters), lefts.__getitem__, counts.__getitem__)
                letters, lefts, counts, left = [], [], [], 0
            else:
                letters.append(" " if letter.isspace() else letter)
                lefts.append(left)
                counts.append(underlines)
                left = (left // _TAB + 1) * _TAB if letter == "\t" else left + _width(letter)


@cache
def _width(letter: str) -> float:
    return float(pymupdf.get_text_length(" " if letter.isspace() else letter, "tiro", 12))


def _typed(document: Document) -> Iterator[tuple[str, int]]:
    """Plain text underlines with a combining mark."""
    for letter, marks in re.findall("(?s)(.)(\u0332*)", "\n".join(text_of(document).splitlines())):
        yield letter, len(marks)


def _marked_up(document: Document) -> Iterator[tuple[str, int]]:
    styles = [(0, False)]
    walk: Any = etree.iterwalk(parse(text_of(document)).root, events=("start", "end"))
    for event, element in walk:
        style = element.get("style", "")
        if event == "end":
            styles.pop()
        else:
            is_underlined = element.tag in ("u", "ins") or _UNDERLINED.search(style)
            styles.append((1 if is_underlined else styles[-1][0], styles[-1][1] or element.tag == "pre"))
        text = (element.text if event == "start" else element.tail) or ""
        if event == "start" and (tabs := re.search(r"mso-tab-count:\s*(\d{1,2})", style)):
            text = "\t" * int(tabs[1])
        elif not styles[-1][1]:
            text = re.sub(r"[ \t\r\n]+", " ", text)
        if event == "start" and element.tag in ("head", "script", "style"):
            walk.skip_subtree()
        else:
            yield "\n" * (element.tag in _BREAKS) + text, styles[-1][0]


def _from_word(document: Document) -> Iterator[tuple[str, int]]:
    import docx
    from docx.enum.text import WD_UNDERLINE

    for paragraph in docx.Document(BytesIO(document.data)).element.body.xpath(".//w:p"):
        for run in paragraph.xpath(".//w:r"):
            style = run.rPr.u_val if run.rPr is not None else None
            yield run.text, {None: 0, WD_UNDERLINE.NONE: 0, WD_UNDERLINE.DOUBLE: 2}.get(style, 1)
        yield "\n", 0
