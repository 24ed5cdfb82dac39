"""One call of Tesseract: an image and a language in, lines with their places and confidence out."""

import os
from functools import cache
from typing import NamedTuple

import pytesseract
from lxml import html
from PIL import Image

from grantha_extractor.formats.document import Unreadable

LANGUAGES = ("eng", "san", "tam", "tel", "kan", "mal")
_NOT_ON_PATH = "Tesseract, which is not on the PATH"


class Word(NamedTuple):
    text: str
    left: int
    right: int
    confidence: float
    """From 0 to 1."""


class SeenLine(NamedTuple):
    """Lengths are in pixels."""

    words: tuple[Word, ...]
    baseline: float
    size: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def width(self) -> int:
        return sum(word.right - word.left for word in self.words)

    @property
    def confidence(self) -> float:
        return sum(word.confidence * (word.right - word.left) for word in self.words) / (self.width or 1)


def recognise(image: Image.Image, language: str, *, one_line: bool = False) -> list[SeenLine]:
    options = f"--psm {7 if one_line else 6} --dpi 300 -c tessedit_do_invert=0"
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # its threads cost more than they gain
    image.format = "PPM"  # pytesseract would spend longer on a PNG than Tesseract does on the page
    try:
        hocr = pytesseract.image_to_pdf_or_hocr(image, language, options, extension="hocr")
    except pytesseract.TesseractError as error:
        raise Unreadable(f"Tesseract failed: {error.message}") from error
    except pytesseract.TesseractNotFoundError:
        raise lacking(*LANGUAGES, what=_NOT_ON_PATH) from None
    lines = []
    for line in html.fromstring(hocr).iterfind(".//span[span]"):
        if words := tuple(word for word in map(_word, line) if word.text):
            said = _properties(line)
            baseline = said["bbox"][3] + said.get("baseline", [0, 0])[1]
            lines.append(SeenLine(words, baseline, said["x_size"][0]))
    return lines


@cache
def installed() -> frozenset[str]:
    try:
        return frozenset(pytesseract.get_languages())
    except pytesseract.TesseractNotFoundError:
        raise lacking(*LANGUAGES, what=_NOT_ON_PATH) from None


def lacking(*languages: str, what: str | None = None) -> Unreadable:
    packages = " ".join(f"tesseract-ocr-{language}" for language in languages)
    what = what or f"Tesseract's data for {', '.join(languages)}"
    return Unreadable(
        f"this document needs OCR, and so {what}. Install it with `apt install tesseract-ocr {packages}`"
        " or `brew install tesseract tesseract-lang`"
    )


def _word(element: html.HtmlElement) -> Word:
    said = _properties(element)
    left, _, right, _ = map(int, said["bbox"])
    return Word("".join(element.itertext()).strip(), left, right, said["x_wconf"][0] / 100)


def _properties(element: html.HtmlElement) -> dict[str, list[float]]:
    """hOCR's `title="bbox 1 2 3 4; x_wconf 96"`."""
    properties = (part.split() for part in element.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in properties}
