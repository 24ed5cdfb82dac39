"""`grantha import`: files, folders and URLs into the pipeline."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit
from urllib.request import url2pathname

import typer

from grantha_catalogue.urls import canonical_url, document_at
from grantha_cli.deployment import deployment
from grantha_cli.importing import run_import
from grantha_cli.inputs import Failure, PagesOption, SourceOption, files_in, read_file, uri_of
from grantha_cli.terminal import complain
from grantha_contracts.events.fetching import Blob, ImportRequested
from grantha_contracts.ids import document_id
from grantha_runtime.blobs import blob_of
from grantha_runtime.settings import Settings

app = typer.Typer()

_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]*://", re.IGNORECASE)


@app.command("import")
def import_documents(
    names: Annotated[list[str], typer.Argument(metavar="PATH|URL...")],
    source: SourceOption = None,
    pages: PagesOption = None,
    plan: Annotated[bool, typer.Option("--plan", help="Only print the requests, as JSON Lines.")] = False,
) -> None:
    """Read documents into the catalogue, and wait until all is settled."""
    refused: list[Failure] = []

    def requests(keep: Callable[[bytes], Blob]) -> list[ImportRequested]:
        unique = {}
        for each in _requests(names, keep):
            if isinstance(each, Failure):
                complain(str(each))
                refused.append(each)
            else:
                unique[each.document_id] = each.but(source_name=source, pages=pages)
        return list(unique.values())

    if plan:
        for request in requests(blob_of):
            print(request.model_dump_json())
        raise typer.Exit(1 if refused else 0)
    with deployment() as deployed:
        is_whole = run_import(deployed, requests(deployed.store.blobs.put), refused)
    raise typer.Exit(0 if is_whole else 1)


def _requests(names: list[str], keep: Callable[[bytes], Blob]) -> Iterator[ImportRequested | Failure]:
    limit = Settings().max_document_bytes
    paths = []
    for name in names:
        if not name.strip():
            yield Failure(repr(name), "an empty name is no file")
        elif _URL.match(name.strip()):
            try:
                url = canonical_url(name)
                yield ImportRequested(document_id=document_at(url), url=url)
            except ValueError as error:
                yield Failure(name, str(error))
        else:
            paths.append(Path(url2pathname(urlsplit(name).path) if name.startswith("file:/") else name))
    for path in files_in(paths):
        if isinstance(path, Failure):
            yield path
        elif isinstance(data := read_file(path, limit), Failure):
            yield data
        else:
            yield ImportRequested(document_id=document_id(uri_of(path)), url=uri_of(path), upload=keep(data))
