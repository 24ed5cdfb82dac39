"""What goes with `grantha extract`'s records: marks to try, OCR's progress, and a reading explained."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from grantha_cli.terminal import complain
from grantha_extractor.formats.progress import listening
from grantha_extractor.proofs.proofreader import Proof
from grantha_extractor.proofs.requests import CannotMark, parsed

_SECONDS_BETWEEN = 3

MarkOption = Annotated[
    list[str] | None,
    typer.Option(
        "--mark",
        metavar="ROLE=START",
        help="Say what the line that starts so is: song, pallavi, anupallavi, charanam, lyric, meaning, "
        "swaras, skip, title, raga, tala, composer, and more. Lines like it are read so too. Repeatable.",
    ),
]


def checked_marks(requests: list[str] | None) -> list[str]:
    for request in requests or ():
        try:
            parsed(request)
        except CannotMark as error:
            raise typer.BadParameter(str(error), param_hint="--mark") from error
    return requests or []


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


def lessons(proof: Proof) -> Iterator[str]:
    for each in proof.lessons:
        yield from [f"Learnt, for {each.lines:,} more: {each.sentence}"] * bool(each.lines)


def explanation(name: str, proof: Proof, *, counts_through: bool = False) -> Iterator[str]:
    """Warnings count the lines of each song, while marks and questions count through the document."""
    for record, lines in proof.songs:
        if record:
            where = f", page {record.page_range}" if record.page_range else ""
            yield f"{name}{where}: {record.title}, {record.confidence_level} ({record.confidence})"
            yield from (f"  ! {each.message}" for each in record.warnings if not each.line)
        else:
            yield f"{name}: no composition"
        for line in lines:
            number = line.at[0] if counts_through else line.number
            yield f"{number or '':>4}  {line.role:9}  {line.text}    ← {line.why}"
            yield from (f"{'':15}  ! {doubt.message}" for doubt in line.doubts)
        yield ""
