"""`grantha import`: files, folders, manifests and URLs into the pipeline."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit
from urllib.request import url2pathname

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.files import uri_of
from grantha_application.proofreading.describing import describing
from grantha_application.requests.imports import Intake
from grantha_catalogue.queries import documents
from grantha_cli.deciding import Author, decide
from grantha_cli.importing import Wait, run_batch
from grantha_cli.inputs import (
    Failure,
    MapOption,
    PagesOption,
    SourceOption,
    files_in,
    mapped_columns,
    read_file,
)
from grantha_cli.stating import ComposerOption, FormOption, LanguageOption, stated_values
from grantha_cli.terminal import complain
from grantha_runtime.settings import Settings
from grantha_runtime.storage.blobs import blob_of
from grantha_tables.manifests import is_manifest

app = typer.Typer()

_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]*://", re.IGNORECASE)


@app.command("import")
def import_documents(
    names: Annotated[list[str], typer.Argument(metavar="PATH|URL|MANIFEST...")],
    source: SourceOption = None,
    pages: PagesOption = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Only print the requests, as JSON Lines. No store is opened.")
    ] = False,
    wait: Wait = True,
    author: Author = None,
    columns: MapOption = None,
    composer: ComposerOption = None,
    language: LanguageOption = None,
    form: FormOption = None,
) -> None:
    """Read documents into the catalogue, and wait until the import is done."""
    mapped, stated = mapped_columns(columns), stated_values(composer, language, form)
    if plan:
        intake = _taken_in(names, Intake(blob_of, source, pages, columns=mapped))
        for request in intake.requests:
            print(request.model_dump_json(exclude={"place"}))
        for skipped in intake.skipped:
            complain(f"{skipped.place}: {skipped.reason}")
        raise typer.Exit(int(any(skipped.failed for skipped in intake.skipped)))
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            intake = Intake(deployed.store.blobs.put, source, pages, columns=mapped, catalogue=catalogue)
            ids = [each.document_id for each in _taken_in(names, intake).requests]
            described = describing(catalogue, ids, stated, sign(author)) if stated else []
            has_an_effect = bool(described and documents.ids_among(catalogue, ids))
        if described and not wait:
            deployed.store.submit(described)
        elif has_an_effect:
            decide(deployed, described)
        elif described:  # a decision of its own, so that it is in force at the first reading
            deployed.carry_out(described)
        is_whole = run_batch(deployed, intake.submission(sign(author), ", ".join(names)), wait=wait)
    raise typer.Exit(0 if is_whole else 1)


def _taken_in(names: list[str], intake: Intake) -> Intake:
    limit = Settings().max_document_bytes
    paths = []
    for name in dict.fromkeys(names):
        if not name.strip():
            intake.skip(repr(name), "an empty name is no file")
        elif _URL.match(name.strip()):
            intake.add_url(name)
        else:
            paths.append(_path(name))
    for path in files_in(paths):
        if isinstance(path, Failure):
            intake.skip(*path)
        elif isinstance(data := read_file(path, limit), Failure):
            intake.skip(*data)
        elif is_manifest(path.name, data, intake.columns):
            intake.add_manifest(str(path), data, partial(_beside, path, limit))
        else:
            intake.add_file(uri_of(path), data)
    return intake


def _beside(manifest: Path, limit: int, name: str) -> tuple[str, bytes]:
    """Reads the file that a row names. A relative path starts at the manifest's folder."""
    path = manifest.parent / _path(name.replace("\\", "/"))
    if isinstance(data := read_file(path, limit), Failure):
        raise ValueError(f"{name!r} is no URL, and no file that can be read: {data.reason}")
    return uri_of(path), data


def _path(name: str) -> Path:
    return Path(url2pathname(urlsplit(name).path) if name.startswith("file:/") else name)
