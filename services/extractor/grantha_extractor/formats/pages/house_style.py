"""Whether a book is cut into songs at its titles, and how it sets them. A sample of its pages decides."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from grantha_carnatic.music.labels import heading_of
from grantha_carnatic.text.scripts import script_of
from grantha_extractor.formats.pages.furniture import is_listing
from grantha_extractor.formats.pages.page import PrintedPage, Row
from grantha_extractor.formats.pages.swara_tables import is_swara_row
from grantha_extractor.formats.pages.titles import SERIAL, TitleStyle, names_in, style_of, titles_in

_LEAST_SWARA_ROWS, _LEAST_TITLES = 8, 3


class HouseStyle(NamedTuple):
    titles: TitleStyle | None = None
    """None if the sample has too few titles to show one."""
    repeats_titles: bool = False


def house_style_of(sample: Sequence[PrintedPage | None]) -> HouseStyle | None:
    """None unless it is an anthology that prints each title twice, or a book of notation in Latin letters."""
    pages = [page.rows for page in sample if page and not is_listing(page.rows)]
    titles = [list(titles_in(rows)) for rows in pages]
    repeated = sum(any(title.is_repeated for title in own) for own in titles)
    if repeated >= max(1, len(sample) / (3 if repeated >= _LEAST_TITLES else 2)):
        return HouseStyle(repeats_titles=True)
    swaras = [
        sum(is_swara_row(row.text) and script_of(row.text) == "latin" for row in rows) for rows in pages
    ]
    if sum(swaras) < max(2 if any(titles) else _LEAST_SWARA_ROWS, len(sample) / 2):
        return None
    headings = {heading.kind for rows in pages for row in rows if (heading := heading_of(row.text))}
    named = sum(any(map(names_in, rows)) for rows in pages)
    if headings - {"PALLAVI", "SWARA_SAHITYA", "MADHYAMAKALA"} and named < max(_LEAST_TITLES, len(pages) / 5):
        return HouseStyle()  # one song, in which the rows that stand out are its lyric
    rivals = {style_of(rows[title.at]) for rows, own in zip(pages, titles, strict=True) for title in own}
    styled = defaultdict(list)
    for rows, count in zip(pages, swaras, strict=True):
        for style, row in _standing_out(rows) if count or any(map(names_in, rows)) else ():
            styled[style].append(row.text)
    every = [row._replace(size=round(row.size, 1)) for rows in pages for row in rows]
    usual = [
        style
        for style, texts in styled.items()
        if _are_titles(texts, len(pages))
        and len(texts) > 0.6 * sum(row.size == style.size and style_of(row) == style for row in every)
        and not any(
            it and it != style and it.size > style.size - 0.5 and it.bold >= style.bold for it in rivals
        )
    ]
    return HouseStyle(max(usual, key=lambda it: (it.is_numbered, it.size, it.bold), default=None))


def _standing_out(rows: list[Row]) -> Iterator[tuple[TitleStyle, Row]]:
    """Rows that are numbered and bold, or larger than the swaras and most other rows."""
    size = median_low(row.size for row in rows)
    largest = max([size, *(row.size for row in rows if is_swara_row(row.text))])
    for row in rows:
        is_larger = row.size > 1.1 * largest
        if (is_larger or (row.bold and row.size >= size)) and (style := style_of(row)):
            yield from [(style, row)] * (is_larger or style.is_numbered)


def _are_titles(texts: list[str], pages: int) -> bool:
    """Titles are few to a page and differ. If they are numbered, the numbers rise."""
    numbers = [
        int(found[0]) for text in texts if SERIAL.match(text) and (found := re.search(r"\d+(?!\.?\d)", text))
    ]
    falls = sum(after <= before for before, after in pairwise(numbers))
    is_varied = len(set(texts)) > 0.8 * len(texts)
    return _LEAST_TITLES <= len(texts) <= 5 * pages and is_varied and falls <= len(numbers) / 5
