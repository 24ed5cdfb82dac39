"""A page's visible, level text as spans: glyphs of one font and size, each with its text and place."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import pymupdf

from grantha_extractor.formats.pdf.actual_text import spelt_traces
from grantha_extractor.formats.pdf.fonts import Fonts
from grantha_extractor.formats.pdf.logical_order import KANNADA_REPHA, LEADING_RA, REPHA

Glyph = tuple[int, int, tuple[float, float], tuple[float, float, float, float]]
"""As MuPDF traces it: code point, glyph id, origin and box."""
Span = tuple[Sequence[str], Sequence[Glyph], float, bool]
"""Each glyph's text, the glyphs, their size, and whether they are bold."""
Tracer = Callable[[pymupdf.Page], list[dict[str, Any]]]

_INVISIBLE = 3
_ROTATIONS = {(0, -1): 90, (-1, 0): 180, (0, 1): 270}
_INDIC_OR_UNMAPPED = re.compile("[\u0900-\u0d7f\ufffd]")


def spans_of(page: pymupdf.Page, fonts: Fonts, tracer: Tracer = pymupdf.Page.get_texttrace) -> list[Span]:
    """Invisible text is left out, because it is another program's OCR and must not pass for print."""
    spans = []
    tables: dict[str, list[str] | None] = {}
    may_be_spelt = tracer is not spelt_traces
    for trace in _level_traces(page, tracer):
        glyphs, font = trace["chars"], trace["font"]
        texts: Sequence[str]
        if "spelling" in trace:
            texts = [trace["spelling"]]
        elif table := tables[font] if font in tables else tables.setdefault(font, fonts.velthuis(page, font)):
            texts = [table[glyph[1]] for glyph in glyphs]
        elif _INDIC_OR_UNMAPPED.search(texts := "".join([chr(glyph[0]) for glyph in glyphs])):
            if may_be_spelt and b"/ActualText" in page.read_contents():
                return spans_of(page, fonts, spelt_traces)
            may_be_spelt = False
            texts, glyphs = _untangled(_mended(glyphs, fonts.shaped(page, font)), glyphs, trace["size"])
        if fonts.lost is not None and "spelling" not in trace:
            texts = fonts.lost.marked(font, texts, [glyph[1] for glyph in glyphs])
        spans.append((texts, glyphs, trace["size"], trace["flags"] & pymupdf.TEXT_FONT_BOLD != 0))
    return spans


def _level_traces(page: pymupdf.Page, tracer: Tracer) -> list[dict[str, Any]]:
    """Turns a page that lies on its side. Text at another angle is a watermark or a margin stamp."""
    traces = _visible(tracer(page))
    if any(trace["dir"][0] < 0.99 for trace in traces):
        directions: Counter[tuple[int, int]] = Counter()
        for trace in traces:
            directions[round(trace["dir"][0]), round(trace["dir"][1])] += len(trace["chars"])
        if rotation := _ROTATIONS.get(directions.most_common(1)[0][0]):
            page.set_rotation(rotation)
            page.remove_rotation()
            traces = _visible(tracer(page))
        return [trace for trace in traces if trace["dir"][0] >= 0.99]
    return traces


def _visible(traces: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [trace for trace in traces if trace["type"] != _INVISIBLE and trace["opacity"]]


def _mended(glyphs: Sequence[Glyph], shaped: dict[int, str]) -> list[str]:
    texts = []
    whole = False
    for code, glyph, (x, _), box in glyphs:
        if glyph >= 0:
            whole = glyph in shaped
            texts.append(shaped[glyph] if whole else chr(code))
            weightless = box[2] - x < 0.5
        elif not whole and weightless and texts[-1] + chr(code) == "र्":
            texts[-1:] = REPHA, ""
        else:
            texts.append("" if whole else chr(code))
    return texts


def _untangled(texts: list[str], glyphs: Sequence[Glyph], size: float) -> tuple[list[str], list[Glyph]]:
    """Some writers draw a cluster's glyphs in the order of its spelling, stepping back and forth.

    A repha moves to where it is seen, and each glyph starts where the rest of its cluster does, so
    that no step is taken for a space.
    """
    pairs = list(zip(texts, glyphs, strict=True))

    def lies_before(later: int, earlier: int) -> bool:
        (x, y), (earlier_x, earlier_y) = pairs[later][1][2], pairs[earlier][1][2]
        return abs(y - earlier_y) < 0.6 * size and 0.1 * size < earlier_x - x < 3 * size

    for index in reversed(range(len(pairs) - 1)):
        if pairs[index][0].startswith((REPHA, KANNADA_REPHA)):
            at = index
            while at + 1 < len(pairs) and lies_before(at + 1, at):
                pairs[at : at + 2] = pairs[at + 1], pairs[at]
                at += 1
    for index in reversed(range(len(pairs) - 1)):
        if lies_before(index + 1, index):
            (text, (code, glyph, (_, y), box)), (next_text, next_glyph) = pairs[index : index + 2]
            pairs[index] = text, (code, glyph, (next_glyph[2][0], y), box)
            pairs[index + 1] = next_text.replace(LEADING_RA, "്ര"), next_glyph
    return [text for text, _ in pairs], [glyph for _, glyph in pairs]
