"""Opens a PDF, and reads each page from its text layer or else by OCR."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any

import pymupdf

from grantha_extractor.formats.document import Document, Unreadable, refuse_past
from grantha_extractor.formats.pages.any_book import songs_in_book
from grantha_extractor.formats.pages.book import passages_in
from grantha_extractor.formats.pages.house_style import house_style_of
from grantha_extractor.formats.pages.page import LONG_SIDE, PrintedPage, Row
from grantha_extractor.formats.pdf import checks, text_layer
from grantha_extractor.formats.pdf.drawing import Drawing
from grantha_extractor.formats.pdf.fonts import Fonts
from grantha_extractor.formats.pdf.lost_glyphs import LostGlyphs
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.text.lines import Passage

if TYPE_CHECKING:
    from PIL import Image

    from grantha_extractor.formats.scans.queue import ScanQueue

_BATCH = 48
"""How many pages, or passages, each step takes at a time. One by one they take a third longer."""
_DPI = 300
_SAMPLE_PAGES = 16
_THICKEST_RULE = 2
"""In points."""


def read_pdf(document: Document, settings: ExtractorSettings) -> Iterator[Passage]:
    pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to stdout
    try:
        with pymupdf.open(stream=document.data, filetype="pdf") as pdf:
            if pdf.needs_pass:
                raise Unreadable("the PDF needs a password: save a copy without one")
            if not len(pdf) or (pdf.is_repaired and b"%%EOF" not in document.data[-4096:]):
                raise Unreadable("the PDF is cut short or has no pages: download or save it again")
            book = _PdfBook(pdf, document, settings)
            style = house_style_of(sample := book.sample())
            if not style or not checks.can_be_trusted(sample, style):
                book = _CheckedBook(pdf, document, settings)
            passages = (
                passages_in(book, document.pages, settings, style.titles)
                if style
                else songs_in_book(book, document.pages, settings)
            )
            while batch := list(islice(passages, _BATCH)):
                yield from batch
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:  # PyMuPDF raises the bare class too
        raise Unreadable(f"the PDF is damaged ({error}): download or save it again") from error


class _PdfBook:
    def __init__(self, pdf: pymupdf.Document, document: Document, settings: ExtractorSettings) -> None:
        self._pdf, self._selection, self._settings = pdf, document.pages, settings
        self._drawings = document.drawings
        self._fonts = Fonts(pdf)
        self._count = len(pdf)
        self._printed: dict[int, PrintedPage | None] = {}

    def __len__(self) -> int:
        return self._count

    def page(self, number: int) -> PrintedPage:
        return self.printed_page(number) or self._scanned(number)

    def printed_page(self, number: int) -> PrintedPage | None:
        if number not in self._printed:
            self._printed = {near: page for near, page in self._printed.items() if abs(near - number) < 8}
            ahead = range(number + 1, min(number + _BATCH, self._count + 1))
            batch = [number, *takewhile(self._selection.__contains__, ahead)]
            pages = [self._pdf.load_page(each - 1) for each in batch]
            self._printed.update(zip(batch, text_layer.printed_pages(pages, self._fonts), strict=True))
        return self._printed[number]

    def sample(self) -> list[PrintedPage | None]:
        """Pages from all over the book. They are the same whichever pages were asked for."""
        step = max(1, self._count // _SAMPLE_PAGES)
        self._printed = {n: self._text_layer(n) for n in range(1 + step // 2, self._count + 1, step)}
        return list(self._printed.values())

    def _text_layer(self, number: int) -> PrintedPage | None:
        return text_layer.printed_page(self._pdf.load_page(number - 1), self._fonts, self._traced)

    def _traced(self, page: pymupdf.Page) -> list[dict[str, Any]]:
        drawing = Drawing(page)
        if self._count <= _SAMPLE_PAGES:
            self._drawings.setdefault(page.number, drawing)  # the first, as the page may since be turned
        return drawing.traces

    def _scanned(self, number: int) -> PrintedPage:
        page = self._pdf.load_page(number - 1)
        scanned = self._scans.page(number) if _may_show_letters(page) else None
        return scanned or PrintedPage(number, page.rect.width, page.rect.height, [])

    def _needs_ocr(self, number: int) -> bool:
        return not self.printed_page(number)

    def _image(self, number: int) -> "Image.Image | None":
        page = self._pdf.load_page(number - 1)
        if not (self._needs_ocr(number) and _may_show_letters(page)):
            return None
        images = page.get_image_info()
        scale = min(_dpi(images, page.rect) / 72, LONG_SIDE / max(page.rect.width, page.rect.height))
        for pixels in (abs(page.rect) * scale**2, *(image["width"] * image["height"] for image in images)):
            refuse_past(self._settings, "max_pixels", round(pixels), "pixels")
        grey = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
        image: Image.Image = grey.pil_image()
        return image

    @cached_property
    def _selected(self) -> list[int]:
        return [number for number in range(1, self._count + 1) if number in self._selection]

    @cached_property
    def _scans(self) -> "ScanQueue":
        from grantha_extractor.formats.scans.queue import ScanQueue  # numpy is slow to import

        return ScanQueue(self._image, self._selected)


class _CheckedBook(_PdfBook):
    """A PDF of unknown make. An Indic text layer's lost glyphs are mended, or OCR is used if it is better."""

    def page(self, number: int) -> PrintedPage:
        layer = self._layer(number)
        if layer and not self._needs_ocr(number):
            return layer
        return checks.better_of(layer, self._scanned, number)

    def _needs_ocr(self, number: int) -> bool:
        layer = self._layer(number)
        return not layer or checks.is_illegible(layer) or (self._misleads and checks.is_indic(layer))

    def _layer(self, number: int) -> PrintedPage | None:
        layers, lost = self._layers
        page = layers[number] if number in layers else self._text_layer(number)
        return page and lost.mended(page)

    @cached_property
    def _layers(self) -> tuple[dict[int, PrintedPage | None], LostGlyphs]:
        lost = self._fonts.lost = LostGlyphs()
        for _ in range(2):  # a glyph may be met before the place that shows it to be lost
            layers = {n: self._text_layer(n) for n in self._selected}
            if not len(lost):
                break
        lost.learn([row for page in layers.values() if page for row in page.rows], self._seen)
        return layers, lost

    @cached_property
    def _misleads(self) -> bool:
        """Whether OCR of a few rows disagrees with the text layer, as when a font's map is wrong."""
        pages = [page for n in self._selected if (page := self._layer(n)) and checks.is_indic(page)]
        sample = checks.sample_of(pages)
        return bool(sample) and checks.disagree(sample, self._seen(sample))

    def _seen(self, rows: Sequence[Row]) -> list[str]:
        from grantha_extractor.formats.pdf.clippings import as_seen

        return as_seen(self._pdf, rows)


def _may_show_letters(page: pymupdf.Page) -> bool:
    """A page of only spaces and rules has nothing for OCR. A scan may be stored as many thin images."""
    return any(
        kind in ("fill-image", "fill-imgmask") or min(right - left, bottom - top) > _THICKEST_RULE
        for kind, (left, top, right, bottom) in page.get_bboxlog()
    )


def _dpi(images: list[dict[str, float]], page: pymupdf.Rect) -> float:
    """The resolution to render at. A scan keeps its own, as resampling would smear its specks into blots."""
    for image in images:
        area = abs(pymupdf.Rect(image["bbox"]))
        if area > abs(page) / 2:
            own = 72 * math.sqrt(image["width"] * image["height"] / area)
            return own if image["width"] * image["height"] > 1e6 else 2 * own
    return _DPI
