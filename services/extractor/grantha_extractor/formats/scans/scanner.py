"""Reads the image of a page in the script that it turns out to be in."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from grantha_extractor.formats.pages.page import PrintedPage
from grantha_extractor.formats.scans import tesseract
from grantha_extractor.formats.scans.cleaning import cleaned, dark_on_light, inked_bands
from grantha_extractor.formats.scans.layout import in_one_column, lies_on_its_side
from grantha_extractor.formats.scans.slips import as_swaras, is_ornament, row_of
from grantha_extractor.formats.scans.tesseract import LANGUAGES, SeenLine, recognise

_ENGLISH = LANGUAGES[0]
_CONVINCING, _DOUBTFUL, _UNREAD, _CLEAR_GAIN = 0.75, 0.6, 0.5, 0.1
"""Tesseract's confidences. No language reaches the first on another script, or on a page upside down."""
_ENOUGH = _DOUBTFUL + _CLEAR_GAIN / 2
"""The score, with what is added for being the usual setting, at which the trials may end."""
_SAMPLE_LINES = 4
_PAGE_WIDTH = 612
"""In points. An image has no size of its own, so it is taken to be as wide as US Letter paper."""
_Span = tuple[float, float]


class ScanSetting(NamedTuple):
    """How a document is read. It is tried on a few lines, as Tesseract's detection fails on short pages."""

    language: str = _ENGLISH
    is_flipped: bool = False
    second: str | None = None
    """The language of its doubtful lines, such as an English header above an Indic lyric."""


def scan(grey: Image.Image, number: int, known: ScanSetting | None) -> tuple[PrintedPage, ScanSetting | None]:
    """`known` is the setting of an earlier page. Another is chosen only if it fails on this page."""
    grey = dark_on_light(grey)
    if (image := cleaned(grey)) and lies_on_its_side(image):
        image = cleaned(grey.rotate(-90, expand=True))
    if not image:
        return PrintedPage(number, _PAGE_WIDTH, grey.height * _PAGE_WIDTH / grey.width, []), known
    setting = known or _chosen(image, ScanSetting())
    upright, lines = _read(image, setting)
    if known and _confidence(lines) < _UNREAD and (setting := _chosen(image, known)) != known:
        upright, lines = _read(image, setting)
    lines = sorted([*lines, *_missed(upright, lines, setting.language)], key=lambda line: line.baseline)
    doubtful = [line for at, line in enumerate(lines) if _is_doubtful(lines, at, setting, upright.width)]
    unread = [line for line in doubtful if line.confidence < _UNREAD and len(line.words) > 2]
    if not setting.second and len(unread) > (len(lines) / 4 if known else 1):
        setting = setting._replace(second=_second_language(upright, unread))
    if doubtful and setting.second:
        rivals = recognise(_without(upright, [it for it in lines if it not in doubtful]), setting.second)
        skipped = [
            it
            for it in rivals
            if _is_indic(it, _UNREAD / 2) and not any(_is_level(it, line) for line in lines)
        ]
        lines = [_better(line, rivals) if line in doubtful else line for line in lines] + skipped
        lines.sort(key=lambda line: line.baseline)
    scale = _PAGE_WIDTH / upright.width
    rows = [row for line in lines if (row := row_of(line, number, scale, upright.width)).text]
    return PrintedPage(number, _PAGE_WIDTH, upright.height * scale, rows), setting


def _read(image: Image.Image, setting: ScanSetting) -> tuple[Image.Image, list[SeenLine]]:
    upright = in_one_column(image.rotate(180) if setting.is_flipped else image)
    return upright, recognise(upright, setting.language)


def _chosen(image: Image.Image, usual: ScanSetting) -> ScanSetting:
    """The setting that best reads a few of the fullest lines. Any other must clearly beat the `usual`."""
    ink = (np.asarray(image) < 128).sum(axis=1)
    bands = sorted(inked_bands(image), key=lambda band: -ink[band[0] : band[1]].sum()) or [(0, image.height)]
    strip = _strip(image, _spread(sorted(bands[: max(_SAMPLE_LINES, len(bands) // 2)])))
    installed = tesseract.installed()
    scores: dict[ScanSetting, float] = {}
    for is_flipped in (usual.is_flipped, not usual.is_flipped):
        tried: dict[str, float] = {}
        for language in sorted(installed & {*LANGUAGES}, key=[usual.language, *LANGUAGES].index):
            setting = ScanSetting(language, is_flipped, _ENGLISH if language != _ENGLISH else None)
            setting = usual if setting[:2] == usual[:2] else setting
            score = _confidence(lines := recognise(strip.rotate(180 * is_flipped), language))
            # Sanskrit's long words score low, but no other script gives its model one good line.
            is_sanskrit = language == "san" and any(_is_indic(it, _CONVINCING) for it in lines)
            if score >= _CONVINCING or is_sanskrit:
                return setting
            scores[setting] = score + _CLEAR_GAIN / 2 * (
                (setting == usual) + (is_flipped == usual.is_flipped)
            )
            tried[language] = scores[setting]
            if tried.get(_ENGLISH, 0) >= _ENOUGH and "san" in tried:
                break  # most of the lines are Latin, which no southern model reads better
        if max(scores.values(), default=0) >= _ENOUGH:
            break
    else:
        if missing := [language for language in LANGUAGES if language not in installed]:
            raise tesseract.lacking(*missing)
    return max(scores, key=scores.__getitem__)


def _is_doubtful(lines: list[SeenLine], at: int, setting: ScanSetting, page_width: int) -> bool:
    """An Indic model reads Latin letters as digits, or as short words of which it can be sure."""
    line = lines[at]
    if is_ornament(line, page_width) or any(as_swaras(it.text) for it in lines[max(0, at - 1) : at + 1]):
        return False  # the syllables under swaras score low in any language
    if setting.language == _ENGLISH:
        return line.confidence < _DOUBTFUL
    return not _is_indic(line, _DOUBTFUL if at < _SAMPLE_LINES else 0) and line.confidence < 0.9


def _second_language(image: Image.Image, unread: list[SeenLine]) -> str | None:
    """The language that is sure of the most among a few lines that English could not read."""
    strip = _strip(image, _spread([*map(_span, unread)]))
    sure: dict[str, float] = {}
    for language in filter(tesseract.installed().__contains__, LANGUAGES[1:]):
        lines = recognise(strip, language)
        sure[language] = sum(line.width * line.confidence for line in lines if _is_indic(line))
        # Telugu's model is sure of a line of Kannada now and then, but Sanskrit's only of Devanagari.
        if sure[language] and (language == "san" or _confidence(lines) >= _CONVINCING):
            return language
    return max(sure, key=sure.__getitem__) if any(sure.values()) else None


def _is_indic(line: SeenLine, least: float = _DOUBTFUL) -> bool:
    """Whether it is words of an Indic script, read with at least this confidence."""
    letters = sum("\u0900" <= letter <= "\u0d7f" and not letter.isdigit() for letter in line.text)
    return line.confidence >= least and letters > max(3.5 * len(line.words), 0.7 * len(line.text))


def _missed(image: Image.Image, lines: list[SeenLine], language: str) -> Iterator[SeenLine]:
    """Reads the inked bands that Tesseract skipped. It may take a short heading for noise."""
    size = median([line.size for line in lines] or [0])
    for top, bottom in inked_bands(image):
        is_read = any(top < line.baseline and line.baseline - line.size < bottom for line in lines)
        if not is_read and size / 2 < bottom - top < 2 * size:
            for line in recognise(_strip(image, [(top, bottom)]), language, one_line=True):
                yield line._replace(baseline=bottom)


def _better(line: SeenLine, rivals: list[SeenLine]) -> SeenLine:
    same = [each for each in rivals if _is_level(each, line) and each.width > line.width / 2]
    best = max(same, key=lambda each: each.confidence, default=line)
    if best.text.isascii() and best.confidence > _CONVINCING + _CLEAR_GAIN and best.text[0].isalpha():
        return best
    is_words = _is_indic(best) or (not line.text.isascii() and best.confidence > _DOUBTFUL + _CLEAR_GAIN)
    return best if is_words and best.confidence > line.confidence + _CLEAR_GAIN else line


def _is_level(one: SeenLine, other: SeenLine) -> bool:
    return abs(one.baseline - other.baseline) < other.size / 2


def _span(line: SeenLine) -> _Span:
    return line.baseline - line.size, line.baseline + line.size / 3


def _spread(spans: Sequence[_Span]) -> Sequence[_Span]:
    return spans[:: max(1, len(spans) // _SAMPLE_LINES)][:_SAMPLE_LINES]


def _strip(image: Image.Image, spans: Sequence[_Span]) -> Image.Image:
    """These stripes of the image, one below the other."""
    pixels, margin, most = np.asarray(image), image.width // 150, image.width // 16
    crops = [pixels[max(0, round(top) - margin) : round(bottom) + margin][:most] for top, bottom in spans]
    return Image.fromarray(np.vstack([np.pad(crop, margin, constant_values=255) for crop in crops]))


def _without(image: Image.Image, lines: list[SeenLine]) -> Image.Image:
    rest = image.copy()
    for top, bottom in map(_span, lines):
        rest.paste(255, (0, round(top), image.width, round(bottom)))
    return rest


def _confidence(lines: list[SeenLine]) -> float:
    """That of the words. Rows of swaras score low in any language."""
    worded = [line for line in lines if not as_swaras(line.text)] or lines
    return sum(line.confidence * line.width for line in worded) / (sum(line.width for line in worded) or 1)
