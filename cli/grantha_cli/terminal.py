"""Results go to stdout and all else to stderr. A source's text can't drive the terminal."""

import re
import sys
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(*lines: str) -> None:
    print(printable("\n".join(lines)))


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = (), indent: str = "") -> list[str]:
    """Aligned lines that are never wrapped or cut, so that they survive a pipe."""
    cells = [["-" if cell is None else " ".join(str(cell).split()) for cell in row] for row in rows]
    cells = [list(header), *cells] if header else cells
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        indent
        + "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith(("ss", "ch")) else "s")
