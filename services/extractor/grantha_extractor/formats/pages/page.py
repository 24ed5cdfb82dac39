"""A page as rows of print, whether they were read from its text layer or by OCR."""

from typing import NamedTuple

LONG_SIDE = 4200
"""The most pixels on the long side of a page's image. Some scanners declare pages a yard high."""


class FootnoteMark(NamedTuple):
    """A raised footnote mark, taken out of its row."""

    sign: str
    lemma: str | None
    """The word that it follows; None if it opens the row."""


class Cell(NamedTuple):
    """Text that a wide space parts from the rest of its row."""

    text: str
    left: float
    right: float


class Row(NamedTuple):
    """Lengths are in points, from the page's top left corner."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    marks: tuple[FootnoteMark, ...] = ()
    cells: tuple[Cell, ...] = ()
    """It is empty if no wide space parts the row."""
    ocr_confidence: float | None = None
    """From 0 to 1; None in a text layer."""

    @property
    def misread(self) -> bool:
        """Whether its letters may not be the printed ones."""
        return self.ocr_confidence is not None


class PrintedPage(NamedTuple):
    number: int
    width: float
    height: float
    rows: list[Row]
    """In reading order."""
