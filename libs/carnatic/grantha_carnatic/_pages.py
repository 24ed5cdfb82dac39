"""Page selections, as people write them: `1-10`, `7`, `3-5,9`, `400-`."""

import re
import sys
from dataclasses import dataclass
from typing import Self

_RANGE = re.compile(r"([0-9]{1,7})\s*(?:([-–])\s*([0-9]{1,7})?)?")


@dataclass(frozen=True)
class Pages:
    """Pages counted from a file's first, which is 1."""

    ranges: tuple[range, ...] = (range(1, sys.maxsize),)

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """Null means every page. Raises ValueError for what is no selection."""
        return cls() if text is None else cls(tuple(_range(part.strip()) for part in text.split(",")))

    def __contains__(self, page: int) -> bool:
        return any(page in pages for pages in self.ranges)


def _range(text: str) -> range:
    if found := _RANGE.fullmatch(text):
        first, dash, last = found.groups()
        pages = range(int(first), int(last) + 1 if last else sys.maxsize if dash else int(first) + 1)
        if pages and pages.start >= 1:
            return pages
    raise ValueError(f"{text!r} is not a page or a rising range of pages, such as 7 or 1-10")
