"""Reads PNG, JPEG and TIFF files, each frame a page."""

import io
from collections.abc import Iterator

from PIL import Image, ImageOps

from grantha_carnatic.documents.pages import Pages
from grantha_extractor.formats.document import Document, Unreadable, refuse_past
from grantha_extractor.formats.pages.any_book import songs_in_book
from grantha_extractor.formats.pages.page import LONG_SIDE, PrintedPage
from grantha_extractor.formats.scans.queue import ScanQueue
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.text.lines import Passage

_SMALL_SIDE = 1200
"""An image whose long side has fewer pixels is doubled, as its letters are too small for Tesseract."""


def read_image(document: Document, settings: ExtractorSettings) -> Iterator[Passage]:
    Image.MAX_IMAGE_PIXELS = None  # our own limit is checked before any pixel is decoded
    try:
        with Image.open(io.BytesIO(document.data), formats=["PNG", "JPEG", "TIFF"]) as image:
            yield from songs_in_book(_Frames(image, document.pages, settings), document.pages, settings)
    except (OSError, SyntaxError, EOFError) as error:
        raise Unreadable(f"the image is damaged or cut short ({error}): save or scan it again") from error


class _Frames:
    def __init__(self, image: Image.Image, selection: Pages, settings: ExtractorSettings) -> None:
        self._image, self._settings = image, settings
        # A camera's further frames are previews, and a PNG's are an animation.
        self._count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        self._scans = ScanQueue(self._frame, [n for n in range(1, self._count + 1) if n in selection])

    def __len__(self) -> int:
        return self._count

    def printed_page(self, number: int) -> None:
        return None

    def page(self, number: int) -> PrintedPage:
        page = self._scans.page(number)
        assert page
        return page

    def _frame(self, number: int) -> Image.Image:
        self._image.seek(number - 1)
        refuse_past(self._settings, "max_pixels", self._image.width * self._image.height, "pixels")
        return _at_reading_size(_grey(self._image), self._image.info.get("dpi"))


def _grey(frame: Image.Image) -> Image.Image:
    frame = ImageOps.exif_transpose(frame)
    if frame.mode.startswith("I"):
        return frame.convert("I").point(lambda shade: shade / 257).convert("L")
    if frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    return frame.convert("L")


def _at_reading_size(grey: Image.Image, dpi: tuple[float, float] | None) -> Image.Image:
    side = max(grey.size)
    scale = 2 if side < _SMALL_SIDE else min(1, LONG_SIDE / side)
    # A fax has fewer pixels to the inch down the page than across it.
    tallness = float(dpi[0] / dpi[1]) if dpi and 1 < dpi[1] < dpi[0] < 3 * dpi[1] else 1
    size = max(1, round(grey.width * scale)), max(1, round(grey.height * scale * tallness))
    return grey.resize(size, Image.Resampling.LANCZOS)
