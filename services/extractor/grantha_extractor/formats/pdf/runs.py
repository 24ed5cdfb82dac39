"""Glyphs joined into runs of text, with word spaces and TeX's loose accents read from their places."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from grantha_extractor.formats.pdf.spans import Span

WORD_GAP = 0.14
"""The least space between words, in ems."""
CELL_GAP = 0.7
"""The least space between the cells or tab stops of a row, in ems."""

# A spacing glyph's combining forms, over and under a letter.
_ACCENTS = {
    "¯": "\u0304\u0331",
    "ˉ": "\u0304\u0331",
    "´": "\u0301\u0317",
    "`": "\u0300\u0316",
    "˙": "\u0307\u0323",
    ".": "\u0307\u0323",
    "˜": "\u0303\u0330",
    "ˆ": "\u0302\u032d",
    "¨": "\u0308\u0324",
    "˘": "\u0306\u032e",
    "ˇ": "\u030c\u032c",
    "˚": "\u030a\u0325",
    "¸": "\u0327\u0327",
}
_NOWHERE = -1e9


class Run(NamedTuple):
    """Letters of one span that follow closely on one baseline."""

    baseline: float
    left: float
    right: float
    letters: list[str]
    size: float
    bold: bool


_Accent = tuple[str, float, float, float]
"""Its text, left, right and baseline."""


def runs_of(spans: Iterable[Span]) -> list[Run]:
    """The runs in the order of drawing. An accent is drawn just before or after the letter it overlaps.

    This loop sees every glyph of a book, so a glyph that follows on plainly meets few tests.
    """
    runs: list[Run] = []
    waiting: list[_Accent] = []
    letters = [""]
    left = last = right = baseline = _NOWHERE
    for texts, glyphs, size, bold in spans:
        word_gap, cell_gap, drift = WORD_GAP * size, CELL_GAP * size, 0.45 * size
        least_drop = 0.05 * size
        is_open = False
        top = bottom = margin = _NOWHERE  # within these the open run goes on
        for text, glyph in zip(texts, glyphs):  # noqa: B905 (`strict` doubles its cost)
            x, y = glyph[2]
            end = glyph[3][2]
            gap = x - right
            if y > bottom or y < top or x < margin or gap >= word_gap or waiting or text in _ACCENTS:
                if text in _ACCENTS:
                    if last < (x + end) / 2 < right:
                        drop = y - baseline
                        if abs(drop) < 0.9 * size and not (text == "." and abs(drop) < least_drop):
                            letters[-1] = _accented(letters[-1], text, drop > least_drop)
                            continue
                    if text != ".":
                        waiting.append((text, x, end, y))
                        continue
                if not is_open or gap > cell_gap or y > bottom or y < top or x < margin:
                    if is_open:
                        runs.append(Run(baseline, left, right, letters, size, bold))
                    letters, left, right, baseline, is_open = [], x, x, y, True
                    top, bottom, margin = y - drift, y + drift, x - word_gap
                elif gap >= word_gap and not (
                    waiting and waiting[0][1] - right < word_gap < x - waiting[0][1]
                ):
                    letters.append(" ")
                while waiting:
                    accent, start, stop, level = waiting.pop()
                    if abs(level - y) > 0.9 * size or stop < left - cell_gap:
                        runs.append(Run(level, start, stop, [accent], size, bold))
                    elif x < (start + stop) / 2 < end:
                        text = _accented(text, accent, level - y > least_drop)
                    else:
                        letters.append(accent)
            letters.append(text)
            last = x
            if end > right:
                right = end
        if is_open:
            runs.append(Run(baseline, left, right, letters, size, bold))
    return runs + [Run(level, start, stop, [accent], size, bold) for accent, start, stop, level in waiting]


@cache
def _accented(letter: str, accent: str, is_below: bool) -> str:
    if not letter[:1].isalpha():
        return letter + accent
    return normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent][is_below])
