"""OCR of a book's pages, on every core and a little ahead of their reader."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from PIL import Image

from grantha_extractor.formats.pages.page import PrintedPage
from grantha_extractor.formats.progress import LISTENER
from grantha_extractor.formats.scans.scanner import Scanner
from grantha_extractor.formats.scans.tesseract import LANGUAGES

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_SCOUTS = 3
"""The most pages that are read first to find the book's script, as a book may open with English pages."""


class ScanQueue:
    def __init__(self, image_of: Callable[[int], Image.Image | None], wanted: Sequence[int]) -> None:
        """`image_of` is called in the reader's thread, and gives None for a page that needs no OCR."""
        self._image_of, self._wanted = image_of, list(wanted)
        self._pages: dict[int, Future[PrintedPage] | None] = {}
        self._pool = ThreadPoolExecutor(_CORES)
        self._scout, self._scouted = Scanner(), 0
        self._told = 0

    def page(self, number: int) -> PrintedPage | None:
        at = self._wanted.index(number) if number in self._wanted else None
        ahead = self._wanted[at + 1 : at + 1 + _CORES] if at is not None else []
        for each in (number, *ahead):
            if each not in self._pages:
                self._pages[each] = self._start(each)
        pending = self._pages[number]
        page = pending.result() if pending else None
        if page and at is not None and at >= self._told:
            self._told = at + 1
            LISTENER.get()(self._told, len(self._wanted))
        return page

    def _start(self, number: int) -> Future[PrintedPage] | None:
        """Starts a page's OCR. The first pages are read alone, to find the script that the rest try first."""
        if not (image := self._image_of(number)):
            return None
        if self._scouted >= _SCOUTS or self._scout.language != LANGUAGES[0]:
            return self._pool.submit(Scanner(self._scout.language).read, image, number)
        self._scouted += 1
        pending = self._pool.submit(self._scout.read, image, number)
        pending.result()
        return pending
