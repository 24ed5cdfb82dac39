"""In a book of 500 songs, those on the screen follow a mark within a second, and no mark runs OCR again.

Each time is from a key in Chromium to the redrawn lines, while the rest of the book is still being read.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import pymupdf
from playwright.sync_api import Page, sync_playwright

from bench.deployments import embedded, stopwatch, verdict
from tests.support.books import photograph, saved
from tests.support.browsing import chromium
from tests.support.invented import Work, works, write_book

SONGS, SCANNED, MOST_SECONDS = 500, 3, 1
LABELS = {"pallavi": "Opening:", "anupallavi": "Middle:", "caraNam": "Close:"}
KEYS = {"Opening:": "p", "Middle:": "a", "Close:": "c", "Raga:": "r", "Tala:": "t"}
ANSWERED = "() => document.querySelector('.line[aria-current] .by-person, #refusal:not(:empty)')"


def misread(work: Work) -> Work:
    """With labels that only marks explain, so that every mark changes every song."""
    text = "\n".join(work.lines)
    for heading, label in LABELS.items():
        text = text.replace(f"\n{heading}\n", f"\n{label} ")
    return Work(work.title, tuple(text.split("\n")))


@contextmanager
def desk(path: str) -> Iterator[Page]:
    with (
        embedded(PATH=path) as grantha,
        grantha.start("serve", "--port", "0", stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            tab = chromium(playwright).new_page()
            tab.set_default_timeout(300_000)
            tab.goto(server.stdout.readline().strip())
            yield tab
        finally:
            server.terminate()


def look_at(tab: Page, file: Path) -> None:
    tab.get_by_role("link", name="Imports", exact=True).click()
    tab.locator("[type=file]").set_input_files(file)
    tab.get_by_role("button", name="Look at it first").click()
    wait_for_the_survey(tab)


def wait_for_the_survey(tab: Page) -> None:
    tab.locator("#lines").wait_for()
    tab.wait_for_function("() => document.querySelector('#survey:not([aria-busy]) .badge')")


def mark(tab: Page, line: Any, key: str, times: list[float]) -> None:
    line.click()
    with stopwatch(times):
        tab.keyboard.press(key)
        tab.wait_for_function(ANSWERED, timeout=20_000)  # at each frame; a locator looks less and less often
    assert not (why := tab.inner_text("#refusal")), why


def main() -> int:
    songs, times, whole = [*map(misread, islice(works(), SONGS))], list[float](), list[float]()
    with tempfile.TemporaryDirectory() as name:
        folder, calls = Path(name), Path(name, "calls")
        counter = f'#!/bin/sh\necho >> "{calls}"\nexec "{shutil.which("tesseract")}" "$@"\n'
        (folder / "tesseract").write_text(counter)
        (folder / "tesseract").chmod(0o700)
        with pymupdf.open(book := write_book(folder / "book.pdf", songs)) as pages:
            first, *others = (photograph(pages[at]) for at in range(SCANNED))
        (scan := folder / "scan.tiff").write_bytes(saved(first, "TIFF", *others, compression="tiff_lzw"))

        with desk(f"{folder}{os.pathsep}{os.environ['PATH']}") as tab:
            look_at(tab, book)
            for nth in range(2):
                mark(tab, tab.locator(".line", has_text=songs[nth].title).first, "s", times)
                for label, key in KEYS.items():
                    mark(tab, tab.locator(".line .text", has_text=label).nth(nth), key, times)
            with stopwatch(whole):
                wait_for_the_survey(tab)
            print(tab.locator("#survey p").first.inner_text())

            look_at(tab, scan)
            at_first = len(calls.read_text())
            mark(tab, tab.locator(".line").last, "x", [])
            with tab.expect_navigation():
                tab.keyboard.press("v")
            tab.get_by_role("button", name="Import it").click()
            tab.locator("h1 .finished").wait_for()
            tab.get_by_role("link", name="See its lines").click()
            wait_for_the_survey(tab)
            mark(tab, tab.locator(".line").nth(6), "m", [])
            with tab.expect_navigation():
                tab.keyboard.press("v")
            again = len(calls.read_text()) - at_first

    verdict("the screen follows a mark", median(times), "the whole book follows it", whole[0])
    print(f"the slowest of {len(times)} marks: {max(times):.2f} s (at most {MOST_SECONDS})")
    print(f"calls of Tesseract: {at_first} to open a scan, {again} to mark it, import it and mark it again")
    return int(max(times) > MOST_SECONDS or again > 0 or not at_first)


if __name__ == "__main__":
    sys.exit(main())
