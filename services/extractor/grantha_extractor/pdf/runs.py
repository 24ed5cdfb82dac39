"""Glyphs joined into runs of text, with word spaces and TeX's loose accents read from their places."""

from bisect import bisect
from collections.abc import Iterable
from typing import NamedTuple

from grantha_extractor.pdf.spans import Span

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


class Run(NamedTuple):
    """Letters of one span that follow closely on one baseline."""

    letters: list[str]
    lefts: list[float]
    right: float
    baseline: float
    size: float
    bold: bool


class _Accent(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    span: Span
    run: int
    """How many runs were complete when it was drawn."""


def runs_of(spans: Iterable[Span]) -> list[Run]:
    """In the order of drawing. This loop sees every glyph of a book, so it calls nothing of ours."""
    runs: list[Run] = []
    accents = []
    for span in spans:
        texts, glyphs, size, bold = span
        word_gap, cell_gap, drift = WORD_GAP * size, CELL_GAP * size, 0.45 * size
        letters: list[str] = []
        lefts: list[float] = []
        right = baseline = -1e9
        for text, (_, _, (x, y), box) in zip(texts, glyphs, strict=True):
            if text in _ACCENTS and (text != "." or y != baseline):
                accents.append((text, x, box[2], y, span, len(runs)))
                continue
            gap = x - right
            if y != baseline or not -word_gap < gap < word_gap:
                if gap > cell_gap or abs(y - baseline) > drift or x < lefts[0] - word_gap:
                    if letters:
                        runs.append(Run(letters, lefts, right, baseline, size, bold))
                    letters, lefts, right, baseline = [], [], x, y
                elif gap >= word_gap:
                    letters.append(" ")
                    lefts.append(right)
            letters.append(text)
            lefts.append(x)
            if box[2] > right:
                right = box[2]
        if letters:
            runs.append(Run(letters, lefts, right, baseline, size, bold))
    loose = [accent for accent in map(_Accent._make, accents) if not _attach(accent, runs)]
    return runs + [Run([a.text], [a.left], a.right, a.baseline, a.span.size, a.span.bold) for a in loose]


def _attach(accent: _Accent, runs: list[Run]) -> bool:
    """Joins the accent to the letter that it stands over or under, which was drawn just before or after."""
    text, left, right, baseline, _, index = accent
    middle = (left + right) / 2
    for run in runs[index : index + 2] + runs[max(index - 1, 0) : index]:
        drop = (baseline - run.baseline) / run.size
        if run.lefts[0] <= middle <= run.right and -0.8 < drop < 0.9:
            at = bisect(run.lefts, middle) - 1
            letter = run.letters[at]
            if letter[:1].isalpha() and (text != "." or abs(drop) > 0.05):
                run.letters[at] = letter.replace("ı", "i") + _ACCENTS[text][drop > 0.05]
            else:
                run.letters[at] = letter.strip() + text
            return True
    return False
