"""EPUB: a book's pages in reading order."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from ebooklib import epub

from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.html.page import lines_in, parse, remove
from grantha_extractor.formats.html.tables import join_short_cells
from grantha_extractor.formats.notes import Notes
from grantha_extractor.formats.xml.tree import replace, text_in
from grantha_extractor.text.known import knows
from grantha_extractor.text.lines import Line, Passage, Reader
from grantha_tables.decoding import decoded

READER = Reader("epub", "1", "HTML", 0.8, "MEDIUM")

_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-z][a-z0-9]*+)((?:\s[^<>]*)?)/>")
"""XHTML's `<title/>` would stay open in HTML."""


def read_epub(data: bytes) -> list[Passage]:
    try:
        book = epub.read_epub(BytesIO(data), {"ignore_ncx": True})
        items = {item.id: item for item in book.get_items()}
        pages = [items[name] for name in dict(book.spine) if "html" in items[name].media_type]
        authors = [name for name, _ in book.get_metadata("DC", "creator") if name]
    except Exception as error:  # EbookLib lets through whatever its parsers raise
        raise Unreadable(f"the EPUB is truncated or damaged ({error})") from error
    notes = Notes()
    found = notes.passages([line for page in pages for line in _lines(page.content, notes)], READER)
    composers = [name for name in authors if knows("composer", name)]  # any other is the book's editor
    for passage in found if len(composers) == 1 else ():
        if not passage.header.composer:
            passage.header.composer, passage.inferred = composers[0], {"composer": "document"}
    return found


def _lines(data: bytes, notes: Notes) -> Iterator[Line]:
    if b"<" not in data[:200]:
        raise Unreadable("the EPUB's pages are encrypted (DRM)")
    page = parse(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", decoded(data)))
    remove(page, "//nav")
    by_id = {f"#{each.get('id')}": each for each in page.root.iterfind(".//*[@id]")}
    for mark in [each for each in page.root.iter("a") if _is_note_mark(each)]:
        note = by_id.pop(mark.get("href"), None)
        replace(mark, "" if note is None else notes.mark(text_in(note)))
        if note is not None:
            replace(note)
    join_short_cells(page)
    for at, line in enumerate(lines_in(page)):
        yield line if at else line._replace(after_gap=True, after_wide_gap=True)


def _is_note_mark(link: Any) -> bool:
    return any("noteref" in value for name, value in link.items() if name.endswith(("type", "role")))
