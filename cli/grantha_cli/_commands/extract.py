"""`grantha extract`: read documents, with no database."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from grantha_carnatic._pages import Pages
from grantha_carnatic._sources import packaged_rules
from grantha_cli._inputs import Failure, PagesOption, SourceOption, files_in, read_file, uri_of
from grantha_cli._terminal import complain
from grantha_contracts.record import ExtractionRecord
from grantha_extractor._formats.document import Document, Unreadable
from grantha_runtime._settings import Settings

app = typer.Typer()


@app.command()
def extract(
    files: Annotated[list[Path], typer.Argument(help="Files, or folders of them.", readable=False)],
    source: SourceOption = None,
    pages: PagesOption = None,
    output: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write here instead of to stdout.")
    ] = None,
) -> None:
    """Print what documents say, as a JSON array of extraction records."""
    from grantha_extractor._extractor import Extractor

    paths = list(files_in(files))
    if (
        output
        and output.exists()
        and any(isinstance(p, Path) and p.exists() and output.samefile(p) for p in paths)
    ):
        raise typer.BadParameter("it is one of the documents", param_hint="--output")
    if output and not output.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {output.parent}", param_hint="--output")
    limit = Settings().max_document_bytes
    records: list[ExtractionRecord] = []
    failures = 0
    with Extractor() as extractor:

        def read(path: Path) -> list[ExtractionRecord] | Failure:
            if isinstance(data := read_file(path, limit), Failure):
                return data
            try:
                return extractor.extract(
                    Document(data, uri_of(path), source, Pages.parse(pages)), packaged_rules()
                )
            except Unreadable as error:
                return Failure(str(path), str(error))

        for path in paths:
            if isinstance(result := read(path) if isinstance(path, Path) else path, Failure):
                complain(str(result))
                failures += 1
            else:
                records += result
    text = to_json(records, indent=2).decode()
    if not output:
        print(text)
    elif records or not output.exists():  # a run that read nothing doesn't replace an earlier result
        output.write_text(text + "\n", encoding="utf-8")
    raise typer.Exit(1 if failures else 0)
