"""A book of no known layout: its pages as one run of lines, for the general reader."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, takewhile
from statistics import median

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.text.scripts import sound
from grantha_contracts.record import ReadingWarning
from grantha_extractor.formats.pages.book import Book, passages_in, refuse_selection
from grantha_extractor.formats.pages.boxes import unboxed
from grantha_extractor.formats.pages.entries import keep_around, lines_of, reader_of, share_out
from grantha_extractor.formats.pages.furniture import body_of, is_listing
from grantha_extractor.formats.pages.page import PrintedPage, Row
from grantha_extractor.formats.pages.titles import is_ornament, titles_in
from grantha_extractor.formats.pages.wraps import unwrapped
from grantha_extractor.roles import weights as sign
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.songs import segmenting
from grantha_extractor.text.lines import Footnote, Line, Passage

_LONGEST_SONG = 12
"""The most pages that are read past a selection, to reach the end of its last song."""
_STARTS = (sign.PALLAVI, sign.MAYBE_PALLAVI, sign.SERIAL, sign.ECHOED, sign.LARGER, sign.TITLE_AND_FIELD)
_LEAST_RUNNING = 6
_LARGER_TO_OCR = 1.3
_FULL = 0.78
"""The share of a page's height that its text must reach for a song to run on to the next page."""


def songs_in_book(book: Book, selection: Pages, settings: ExtractorSettings) -> Iterator[Passage]:
    """The songs that start on the selected pages, each to its end."""
    refuse_selection(book, selection, settings)
    chosen = [number for number in range(1, len(book) + 1) if number in selection]
    first = book.page(chosen[0]).rows
    if first and first[0].misread and any(title.is_repeated for title in titles_in(first)):
        # It is a scan of an anthology whose layout is known, which only OCR could show.
        yield from passages_in(book, selection, settings, None)
        return
    for _, run in groupby(enumerate(chosen), key=lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        for at, passage in enumerate(_with_their_ends(book, numbers)):
            is_cut = not at and numbers[0] > 1 and passage.is_composition and not _has_its_start(passage)
            if passage.is_composition and not is_cut and passage.lines[0].page in numbers:
                yield passage
            elif lines := [line for line in passage.with_surroundings if line.page in numbers]:
                yield Passage(passage.reader, lines, is_composition=False)


def _with_their_ends(book: Book, numbers: list[int]) -> list[Passage]:
    """The passages of these pages. The next page is read too while the last song fills the one before."""
    pages = [book.page(number) for number in numbers]
    found = _passages(pages)
    while pages[-1].number < len(book) and _is_full(pages[-1]):
        last = found[-1]
        if (
            not last.is_composition
            or last.lines[0].page not in numbers
            or last.lines[-1].page != pages[-1].number
        ):
            break
        if len(pages) == len(numbers) + _LONGEST_SONG:
            message = f"The song runs on past page {pages[-1].number}, which is the last that was read"
            last.warnings = [*last.warnings, ReadingWarning(code="cut-short", message=message)]
            break
        pages.append(book.page(pages[-1].number + 1))
        found = _passages(pages)
    return found


def _has_its_start(passage: Passage) -> bool:
    opening = takewhile(lambda line: line.role != "lyric", passage.lines)
    return any(line.role == "header" or line.shows(*_STARTS) for line in opening)


def _is_full(page: PrintedPage) -> bool:
    lowest = [
        row.baseline for row in page.rows if row.baseline < 0.88 * page.height and not row.text.isdigit()
    ]
    return max(lowest, default=0) > _FULL * page.height


def _passages(pages: Sequence[PrintedPage]) -> list[Passage]:
    rows: list[Row] = []
    footnotes = []
    pages, left_out = _without_running_text(pages)
    for at, page in enumerate(pages):
        body = body_of(page, partial(iter, [*pages[max(0, at - 2) : at], *pages[at + 1 : at + 3]]))
        is_read = body.rows and not is_listing(body.rows)
        left_out += [*body.others, *(row for row in body.rows if not is_read or is_ornament(row))]
        if is_read:
            rows += _unboxed(unwrapped(body.rows))
            calls = {mark.sign: (row, mark.lemma) for row in body.rows for mark in row.marks}
            for mark, text in body.footnotes.items():
                row, lemma = calls.get(mark, (body.rows[-1], None))
                footnotes.append((row, Footnote(text, Line(row.text), lemma)))
    ends_early = {page.number for page in pages if not _is_full(page)}
    found = segmenting.passages(list(_lines(rows, ends_early)), reader_of(rows))
    by_page = {page: list(own) for page, own in groupby(rows, key=lambda row: row.page)}
    for passage in found:
        own = [row for page in {line.page for line in passage.lines} for row in by_page[page or 0]]
        passage.reader = reader_of(own)._replace(version="4")
        passage.has_swara_rows = passage.has_swara_rows and passage.reader.method != "OCR"
    if footnotes and found[0].lines:
        share_out(footnotes, found)
    keep_around(found, sorted(left_out, key=lambda row: (row.page, row.baseline)))
    return found


def _without_running_text(pages: Sequence[PrintedPage]) -> tuple[list[PrintedPage], list[Row]]:
    """Parts off text at the same height on most pages, such as a credit below the running head."""

    def place(row: Row) -> tuple[str, int]:
        return sound(row.text), round(row.baseline / 12)

    counts = Counter(
        each for page in pages for each in {place(row) for row in page.rows if len(row.text) > 30}
    )
    often = max(_LEAST_RUNNING, 0.6 * len(pages))
    kept = [page._replace(rows=[row for row in page.rows if counts[place(row)] < often]) for page in pages]
    return kept, [row for page in pages for row in page.rows if counts[place(row)] >= often]


def _unboxed(rows: list[Row]) -> Iterator[Row]:
    for _, run in groupby(rows, key=lambda row: bool(row.cells)):
        alike = list(run)
        yield from unboxed(alike) if alike[0].cells else alike


def _lines(rows: list[Row], ends_early: set[int]) -> Iterator[Line]:
    """The rows as lines. An ornament counts as a rule, and the end of a page that is not full as a gap."""
    is_ruled = False
    usual = median([row.size for row in rows] or [0])
    for above, row, line in zip(rows[:1] + rows, rows, lines_of(rows), strict=False):
        if is_ornament(row):
            is_ruled = True
            continue
        if row.page != above.page:
            line = line._replace(after_gap=above.page in ends_early, after_wide_gap=above.page in ends_early)
        is_usual = row.misread and row.size < _LARGER_TO_OCR * usual
        yield line._replace(after_rule=is_ruled, size=usual if is_usual else line.size)
        is_ruled = False
