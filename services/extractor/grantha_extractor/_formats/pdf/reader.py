"""Opens a PDF, and reads each page from its text layer or else by OCR."""

import gc
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from typing import TYPE_CHECKING

import pymupdf

from grantha_carnatic._pages import Pages
from grantha_extractor._formats.document import Document, Unreadable, refuse_past
from grantha_extractor._formats.pages.book import passages_in
from grantha_extractor._formats.pages.page import LONG_SIDE, PrintedPage
from grantha_extractor._formats.pdf import text_layer
from grantha_extractor._formats.pdf.fonts import Fonts
from grantha_extractor._parsing.lines import Passage
from grantha_extractor._settings import ExtractorSettings

if TYPE_CHECKING:
    from grantha_extractor._formats.scans.scanner import Scanner

_BATCH = 48
"""Pages, or passages, that each step takes at a time. One by one they cost a third more, in cache misses."""
_DPI = 300


def read_pdf(document: Document, settings: ExtractorSettings) -> Iterator[Passage]:
    pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to stdout
    try:
        with pymupdf.open(stream=document.data, filetype="pdf") as pdf:
            if pdf.needs_pass:
                raise Unreadable("the PDF needs a password: save a copy without one")
            if not len(pdf) or (pdf.is_repaired and b"%%EOF" not in document.data[-4096:]):
                raise Unreadable("the PDF is cut short or has no pages: download or save it again")
            passages = passages_in(_PdfBook(pdf, document.pages, settings), document.pages, settings)
            while batch := list(islice(passages, _BATCH)):
                yield from batch
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:  # PyMuPDF raises the bare class too
        raise Unreadable(f"the PDF is damaged ({error}): download or save it again") from error


class _PdfBook:
    def __init__(self, pdf: pymupdf.Document, selection: Pages, settings: ExtractorSettings) -> None:
        self._pdf, self._selection, self._settings = pdf, selection, settings
        self._fonts = Fonts(pdf)
        self._count = len(pdf)
        self._printed: dict[int, PrintedPage | None] = {}
        self._scanned_page = lru_cache(8)(self._scan)

    def __len__(self) -> int:
        return self._count

    def page(self, number: int) -> PrintedPage:
        return self.printed_page(number) or self._scanned_page(number)

    def printed_page(self, number: int) -> PrintedPage | None:
        if number not in self._printed:
            self._printed = {near: page for near, page in self._printed.items() if abs(near - number) < 8}
            ahead = range(number + 1, min(number + _BATCH, self._count + 1))
            with _without_collection():
                for each in number, *takewhile(self._selection.__contains__, ahead):
                    self._printed[each] = text_layer.printed_page(self._pdf.load_page(each - 1), self._fonts)
        return self._printed[number]

    def _scan(self, number: int) -> PrintedPage:
        page = self._pdf.load_page(number - 1)
        if not page.get_bboxlog():
            return PrintedPage(number, page.rect.width, page.rect.height, [])
        images = page.get_image_info()
        scale = min(_dpi(images, page.rect) / 72, LONG_SIDE / max(page.rect.width, page.rect.height))
        for pixels in (abs(page.rect) * scale**2, *(image["width"] * image["height"] for image in images)):
            refuse_past(self._settings, "max_pixels", round(pixels), "pixels")
        grey = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
        return self._scanner.read(grey.pil_image(), number)

    @cached_property
    def _scanner(self) -> "Scanner":
        from grantha_extractor._formats.scans.scanner import Scanner  # numpy is slow to import

        return Scanner()


@contextmanager
def _without_collection() -> Iterator[None]:
    """A trace is three tuples a glyph and has no cycles, so the collector would search it for nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _dpi(images: list[dict[str, float]], page: pymupdf.Rect) -> float:
    """A scan's own resolution, since resampling would smear its specks into blots."""
    for image in images:
        area = abs(pymupdf.Rect(image["bbox"]))
        if area > abs(page) / 2:
            own = 72 * math.sqrt(image["width"] * image["height"] / area)
            return own if image["width"] * image["height"] > 1e6 else 2 * own
    return _DPI
