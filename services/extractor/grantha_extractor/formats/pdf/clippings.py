"""Reads single rows of a PDF by OCR, so that they can be compared with its text layer."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pymupdf
from PIL import Image

from grantha_carnatic.text.scripts import script_of
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.pages.page import Row
from grantha_extractor.formats.scans import tesseract
from grantha_extractor.formats.scans.cleaning import dark_on_light

_LANGUAGES = {"devanagari": "san", "tamil": "tam", "telugu": "tel", "kannada": "kan", "malayalam": "mal"}
_PIXELS = 46
"""Each clipping is scaled so that its type is this many pixels high."""
_STEP, _WIDEST = 3 * _PIXELS, 4000
_ROWS_AT_ONCE = 25
_LEAST_CONFIDENCE = 0.5


def as_seen(pdf: pymupdf.Document, rows: Sequence[Row]) -> list[str]:
    """Each row's text; empty where Tesseract is unsure of it, or is not installed."""
    by_language = defaultdict(list)
    for row in rows:
        by_language[_LANGUAGES.get(script_of(row.text) or "")].append(row)
    seen: dict[Row, str] = {}
    with suppress(Unreadable), ThreadPoolExecutor() as pool:
        sheets = [
            (part, pool.submit(tesseract.recognise, _sheet(pdf, part), language))
            for language, own in by_language.items()
            if language and language in tesseract.installed()
            for part in (own[at : at + _ROWS_AT_ONCE] for at in range(0, len(own), _ROWS_AT_ONCE))
        ]
        for part, lines in sheets:
            for line in lines.result():
                if line.confidence >= _LEAST_CONFIDENCE and (at := int(line.baseline // _STEP)) < len(part):
                    seen.setdefault(part[at], line.text.replace("\u200c", ""))
    return [seen.get(row, "") for row in rows]


def _sheet(pdf: pymupdf.Document, rows: Sequence[Row]) -> Image.Image:
    clippings = []
    for row in rows:
        scale = _PIXELS / max(row.size, 4)
        box = (
            row.left - 3,
            row.baseline - 1.1 * row.size,
            min(row.right + 3, row.left + _WIDEST / scale),
            row.baseline + 0.6 * row.size,
        )
        pixels = pdf[row.page - 1].get_pixmap(
            matrix=pymupdf.Matrix(scale, scale), clip=box, colorspace=pymupdf.csGRAY
        )
        clippings.append(dark_on_light(pixels.pil_image()))
    sheet = Image.new("L", (max(each.width for each in clippings) + 2 * _PIXELS, len(rows) * _STEP), 255)
    for at, clipping in enumerate(clippings):
        sheet.paste(clipping, (_PIXELS, at * _STEP + _PIXELS // 2))
    return sheet
