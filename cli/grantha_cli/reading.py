"""What `grantha extract` shows beside its records: OCR's progress, and a reading explained."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from grantha_cli.terminal import complain
from grantha_extractor.explanation import Explained
from grantha_extractor.formats.progress import listening

_SECONDS_BETWEEN = 3


@contextmanager
def ocr_progress(name: str) -> Iterator[None]:
    due = time.monotonic() + _SECONDS_BETWEEN

    def show(done: int, total: int) -> None:
        nonlocal due
        if done < total and time.monotonic() > due:
            complain(f"{name}: OCR is at page {done} of {total}")
            due = time.monotonic() + _SECONDS_BETWEEN

    with listening(show):
        yield


def explanation(name: str, readings: Sequence[Explained]) -> Iterator[str]:
    for record, lines in readings:
        if record:
            where = f", page {record.page_range}" if record.page_range else ""
            yield f"{name}{where}: {record.title}, {record.confidence_level} ({record.confidence})"
            yield from (f"  ! {each.message}" for each in record.warnings if not each.line)
        else:
            yield f"{name}: no composition"
        for line in lines:
            yield f"{line.number or '':>4}  {line.role:9}  {line.text}    ← {line.why}"
            yield from (f"{'':15}  ! {doubt}" for doubt in line.doubts)
        yield ""
