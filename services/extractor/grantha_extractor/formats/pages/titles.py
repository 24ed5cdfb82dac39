"""Finds the titles on a page: rows that stand out, just above a raga and tala or an opening."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grantha_carnatic.music.labels import heading_of
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of, sound
from grantha_extractor.formats.pages.page import Row
from grantha_extractor.formats.pages.swara_tables import is_swara_row
from grantha_extractor.headers.fields import stated_in
from grantha_extractor.sections.copies import echoes
from grantha_extractor.sections.outline import aside_named

SERIAL = re.compile(r"(?:[(\[]|No\. ?)?\d{1,4}(?:\.\d{1,3})*(?:[.):\]]\s*|\s+)(?:[—–-] )?(?=\D)")
_ORNAMENT = re.compile(r"(?:[*∗•◆◇★☆\u2600-\u27bf\ufffd] ?){3,}|[\u2700-\u27bf]")
_MAY_NAME = re.compile("ra[km]|tal")
"""Every label of a raga or a tala has one of these sounds."""
_LARGER = 1.1
_HEADER_ROWS = 8
_TITLE_ROWS = 4


class Title(NamedTuple):
    at: int
    is_repeated: bool
    """It is printed twice: as a numbered heading, then displayed."""
    is_usual: bool = False
    """It is set as the book's other titles are."""


class TitleStyle(NamedTuple):
    size: float
    bold: bool
    is_numbered: bool


def style_of(row: Row) -> TitleStyle | None:
    """None if the row could be no title, however it is set."""
    serial = SERIAL.match(row.text)
    text = row.text[serial.end() :] if serial else row.text
    heading = heading_of(text)
    is_label = (heading and heading.style != "run-on") or aside_named(text) or not stated_in(text).lead
    is_title = script_of(text) and not is_label and not is_swara_row(text)
    return TitleStyle(round(row.size, 1), row.bold, bool(serial)) if is_title else None


def is_ornament(row: Row) -> bool:
    return bool(_ORNAMENT.fullmatch(row.text))


def names_in(row: Row) -> set[str]:
    """Which of raga and tala the row gives as a header does, and not in the course of a sentence."""
    if not _MAY_NAME.search(sound(row.text)):
        return set()
    lead, values = stated_in(row.text)
    return values.keys() & {"raga", "tala"} if lead.count(" ") < 2 else set()


def titles_in(rows: list[Row], usual: TitleStyle | None = None) -> Iterator[Title]:
    """The titles on one page. No other page is looked at, so a selection finds what a whole read does."""
    styled = [
        at for at, row in enumerate(rows) if usual and row.size > usual.size - 1 and style_of(row) == usual
    ]
    resume = 0
    for at, row in enumerate(rows):
        below = rows[at + 1 : at + 1 + _HEADER_ROWS]
        if at in styled and (at - 1 not in styled or SERIAL.match(row.text)):
            yield Title(at, bool(below) and _repeats(below[0], row), is_usual=True)
            # Whatever stands out above this song's raga, tala or swaras is only a caption.
            ends = (n for n in range(at + 1, len(rows)) if names_in(rows[n]) or is_swara_row(rows[n].text))
            resume = next(ends, len(rows))
        elif at >= resume and (not at or _is_set_apart(row, rows[at - 1])) and _could_be_title(row):
            is_repeated = bool(below) and _repeats(below[0], row)
            size = _header_size(row, below, is_repeated)
            if size and not any(at < each <= at + size for each in styled):
                yield Title(at, is_repeated)
                resume = at + size + 1


def _is_set_apart(row: Row, above: Row) -> bool:
    step = row.baseline - above.baseline
    return (
        row.size > _LARGER * above.size
        or (row.bold and not above.bold)
        or not 0 < step < 2.1 * row.size
        or (row.text[0].isdigit() and bool(SERIAL.match(row.text)))
    )


def _could_be_title(row: Row) -> bool:
    text = row.text
    if len(text) > 100 or heading_of(text, misread=row.misread):
        return False
    return bool(script_of(text)) and not is_swara_row(text) and not names_in(row)


def _repeats(display: Row, heading: Row) -> bool:
    serial = SERIAL.match(heading.text)
    title = heading.text[serial.end() :] if serial else heading.text
    if title == display.text:
        return True
    is_displayed = display.left > heading.left + heading.size
    return heading.misread and is_displayed and not names_in(display) and echoes(title, display.text, 60)


def _header_size(title: Row, below: list[Row], is_repeated: bool) -> int:
    """How many rows of header follow the title, or 0 if the row turns out to be no title."""
    is_numbered = bool(SERIAL.match(title.text))
    named: set[str] = set()
    plain = None
    opens = False
    size = 0
    for size, row in enumerate(below, 1):
        if size == 1 and is_repeated:
            continue
        if names := names_in(row):
            plain = plain or row
            named |= names
            if len(named) == 2:
                break
        elif heading := heading_of(row.text, misread=row.misread):
            opens = heading.kind == "PALLAVI"
            plain = plain or min(below[size - 1 :], key=lambda each: (each.size, each.bold))
            break
        elif is_swara_row(row.text):
            opens, plain = True, plain or row
            break
        elif not named and (size >= _TITLE_ROWS or _is_nearer_title(row, title)):
            return 0
        elif is_numbered and SERIAL.match(row.text) and (row.size, row.bold) == (title.size, title.bold):
            size -= 1  # the next composition's title
            break
    if not plain:
        return 0
    stands_out = title.size > _LARGER * plain.size or (title.bold and not plain.bold)
    if len(named) == 2 or (named and (opens or is_numbered)):
        is_title = stands_out or is_repeated or (is_numbered and (opens or size <= 2))
    else:
        is_first = title.size > _LARGER * plain.size or (size == 1 and not is_english(title.text))
        is_title = opens and ((is_numbered and stands_out and is_first) or is_repeated)
    return size if is_title else 0


def _is_nearer_title(row: Row, title: Row) -> bool:
    """Whether `row` is the better title. Then `title` is the book's name, or the end of the song before."""
    if SERIAL.match(row.text):
        return row.size >= title.size or not SERIAL.match(title.text)
    return row.size > _LARGER * title.size and not SERIAL.match(title.text)
