"""Reads the image of a page in the script that it turns out to be in."""

from collections.abc import Iterator
from statistics import median

from PIL import Image

from grantha_extractor.formats.pages.page import PrintedPage
from grantha_extractor.formats.scans import tesseract
from grantha_extractor.formats.scans.cleaning import cleaned, dark_on_light, inked_bands
from grantha_extractor.formats.scans.layout import in_one_column, lies_on_its_side
from grantha_extractor.formats.scans.slips import is_ornament, row_of
from grantha_extractor.formats.scans.tesseract import LANGUAGES, SeenLine, recognise

_CONVINCING = dict.fromkeys(LANGUAGES, 0.6) | {"san": 0.4}
"""For each language, a confidence that it never reaches on another script. Sanskrit's words score low."""
_SURELY_UPRIGHT = 0.75
_DOUBTFUL_LINE = 0.6
_CLEAR_GAIN = 0.2
_PAGE_WIDTH = 612
"""In points. An image has no size of its own, so it is taken to be as wide as US Letter paper."""


class Scanner:
    """Tries each language in turn, because Tesseract's own script detection gives up on a short page."""

    def __init__(self, language: str = LANGUAGES[0]) -> None:
        self.language = language
        """The language that read the last page, which is tried first on the next."""

    def read(self, grey: Image.Image, number: int) -> PrintedPage:
        image, lines = self._upright(dark_on_light(grey))
        if image and lines:
            lines = self._with_other_scripts(image, [*lines, *self._missed(image, lines)])
        width, height = (image or grey).size
        scale = _PAGE_WIDTH / width
        rows = [row_of(line, number, scale, width) for line in sorted(lines, key=lambda line: line.baseline)]
        return PrintedPage(number, _PAGE_WIDTH, height * scale, [row for row in rows if row.text])

    def _upright(self, grey: Image.Image) -> tuple[Image.Image | None, list[SeenLine]]:
        """The upright page and its lines. Unturned, a sideways page would be read out of order."""
        if not (image := cleaned(grey)):
            return None, []
        turns = [90, 270] if lies_on_its_side(image) else [0, 180]
        if turns[0] and tesseract.turn_needed(image) == turns[1]:
            turns.reverse()
        readings = []
        for turn in turns:
            turned = in_one_column(cleaned(grey.rotate(-turn, expand=True)) or image if turn else image)
            lines = self._best_reading(turned)
            readings.append((_confidence(lines), self.language, turned, lines))
            if _confidence(lines) >= _CONVINCING[self.language] and (
                not turn or _confidence(lines) > _SURELY_UPRIGHT
            ):
                break
        _, self.language, image, lines = max(readings, key=lambda reading: reading[0])
        return image, lines

    def _best_reading(self, image: Image.Image) -> list[SeenLine]:
        installed = tesseract.installed()
        readings = {}
        for language in sorted(LANGUAGES, key=lambda language: language != self.language):
            if language in installed:
                readings[language] = recognise(image, language)
                if _confidence(readings[language]) >= _CONVINCING[language]:
                    self.language = language
                    return readings[language]
        if missing := [language for language in LANGUAGES if language not in installed]:
            raise tesseract.lacking(*missing)
        self.language = max(readings, key=lambda language: _confidence(readings[language]))
        return readings[self.language]

    def _missed(self, image: Image.Image, lines: list[SeenLine]) -> Iterator[SeenLine]:
        """Reads the inked bands that Tesseract skipped. It may take a short heading for noise."""
        size = median(line.size for line in lines)
        for top, bottom in inked_bands(image):
            is_read = any(top < line.baseline and line.baseline - line.size < bottom for line in lines)
            if not is_read and size / 2 < bottom - top < 2 * size:
                yield from _read_band(image, top - size / 3, bottom + size / 3, self.language)

    def _with_other_scripts(self, image: Image.Image, lines: list[SeenLine]) -> list[SeenLine]:
        """Tries other languages on doubtful lines, as an English header may top an Indic lyric."""
        doubtful = [
            line for line in lines if line.confidence < _DOUBTFUL_LINE and not is_ornament(line, image.width)
        ]
        if not doubtful:
            return lines
        only = Image.new("L", image.size, 255)
        for line in doubtful:
            box = 0, round(line.baseline - line.size), image.width, round(line.baseline + line.size / 2)
            only.paste(image.crop(box), box)
        others = LANGUAGES[1:] if self.language == LANGUAGES[0] else LANGUAGES[:1]
        rivals = [
            line
            for language in others
            if language in tesseract.installed()
            for line in recognise(only, language)
        ]
        return [_better(line, rivals) if line in doubtful else line for line in lines]


def _read_band(image: Image.Image, top: float, bottom: float, language: str) -> list[SeenLine]:
    band = image.crop((0, max(0, round(top)), image.width, min(image.height, round(bottom))))
    return [line._replace(baseline=line.baseline + top) for line in recognise(band, language, one_line=True)]


def _better(line: SeenLine, rivals: list[SeenLine]) -> SeenLine:
    least = max(_DOUBTFUL_LINE, line.confidence) + _CLEAR_GAIN / 2
    same = [
        each
        for each in rivals
        if abs(each.baseline - line.baseline) < line.size / 2 and each.width > line.width / 2
    ]
    best = max(same, key=lambda each: each.confidence, default=line)
    return best if best.confidence > max(least, line.confidence + _CLEAR_GAIN) else line


def _confidence(lines: list[SeenLine]) -> float:
    return sum(line.confidence * line.width for line in lines) / (sum(line.width for line in lines) or 1)
