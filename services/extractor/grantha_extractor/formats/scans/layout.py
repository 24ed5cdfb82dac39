"""Which way a scan's lines run, and whether they stand in two columns."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from grantha_extractor.formats.scans.cleaning import inked_bands

_INK = 160
_LEAST_LINES = 5
_LEAST_GUTTER = 0.02
"""The least space between two columns, as a share of the page's width."""


def lies_on_its_side(image: Image.Image) -> bool:
    """Whether the lines run down the image, which shows in stripes of ink and paper from left to right."""
    ink = np.asarray(image.reduce(2)) < _INK
    return _stripes(ink.sum(axis=0)) > 1.5 * _stripes(ink.sum(axis=1))


def in_one_column(image: Image.Image) -> Image.Image:
    """The right column is moved below the left. A heading or a footer across both keeps its place."""
    ink = np.asarray(image) < _INK
    if not (gutter := _gutter(ink)):
        return image
    bands = inked_bands(image)
    apart = [(top, bottom) for top, bottom in bands if not ink[top:bottom, gutter].any()]
    top, bottom = (max(0, apart[0][0] - 8), apart[-1][1] + 8) if apart else (0, 0)
    left, right = (
        image.crop((start, top, end, bottom)) for start, end in ((0, gutter), (gutter, image.width))
    )
    if ink[top:bottom, gutter].any() or not _are_columns(left, right):
        return image
    parts = [image.crop((0, 0, image.width, top)), left, Image.new("L", (1, image.width // 15), 255), right]
    parts.append(image.crop((0, min(bottom, image.height), image.width, image.height)))
    stacked = Image.new("L", (image.width, sum(part.height for part in parts)), 255)
    for at, part in enumerate(parts):
        stacked.paste(part, (0, sum(above.height for above in parts[:at])))
    return stacked


def _stripes(profile: NDArray[np.intp]) -> float:
    """The share of paper between the first ink and the last, in gaps as narrow as those between lines."""
    inked = np.flatnonzero(profile > profile.max() / 20)
    gaps = np.diff(inked) - 1
    return float(gaps[gaps < len(profile) / 12].sum() / max(len(inked), 1))


def _gutter(ink: NDArray[np.bool_]) -> int | None:
    """The middle of the widest strip of paper down the page, near the middle of its text."""
    profile = ink[len(ink) // 8 : -len(ink) // 12].sum(axis=0)
    inked = np.flatnonzero(profile > 0)
    if len(inked) < 2:
        return None
    span, gaps = inked[-1] - inked[0], np.diff(inked)
    is_central = np.abs(inked[:-1] + gaps / 2 - (inked[0] + span / 2)) < span / 4
    at = int(np.argmax(gaps * is_central))
    return (
        int(inked[at] + gaps[at] // 2) if is_central[at] and gaps[at] > _LEAST_GUTTER * len(profile) else None
    )


def _are_columns(left: Image.Image, right: Image.Image) -> bool:
    """Whether each side is a text of its own, unlike labels before their values or cues after their lines."""
    inks = [int((np.asarray(side) < _INK).sum()) for side in (left, right)]
    lines = min(len(inked_bands(side)) for side in (left, right))
    return lines >= _LEAST_LINES and min(inks) > max(inks) / 3
