"""From what people name on the command line to documents."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import unquote, urlsplit

import typer

from grantha_application.files import uri_of
from grantha_application.requests.imports import checked_source
from grantha_carnatic.documents.pages import Pages
from grantha_tables.song_columns import parse_map


class Failure(NamedTuple):
    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


def _checked_pages(pages: str | None) -> str | None:
    try:
        Pages.parse(pages)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return pages


def checked_source_name(source: str | None) -> str | None:
    try:
        return checked_source(source)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


SourceOption = Annotated[
    str | None,
    typer.Option(
        "--source",
        callback=checked_source_name,
        help="Such as guruguha.org, for documents that don't show it.",
    ),
]
PagesOption = Annotated[str | None, typer.Option("--pages", callback=_checked_pages, help="Such as 1-10,15.")]


def files_in(paths: Iterable[Path]) -> Iterator[Path | Failure]:
    """Each file once. A folder gives all its files but the hidden ones and a saved page's assets."""
    seen = set()
    for path in paths:
        found = list(_walk(path)) if os.path.isdir(path) else [path]  # noqa: PTH112 - this one never raises
        if not found:
            yield Failure(str(path), "the folder has no files")
        for each in found:
            if (identity := each if isinstance(each, Failure) else os.path.realpath(each)) not in seen:
                seen.add(identity)
                yield each


def read_file(path: Path, max_bytes: int) -> bytes | Failure:
    try:
        if path.stat().st_size > max_bytes:
            return Failure(str(path), f"larger than GRANTHA_MAX_DOCUMENT_BYTES ({max_bytes})")
        return path.read_bytes() if path.is_file() else Failure(str(path), "not a regular file")
    except OSError as error:
        return Failure(str(path), error.strerror or "unreadable")


def document_names(names: Iterable[str] | None) -> list[str]:
    """URLs and ids as they are, and paths as URIs."""
    return [name if re.match(r"\w+://|[0-9a-f-]{36}$", name) else uri_of(Path(name)) for name in names or ()]


def shown(url: str) -> str:
    return unquote(urlsplit(url).path) if url.startswith("file:") else url


def _walk(folder: Path) -> Iterator[Path | Failure]:
    try:
        children = sorted(child for child in folder.iterdir() if not child.name.startswith((".", "~$")))
    except OSError as error:
        yield Failure(str(folder), error.strerror or "unreadable")
        return
    assets = {f"{child.stem}_files" for child in children if "htm" in child.suffix.lower()}
    for child in children:
        if not child.is_dir():
            yield from [child] if child.name not in ("Thumbs.db", "desktop.ini") else []
        elif child.name not in assets and not child.is_symlink():
            yield from _walk(child)


def mapped_columns(pairs: list[str] | None) -> dict[str, str]:
    try:
        return parse_map(pairs or ())
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--map") from None


MapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="FIELD=COLUMN", help="A data set's column, such as lyric=pada. May be repeated."
    ),
]
