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

    def __bool__(self) -> bool:
        return bool(self.ranges)

    def __or__(self, other: "Pages") -> "Pages":
        joined: list[range] = []
        for each in sorted((*self.ranges, *other.ranges), key=lambda pages: pages.start):
            if joined and each.start <= joined[-1].stop:
                joined[-1] = range(joined[-1].start, max(joined[-1].stop, each.stop))
            else:
                joined.append(each)
        return Pages(tuple(joined))

    def __sub__(self, other: "Pages") -> "Pages":
        left = self.ranges
        for gap in other.ranges:
            before = (range(each.start, min(each.stop, gap.start)) for each in left)
            after = (range(max(each.start, gap.stop), each.stop) for each in left)
            left = tuple(filter(None, (*before, *after)))
        return Pages(left) | NO_PAGES

    @property
    def text(self) -> str | None:
        """What `parse` reads back."""
        return None if self == Pages() else ",".join(map(_text, self.ranges))


NO_PAGES = Pages(())


def _text(pages: range) -> str:
    if pages.stop == sys.maxsize:
        return f"{pages.start}-"
    return f"{pages.start}-{pages[-1]}" if len(pages) > 1 else str(pages.start)


def _range(text: str) -> range:
    if found := _RANGE.fullmatch(text):
        first, dash, last = found.groups()
        pages = range(int(first), int(last) + 1 if last else sys.maxsize if dash else int(first) + 1)
        if pages and pages.start >= 1:
            return pages
    raise ValueError(f"{text!r} is not a page or a rising range of pages, such as 7 or 1-10")
