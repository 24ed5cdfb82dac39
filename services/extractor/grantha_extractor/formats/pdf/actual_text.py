"""Reads the `ActualText` that browsers and LibreOffice store with a cluster, and that a trace ignores.

PyMuPDF's own text extraction reads those spellings, but repeats and misplaces their last letters.
"""

from itertools import groupby
from typing import Any

import pymupdf
from pymupdf import mupdf


class _Listener(mupdf.FzDevice2):  # type: ignore[misc]
    """Is given the same spans as a trace, in the same order, and notes the cluster that each belongs to."""

    def __init__(self) -> None:
        super().__init__()
        self.clusters: list[tuple[int, str] | None] = []
        self._open: list[tuple[int, str] | None] = [None]
        for name in ("fill_text", "stroke_text", "ignore_text", "begin_metatext", "end_metatext"):
            getattr(self, f"use_virtual_{name}")()

    def begin_metatext(self, _: Any, kind: int, text: str) -> None:
        is_spelling = kind == mupdf.FZ_METATEXT_ACTUALTEXT
        self._open.append(self._open[-1] or ((len(self.clusters), text) if is_spelling else None))

    def end_metatext(self, _: Any) -> None:
        self._open[1:] = self._open[1:-1]

    def fill_text(self, _: Any, text: Any, *style: Any) -> None:
        span = text.head
        while span:
            self.clusters.append(self._open[-1])
            span = span.next

    stroke_text = ignore_text = fill_text


def spelt_traces(page: pymupdf.Page) -> list[dict[str, Any]]:
    """The page's trace, with each spelt cluster as one glyph and its text as `spelling`."""
    listener = _Listener()
    mupdf.fz_run_page(page.this, listener, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(listener)
    traces: list[dict[str, Any]] = []
    for cluster, pairs in groupby(zip(listener.clusters, page.get_texttrace(), strict=True), lambda p: p[0]):
        parts = [trace for _, trace in pairs]
        traces += [_as_one(parts, cluster[1])] if cluster else parts
    return traces


def _as_one(parts: list[dict[str, Any]], spelling: str) -> dict[str, Any]:
    glyphs = [glyph for part in parts for glyph in part["chars"]]
    widest = max(glyphs, key=lambda glyph: glyph[3][2] - glyph[3][0])
    left, right = min(glyph[3][0] for glyph in glyphs), max(glyph[3][2] for glyph in glyphs)
    box = left, widest[3][1], right, widest[3][3]
    return parts[0] | {"chars": [(0, 0, (left, widest[2][1]), box)], "spelling": spelling}
