"""A page that is interpreted once, and then asked for both its glyphs and its paths."""

from typing import Any

import pymupdf
from pymupdf import extra, mupdf

Box = tuple[float, float, float, float]
"""Its left, top, right and bottom."""
_EVERYWHERE = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)


class Drawing:
    """It may outlive its document. Places are those of the page without its rotation."""

    def __init__(self, page: pymupdf.Page) -> None:
        self._steps = mupdf.FzDisplayList(_EVERYWHERE)
        recorder = mupdf.fz_new_list_device(self._steps)
        # A display list skips spans that leave no ink, such as a space between two words, except in a tile.
        mupdf.fz_begin_tile(recorder, _EVERYWHERE, _EVERYWHERE, 1, 1, mupdf.FzMatrix())
        mupdf.fz_run_page(
            page.this, recorder, pymupdf.JM_matrix_from_py(page.derotation_matrix), mupdf.FzCookie()
        )
        mupdf.fz_end_tile(recorder)
        mupdf.fz_close_device(recorder)
        self.traces: list[dict[str, Any]] = []
        """As `Page.get_texttrace` gives them."""
        self._replay(extra.JM_new_texttrace_device(self.traces))

    def besides_glyphs(self) -> "Extras":
        self._replay(extras := Extras())
        return extras

    def _replay(self, device: mupdf.FzDevice) -> None:
        mupdf.fz_run_display_list(self._steps, device, mupdf.FzMatrix(), _EVERYWHERE, mupdf.FzCookie())
        mupdf.fz_close_device(device)


class Extras(mupdf.FzDevice2):  # type: ignore[misc]
    """Listens for what a trace leaves out."""

    def __init__(self) -> None:
        super().__init__()
        self.paths: list[Box] = []
        """The box of each path that is filled or stroked, without the width of its pen."""
        self.has_actual_text = False
        self.use_virtual_fill_path()
        self.use_virtual_stroke_path()
        self.use_virtual_begin_metatext()

    def begin_metatext(self, _: Any, kind: int, text: str) -> None:
        self.has_actual_text |= kind == mupdf.FZ_METATEXT_ACTUALTEXT

    def fill_path(self, _: Any, path: Any, manner: Any, matrix: Any, *colour: Any) -> None:
        box = mupdf.ll_fz_bound_path(path, None, matrix)
        self.paths.append((box.x0, box.y0, box.x1, box.y1))

    stroke_path = fill_path
