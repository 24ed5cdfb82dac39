"""Commands that only read: `status`, `list`, `show`, `export` and `digest`."""

import sys
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, get_args

import typer

from grantha_application.deployment import deployment
from grantha_carnatic.records.titles import heading_of
from grantha_catalogue.exports.formats import FORMATS, FormatName
from grantha_catalogue.exports.lines import all_lines, entry_line, krithi_line
from grantha_catalogue.queries import canon, failures, lineage, operations, samples
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.deciding import marks
from grantha_catalogue.queries.witnesses import attested
from grantha_catalogue.reports import digest as digests
from grantha_cli.inputs import shown
from grantha_cli.sheet import Sheet, approved, krithi_sheet, lineage_lines
from grantha_cli.terminal import say, table
from grantha_contracts.record import Script
from grantha_contracts.standing import Assurance
from grantha_runtime.delivery import ledger
from grantha_runtime.operations.backup import last_backup

app = typer.Typer()


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(
            "give an ISO 8601 time, such as 2026-03-01 or 2026-03-01T18:30+05:30"
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


AsOf = Annotated[
    datetime | None,
    typer.Option(parser=_moment, metavar="TIME", help="The canon as it was then. ISO 8601; UTC if no zone."),
]
KrithiName = Annotated[str, typer.Argument(metavar="KRITHI", help="An id, its start, or a title.")]


@app.command()
def status() -> None:
    """Count what is held, what waits and what failed."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        counts = operations.totals(catalogue).items()
        waiting = ", ".join(
            f"{service} {count}" for service, count in sorted(ledger.backlog(catalogue.db).items())
        )
        backup = last_backup(catalogue.db)
        backed_up = f"{backup[0]:%F %R} UTC, to {backup[1]}" if backup else "none recorded"
        rows = [("log", deployed.store.log.name), *counts, ("backlog", waiting or "none")]
        say(*table([*rows, ("last backup", backed_up)]))
        for row in failures.failed(catalogue):
            say(f"failed: {shown(row.url)}: {row.failure}")
        for marked in (each for each in marks.marked_documents(catalogue) if each.lost):
            say(f"marked lines gone: {shown(marked.url)}: {marked.lost} of {marked.marks}")


@app.command("list")
def list_krithis() -> None:
    """List every live krithi."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        say(*listing(catalogue))


def listing(catalogue: Catalogue) -> list[str]:
    rows = (
        (k.id[:8], k.state, heading_of(k), k.composer, k.raga, len(k.witnesses)) for k in attested(catalogue)
    )
    return table(rows, ("ID", "STATE", "TITLE", "COMPOSER", "RAGA", "WITNESSES"))


@app.command()
def show(
    name: KrithiName,
    script: Annotated[
        Script | None, typer.Option(help="Every text in this script, instead of the best in each.")
    ] = None,
    as_of: AsOf = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print its line of `export --all` instead.")
    ] = False,
) -> None:
    """Show a krithi, with the document behind each field, the vote and the apparatus."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        if not as_of:
            krithi = catalogue.krithi(catalogue.find(name))
            if as_json:
                return print(krithi_line(krithi))
            sheet = krithi_sheet(krithi, script, samples.faults_of(catalogue, krithi.id))
            return say(*sheet, *lineage_lines(lineage.links(catalogue, krithi.id)))
        krithi_id = catalogue.find(name, follow=False)
        if not (found := list(canon.everything(catalogue, as_of, krithi_id))):
            raise NotFound(f"Krithi {krithi_id} was not in the canon at {as_of.isoformat()}.")
    published, at = found[0].published, found[0].at
    if as_json:
        return print(entry_line(found[0]))
    state = f"{krithi_id}  revision {published.revision} of {at.isoformat()}{approved(published.approval)}"
    return say(heading_of(published.composition), state, "", *Sheet(published.composition).record(script))


@app.command()
def export(
    everything: Annotated[bool, typer.Option("--all", help="Every live krithi, with its evidence.")] = False,
    as_of: AsOf = None,
    format_name: Annotated[FormatName, typer.Option("--format", help="Of the published canon.")] = "jsonl",
    output: Annotated[Path | None, typer.Option(dir_okay=False, help="Default: standard output.")] = None,
    assurance: Annotated[
        list[str] | None, typer.Option(help="Only `rule`, `bulk`, `sampled` or `read`. May be repeated.")
    ] = None,
    corroborated: Annotated[
        bool, typer.Option("--corroborated", help="Only what independent sources agree on.")
    ] = False,
) -> None:
    """Print the published canon in id order: as JSON Lines, TEI, CSV or SQLite."""
    if everything and (as_of or assurance or corroborated or format_name != "jsonl"):
        raise typer.BadParameter(
            "--as-of, --format and the filters give the published canon, so leave out --all"
        )
    if not {*get_args(Assurance)}.issuperset(assurance or ()):
        raise typer.BadParameter("give rule, bulk, sampled or read", param_hint="--assurance")
    if format_name == "sqlite" and not output and sys.stdout.isatty():
        raise typer.BadParameter("a database needs a file", param_hint="--output")
    with (
        deployment() as deployed,
        deployed.catalogue() as catalogue,
        output.open("wb") if output else nullcontext(sys.stdout.buffer) as file,
    ):
        if everything:
            file.writelines(f"{line}\n".encode(errors="replace") for line in all_lines(catalogue))
        else:
            entries = canon.everything(catalogue, as_of)
            FORMATS[format_name].write((e for e in entries if _is_wanted(e, assurance, corroborated)), file)


def _is_wanted(entry: canon.CanonEntry, assurances: list[str] | None, corroborated: bool) -> bool:
    event = entry.published
    return (not assurances or event.assurance in assurances) and (event.corroborated or not corroborated)


@app.command()
def digest() -> None:
    """Print one hash of groupings, votes and proposals, to compare two runs."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        print(digests.digest(catalogue))
