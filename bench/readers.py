"""Each reader beside its floor, and `grantha extract` of a folder on two cores beside one. In CPU time.

Every figure is from a fresh process. A reader is charged for loading its tables, and not for its imports.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import pymupdf

from bench.deployments import verdict
from bench.floors import fresh_seconds, parse, rawdict, tesseract
from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document, NoComposition
from grantha_extractor.settings import ExtractorSettings

SCAN_LIMIT, NOTATION_LIMIT, GENERAL_LIMIT, LEAST_SPEED_UP = 3, 2.5, 20, 1.6
_SCAN_READERS = ("grantha_extractor.formats.pdf.reader", "grantha_extractor.formats.scans.queue")
_NOTATION_READERS = ("grantha_extractor.formats.pdf.reader", "grantha_extractor.notation.reader")


def read(files: Sequence[bytes], source: str | None = None) -> None:
    settings = ExtractorSettings()  # once, as in the service
    for data in files:
        with suppress(NoComposition):
            read_document(Document(data, "file:///document", source), packaged_rules(), settings)


def scan(file: Path) -> bool:
    """Tesseract is given each page's picture as the PDF holds it."""
    with tempfile.TemporaryDirectory() as folder, pymupdf.open(file) as pdf:
        images = [Path(folder, f"{page.number}.pgm") for page in pdf]
        for page, image in zip(pdf, images, strict=True):
            pixels = max(each["width"] * each["height"] for each in page.get_image_info())
            scale = (pixels / abs(page.rect)) ** 0.5
            page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY).save(image)
        floor = fresh_seconds(tesseract, images, "eng")
    cost = fresh_seconds(read, [file.read_bytes()], loaded=_SCAN_READERS)
    return verdict(f"{file.name}, {len(images)} page(s)", cost, "Tesseract", floor, SCAN_LIMIT)


def notation(folder: Path) -> bool:
    files = [file.read_bytes() for file in sorted(folder.glob("*.pdf"))]
    floor = fresh_seconds(rawdict, files, True, loaded=["pymupdf"])
    cost = fresh_seconds(read, files, "shivkumar.org", loaded=_NOTATION_READERS)
    return verdict(f"{len(files)} notation PDFs", cost, "their text and drawings", floor, NOTATION_LIMIT)


def general(folder: Path) -> bool:
    pages = [file.read_bytes() for file in sorted(folder.glob("*.html"))]
    floor = fresh_seconds(parse, pages, loaded=["parsel"])
    cost = fresh_seconds(read, pages)
    return verdict(f"{len(pages)} pages by the general reader", cost, "parsel", floor, GENERAL_LIMIT)


def extract(folder: Path, cores: Sequence[int]) -> tuple[float, list[float], float]:
    """The CPU time of the command itself and of each of its readers, and the wall time."""
    start = time.perf_counter()
    process = psutil.Popen(
        [Path(sys.executable).with_name("grantha"), "extract", folder],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    spent: dict[int, float] = {}
    while process.poll() is None:
        with suppress(psutil.Error):
            spent |= {each.pid: sum(each.cpu_times()[:2]) for each in (process, *process.children())}
        time.sleep(0.1)
    return spent.pop(process.pid), [*spent.values()], time.perf_counter() - start


def two_cores(folder: Path) -> bool:
    """Two cores need no less than half of all the CPU time, nor less than the busiest process's."""
    cores = sorted(os.sched_getaffinity(0))
    own, readers, wall = extract(folder, cores[:1])
    on_one = own + sum(readers)
    own, readers, wall_on_two = extract(folder, cores[:2])
    on_two = max((own + sum(readers)) / 2, own, *readers)
    print(
        f"extract of {folder.name}: {on_one:.2f} s on one core, {on_two:.2f} s a core on two;"
        f" {on_one / on_two:.2f} times as fast (at least {LEAST_SPEED_UP});"
        f" by the clock, {wall / wall_on_two:.2f}"
    )
    return on_one / on_two >= LEAST_SPEED_UP


def main() -> int:
    if not os.environ.get("CORPUS"):
        print("No CORPUS: these ratios are of real documents only.")
        return 0
    corpus = Path(os.environ["CORPUS"])
    met = [
        *map(scan, sorted(corpus.glob("wild/*-scan.pdf"))),
        notation(corpus / "shivkumar"),
        general(corpus / "bilingual"),
        two_cores(corpus / "bilingual"),
    ]
    return int(not all(met))
