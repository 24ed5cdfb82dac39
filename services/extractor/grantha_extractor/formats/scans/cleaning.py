"""A scan made fit for Tesseract: even paper, no specks, level lines."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps, ImageStat

_INK = 160
_LEAST_INK = 150
_MOST_SKEW = 10
"""In degrees."""
_SAMPLE = 40_000
"""The number of ink pixels by which the skew is judged."""
_DARKER = [round(255 * (shade / 255) ** 3) for shade in range(256)]
"""A curve that darkens greys, so that Tesseract keeps hairlines and the dot of an anusvara."""
_DARK_PAPER = 80


def cleaned(image: Image.Image) -> Image.Image | None:
    """The grey image, cleaned and levelled, or None if the page is blank."""
    image = _on_white_paper(_without_specks(image))
    ys, xs = np.nonzero(np.asarray(image) < _INK)
    if len(xs) < _LEAST_INK:
        return None
    step = len(xs) // _SAMPLE + 1
    return image.rotate(_skew(xs[::step], ys[::step]), Image.Resampling.BICUBIC, fillcolor=255).point(_DARKER)


def inked_bands(image: Image.Image) -> list[tuple[int, int]]:
    """The top and bottom of each stripe across the page that has ink in it."""
    inked = (np.asarray(image) < _INK).sum(axis=1) > image.width / 250
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _without_specks(image: Image.Image) -> Image.Image:
    """No pixel stays darker than all but one around it. A median would also take the dots of letters."""
    padded = np.pad(np.asarray(image), 1, "edge")
    darkest, second = np.full((2, image.height, image.width), 255, np.uint8)
    for y, x in ((0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)):
        near = padded[y : y + image.height, x : x + image.width]
        np.minimum(second, np.maximum(darkest, near), out=second)
        np.minimum(darkest, near, out=darkest)
    return Image.fromarray(np.maximum(padded[1:-1, 1:-1], second))


def _on_white_paper(image: Image.Image) -> Image.Image:
    """Divides by the paper's own shade, which takes out tints, shadows and highlighting."""
    paper = image.reduce(max(1, max(image.size) // 300)).filter(ImageFilter.MaxFilter(5))
    paper = paper.filter(ImageFilter.MinFilter(5)).resize(image.size, Image.Resampling.BILINEAR)
    shade = np.divide(np.asarray(image), np.maximum(np.asarray(paper), 1), dtype=np.float32)
    shade *= 1.12  # in place, as each copy of a page is tens of megabytes
    np.minimum(shade, 1, out=shade)
    shade *= 255
    return Image.fromarray(shade.astype(np.uint8))


def _skew(xs: NDArray[np.intp], ys: NDArray[np.intp]) -> float:
    """The angle along which the ink falls most sharply into lines."""

    def sharpness(degrees: float) -> float:
        heights = ys - xs * np.tan(np.radians(degrees))
        return float(np.square(np.bincount((heights - heights.min()).astype(np.intp) // 2)).sum())

    rough = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.5), key=sharpness)
    fine = max(rough + np.arange(-0.4, 0.41, 0.1), key=sharpness)
    return round(float(fine), 1)  # at exactly 0, a level page is not resampled


def dark_on_light(grey: Image.Image) -> Image.Image:
    """Inverts an image of light text on a dark ground, as slides and covers often are."""
    return ImageOps.invert(grey) if ImageStat.Stat(grey).median[0] < _DARK_PAPER else grey
