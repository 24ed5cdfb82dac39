"""Runs gathered into rows, in reading order, with footnote marks set apart."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from grantha_extractor.formats.pages.page import Cell, FootnoteMark, Row
from grantha_extractor.formats.pdf.logical_order import UNKNOWN, in_logical_order
from grantha_extractor.formats.pdf.runs import CELL_GAP, WORD_GAP, Run

_SIGN = re.compile(r"\d{1,3}(?:, ?\d{1,3})*|[*∗†‡§¶∥‖]{1,3}")
_RAISED_DIGITS = str.maketrans("1234", "¹²³⁴")
_LEAST_COLUMN_ROWS = 5
_BASELINE, _LEFT = attrgetter("baseline"), attrgetter("left")
# Separators that carry a row's structure through the page's one pass of reordering.
_ROW, _CELL, _MARK = "\ufde0\ufde1\ufde2"
_SPELLINGS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": "-", "”": "’’"}
_SPELLINGS |= dict.fromkeys("\t\n\r\xa0", " ")
# Control and private characters are what an unmapped glyph turns into. Inside a word, ” is TeX's
# ligature of the two apostrophes that stand for a double avagraha.
_RESPELT = re.compile(r"[\0-\x1f\x7f-\xa0\xad\ue000-\uf8ffﬀ-ﬄ”](?<!\s”)(?:(?<!”)|(?=[^\W\d_]))")
# TeX leaves a gap where it changes font for a bracket or a stop.
_SPARE_SPACE = re.compile(r" (?:(?=[ )])|(?<=\( )|(?=[:,!?])(?<=[\u0900-\u097f] ))")


def rows_of(runs: list[Run], page: int) -> list[Row]:
    drafts = [_draft(level) for column in _columns(runs) for level in _levels(column)]
    whole = _ROW.join([draft[0] for draft in drafts])
    whole = _RESPELT.sub(lambda found: _SPELLINGS.get(found[0], UNKNOWN), whole)
    texts = in_logical_order(_SPARE_SPACE.sub("", whole)).split(_ROW)
    rows = []
    for text, (_, main, edges, signs) in zip(texts, drafts, strict=False):
        marks: tuple[FootnoteMark, ...] = ()
        cells: tuple[Cell, ...] = ()
        if signs:
            text, marks = _without_marks(text, signs)
        if len(edges) > 2:
            parts = [part.strip() for part in text.split(_CELL)]
            cells = tuple(
                [Cell(*cell) for cell in zip(parts, edges[::2], edges[1::2], strict=True) if cell[0]]
            )
            text = " ".join(filter(None, parts))
        if text := text.strip():
            rows.append(
                Row(text, page, edges[0], edges[-1], main.baseline, main.size, main.bold, marks, cells)
            )
    return rows


def _columns(runs: list[Run]) -> Iterator[list[Run]]:
    """A new column starts where drawing climbs the page again, to the right of all that it passes."""
    start = 0
    for index, (end, top) in enumerate(pairwise(runs), 1):
        if end.baseline - top.baseline > _LEAST_COLUMN_ROWS * top.size:
            left, right = runs[start:index], runs[index:]
            bottom = min(end.baseline, max(run.baseline for run in right))
            sides = [
                [run for run in side if top.baseline - 1 <= run.baseline <= bottom] for side in (left, right)
            ]
            if all(map(_is_running_text, sides)):
                gutter = min(run.left for run in sides[1])
                if sum(run.right > gutter for run in sides[0]) <= len(sides[0]) // 10:
                    yield left
                    start = index
    yield runs[start:]


def _is_running_text(runs: list[Run]) -> bool:
    """Whether the runs are a column of text, and not the cells of a table, which are few or short."""
    rows = len({run.baseline for run in runs})
    return rows >= _LEAST_COLUMN_ROWS and sum(len(run.letters) for run in runs) >= 6 * len(runs)


def _levels(runs: list[Run]) -> list[list[Run]]:
    levels: list[list[Run]] = []
    baseline = size = -1e9
    for run in sorted(runs, key=_BASELINE):
        level, own = run.baseline, run.size
        if level - baseline > 0.5 * (size if size > own else own):
            levels.append([run])
            baseline, size = level, own
        else:
            levels[-1].append(run)
            if own > size:
                baseline, size = level, own
    return levels


def _draft(level: list[Run]) -> tuple[str, Run, list[float], list[str]]:
    """A row's text in drawing order, the run that sets its style, its cells' edges and its marks' signs."""
    main = level[0]
    if len(level) == 1:
        return "".join(main.letters), main, [main.left, main.right], []
    most = -1.0
    for run in level:
        if (weight := len(run.letters) * run.size**4) > most:
            main, most = run, weight
    cell_gap, word_gap, small = CELL_GAP * main.size, WORD_GAP * main.size, 0.9 * main.size
    level.sort(key=_LEFT)
    text, last = "", ""
    edges, signs = [level[0].left], []
    left, right = -1e9, edges[0]
    for run in level:
        piece = "".join(run.letters)
        if piece == last and run.left - left < WORD_GAP * run.size:
            continue  # struck twice, to look bold
        last, left = piece, run.left
        if left - right > cell_gap:
            edges += right, left
            text += _CELL
        elif left - right > word_gap:
            text += " "
        raised = run.size < small and main.baseline - run.baseline > 0.15 * main.size
        if raised and _SIGN.fullmatch(piece.strip()):
            if "\u0b80" <= text[-1:] <= "\u0bff":
                piece = piece.translate(_RAISED_DIGITS)  # pronunciation, not a footnote
            else:
                signs.append(piece.strip())
                piece = _MARK + " " * piece.endswith(" ")
        text += piece
        if run.right > right:
            right = run.right
    return text, main, [*edges, right], signs


def _without_marks(text: str, signs: list[str]) -> tuple[str, tuple[FootnoteMark, ...]]:
    marks = []
    plain, *pieces = text.split(_MARK)
    for several, piece in zip(signs, pieces, strict=False):
        words = plain.replace(_CELL, " ").split()
        marks += [FootnoteMark(sign.strip(), words[-1] if words else None) for sign in several.split(",")]
        plain += piece
    return plain, tuple(marks)
