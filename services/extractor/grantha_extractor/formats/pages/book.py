"""Cuts a run of pages, printed or scanned, into one passage for each composition."""

import re
from collections.abc import Iterator
from typing import Protocol

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.music.labels import heading_of
from grantha_contracts.record import ReadingWarning
from grantha_extractor.formats.document import Unreadable, refuse_past
from grantha_extractor.formats.pages.entries import BookEntry
from grantha_extractor.formats.pages.furniture import PageBody, body_of, is_listing
from grantha_extractor.formats.pages.page import PrintedPage, Row
from grantha_extractor.formats.pages.swara_tables import is_swara_row
from grantha_extractor.formats.pages.titles import Title, TitleStyle, is_ornament, names_in, titles_in
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.text.lines import Footnote, Line, Passage

_BACK_MATTER = re.compile(
    r"(?:\w+ )?(?:index|appendix|glossary|bibliography|contents|preface|foreword|errata)\b[\w ]{0,30}",
    re.IGNORECASE,
)
_LOOK_BACK = 12
"""Pages before a selection that are read to learn whether a composition runs on into it."""


class Book(Protocol):
    def __len__(self) -> int: ...

    def page(self, number: int) -> PrintedPage:
        """The page with this number, counted from 1. It is read by OCR if its text layer won't do."""

    def printed_page(self, number: int) -> PrintedPage | None:
        """The page, if it can be had without OCR."""


def passages_in(
    book: Book, selection: Pages, settings: ExtractorSettings, usual: TitleStyle | None
) -> Iterator[Passage]:
    """The compositions that start on the selected pages, each to its end, and the text between them."""
    refuse_selection(book, selection, settings)
    for passage in _with_afterwords(_entries(book, selection, usual)):
        if not passage.is_composition:
            passage.lines = [line for line in passage.lines if (line.page or 0) in selection]
        if passage.lines and (passage.lines[0].page or 0) in selection:
            yield passage


def refuse_selection(book: Book, selection: Pages, settings: ExtractorSettings) -> None:
    refuse_past(settings, "max_pages", len(book), "pages")
    if min(pages.start for pages in selection.ranges) > len(book):
        raise Unreadable(f"it ends at page {len(book)}, before the pages that were asked for")


def _with_afterwords(entries: Iterator[BookEntry]) -> Iterator[Passage]:
    """A song is held back until it is known whether an afterword follows it on its last page."""
    held: list[Passage] = []
    for entry in entries:
        passages = entry.passages()
        if held and held[-1].is_composition and not entry.title and not passages[0].is_composition:
            page = held[-1].lines[-1].page
            if text := "\n".join(line.text for line in passages[0].lines if line.page == page):
                message = "Lines after the closing ornament"
                held[-1].warnings = [
                    *held[-1].warnings,
                    ReadingWarning(code="afterword", message=message, text=text),
                ]
        yield from held
        held = passages
    yield from held


def _entries(book: Book, selection: Pages, usual: TitleStyle | None) -> Iterator[BookEntry]:
    cutter = _Cutter(usual)
    for number in range(1, len(book) + 1):
        if number in selection or cutter.is_owed_more(selection):
            page: PrintedPage | None = book.page(number)
        elif any(0 < pages.start - number <= _LOOK_BACK for pages in selection.ranges):
            page = book.printed_page(number)
        else:
            page = None
        yield from cutter.read(_body(book, page, selection)) if page else cutter.close()
    yield from cutter.close()


def _body(book: Book, page: PrintedPage, selection: Pages) -> PageBody:
    def neighbours() -> Iterator[PrintedPage]:
        for number in (page.number + step for step in (-1, -2, 1, 2)):
            if 1 <= number <= len(book):
                is_scan = page.rows[0].misread and abs(number - page.number) == 1 and number in selection
                if near := book.page(number) if is_scan else book.printed_page(number):
                    yield near

    return body_of(page, neighbours)


class _Cutter:
    def __init__(self, usual: TitleStyle | None) -> None:
        self._usual = usual
        self._entry = BookEntry()
        self._has_ended = False

    def read(self, body: PageBody) -> Iterator[BookEntry]:
        """Takes the next page, and gives the entries that it completes."""
        rows, notes = body.rows, dict(body.footnotes)
        if rows and ((listing := is_listing(rows)) or _BACK_MATTER.fullmatch(rows[0].text)):
            yield from self.close()
            if listing:
                yield BookEntry(rows=rows, is_listing=True, furniture=body.others)
                return
        titles = {title.at: title for title in titles_in(rows, self._usual)}
        for at, row in enumerate(rows):
            if at in titles and not self._is_caption(titles[at], rows):
                yield from self.close()
                self._entry.title = titles[at]
            elif is_ornament(row):
                self._has_ended = len(self._entry.rows) > 2
                self._entry.furniture.append(row)
                continue
            elif self._has_ended and not _goes_on(row):
                yield from self.close()
            self._has_ended = False
            self._entry.rows.append(row)
            for sign, lemma in row.marks:
                if sign in body.footnotes:
                    notes.pop(sign, None)
                    self._entry.footnotes.append((row, Footnote(body.footnotes[sign], Line(row.text), lemma)))
        self._entry.furniture += body.others
        if self._entry.rows:
            self._entry.footnotes += [(self._entry.rows[-1], Footnote(text)) for text in notes.values()]

    def _is_caption(self, title: Title, rows: list[Row]) -> bool:
        """Whether a row that is set unlike the book's titles only heads a part of the song above it."""
        if title.is_usual or not (self._entry.title and self._entry.title.is_usual):
            return False
        has_names = any(map(names_in, self._entry.rows))
        return not (has_names and any(map(names_in, rows[title.at : title.at + 4])))

    def close(self) -> Iterator[BookEntry]:
        entry, self._entry, self._has_ended = self._entry, BookEntry(), False
        if entry.rows:
            yield entry
        elif entry.furniture:
            yield BookEntry(rows=entry.furniture, is_listing=True)

    def is_owed_more(self, selection: Pages) -> bool:
        """Whether a composition that starts on a selected page may go on."""
        rows = self._entry.rows
        if not rows or (self._has_ended and rows[-1].misread):
            return False
        last = rows[-1].page
        if not any(page in selection for page in range(rows[0].page, last + 1)):
            return False
        if (
            last not in selection
            and self._entry.title
            and not any(names_in(r) for r in rows if r.page == last)
        ):
            return True
        songs = [each for each in self._entry.passages() if each.is_composition]
        return any((song.lines[0].page or 0) in selection for song in songs[-1:])


def _goes_on(row: Row) -> bool:
    """Whether the song goes on below an ornament. Above a heading or swaras, it only parts two sections."""
    return bool(heading_of(row.text, misread=row.misread)) or is_swara_row(row.text)
