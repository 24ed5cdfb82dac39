"""Notation tables: the lyric is the rows of syllables, each under its row of swaras."""

import re
from collections.abc import Iterator
from itertools import groupby

from grantha_carnatic.labels import heading_of
from grantha_carnatic.scripts import romanised

from grantha_extractor.copies import echoes
from grantha_extractor.pdf.page import Row

_SWARAS = re.compile(r"(?:[\W\d_wx]*+(?:[srgmpdn]|(?<![a-z])o(?![a-z]))){2,}+[\W\d_wx]*")
_SOLFA = re.compile(r"(?:[\W\d_]*+(?:sa|ri|ga|ma|pa|dh?a|ni)(?![a-z])){4,}+[\W\d_]*")
_MAY_BE_SWARAS = re.compile(r"\S{1,4} |[^aeiu]{4}")
_ANGAS = re.compile(r"(?:[IOU|\W\d]\s*)+")
_VOWEL = re.compile("[aeiou]")
_CUE = re.compile(r"\s*\([^()]+\)[^()]*\)?$")
_UNSUNG = re.compile(r"[\s\d|∥‖,;.·◦_–—∼~*∗-]")
_GAMAKAS = re.compile(r"[/\\∼~∵∴∧∨×]")
_UNDER = 2.2
"""The most, in ems, from a row of swaras down to its syllables."""


def is_swara_row(text: str) -> bool:
    if not _MAY_BE_SWARAS.match(text):
        return False
    plain = romanised(text)
    return bool(_SWARAS.fullmatch(plain) or _SOLFA.fullmatch(plain))


def without_tables(rows: list[Row]) -> list[Row]:
    """A composition's rows, with the lyric of its tables as plain rows, unless it is also set as verse."""
    swaras = {at for at, row in enumerate(rows) if is_swara_row(row.text)}
    syllables = [at + 1 for at in sorted(swaras) if at + 1 not in swaras and _is_under(rows, at + 1)]
    if len(syllables) < 2:
        return rows
    start = syllables[0] - 1
    while start and _is_wordless(rows[start - 1].text):
        start -= 1
    table = list(_table_rows(rows, start, set(syllables)))
    opening = "".join(_joined(rows[at].text) for at in syllables[:3])
    free = [row for at, row in enumerate(rows) if at not in syllables and not _is_wordless(row.text)]
    headings = [at for at, row in enumerate(rows[:start]) if heading_of(row.text)]
    if headings and any(not heading_of(row.text) for row in rows[headings[0] : start] if row in free):
        return rows  # the section reader knows a second copy by its headings
    verse = any(echoes(row.text, opening, 85) for row in free[1:] if len(row.text) > len(rows[0].text) + 4)
    return free if verse else [row for row in rows[:start] if row in free] + table


def _is_under(rows: list[Row], at: int) -> bool:
    if at == len(rows) or not any(map(str.isalpha, rows[at].text)) or _CUE.match(rows[at].text):
        return False
    row, swaras = rows[at], rows[at - 1]
    is_next = row.page > swaras.page or row.baseline - swaras.baseline < _UNDER * row.size
    heading = heading_of(row.text)
    return is_next and not (
        heading and heading.label.count(" ") < 3 and len(row.cells) < 2 and not heading.rest
    )


def _is_wordless(text: str) -> bool:
    """Swaras, gamaka signs, the tala's angas or a sangati's number."""
    return bool(not _VOWEL.search(romanised(text)) or _ANGAS.fullmatch(text) or is_swara_row(text))


def _table_rows(rows: list[Row], start: int, syllables: set[int]) -> Iterator[Row]:
    def is_heading(at: int) -> bool:
        return at not in syllables and bool(heading_of(rows[at].text))

    for headed, group in groupby(range(start, len(rows)), is_heading):
        section = list(group)
        is_solfa = not headed and syllables.isdisjoint(section)
        for at in section:
            row = rows[at]
            if at in syllables:
                yield from [row._replace(text=text)] if (text := _joined(row.text)) else []
            elif not _is_wordless(row.text):
                yield row
            elif is_solfa and is_swara_row(row.text):
                yield row._replace(text=" ".join(_GAMAKAS.sub("", row.text).split()))


def _joined(syllables: str) -> str:
    """The spaces follow the tune and not the words, so none is kept."""
    cue = _CUE.search(syllables)
    return _UNSUNG.sub("", syllables[: cue.start()]) + cue[0] if cue else _UNSUNG.sub("", syllables)
