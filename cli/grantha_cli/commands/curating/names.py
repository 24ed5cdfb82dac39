"""`grantha names` and `grantha reference`: what the names in documents mean."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from grantha_application.deployment import Deployment, deployment, sign
from grantha_application.requests.name_files import Additions
from grantha_carnatic.names.keys import name_key
from grantha_carnatic.names.naming import BadName, Verdict, define
from grantha_carnatic.names.strangers import strangers
from grantha_carnatic.names.tables import Definition
from grantha_catalogue.queries.batches import Batches
from grantha_catalogue.queries.names import waiting_names, witnesses_waiting_for
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import complain, counted, say, table
from grantha_contracts.events.judgements import NameDefined, Signature
from grantha_contracts.identity import NameKind
from grantha_tables.spreadsheet import NotATable

app = typer.Typer()
names = typer.Typer(no_args_is_help=True, help="List the names that didn't resolve, and say what they mean.")
reference = typer.Typer(no_args_is_help=True, help="The ragas, talas, composers and deities that are known.")
app.add_typer(names, name="names")
app.add_typer(reference, name="reference")

_Kind = Annotated[NameKind, typer.Argument()]
_Name = Annotated[str, typer.Argument(help="As a document prints it, in any script or spelling.")]
_Meaning = Annotated[str, typer.Argument(help="An id or a known name.")]
_Composer = Annotated[str | None, typer.Option(help="Only in this composer's works.")]
_Batch = Annotated[
    str | None, typer.Option(help="Only the names in this batch's krithis. Its id, or the start.")
]


@names.command("list")
def list_names(kind: Annotated[NameKind | None, typer.Option()] = None, batch: _Batch = None) -> None:
    """List each unknown or ambiguous name once, with its candidates, best first."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        waiting = waiting_names(catalogue, kind, batch and Batches(catalogue).find(batch))
    if not waiting:
        return complain("No name waits.")
    lines = [
        (
            *(each.kind, each.name, each.status, each.witnesses),
            ", ".join(near.entity.id for near in each.candidates) or None,
            ", ".join(each.composer_ids) or None,
        )
        for each in waiting
    ]
    return say(*table(lines, ["KIND", "NAME", "STATUS", "WITNESSES", "CANDIDATES", "COMPOSERS"]))


@names.command()
@deciding
def alias(
    kind: _Kind,
    name: _Name,
    meaning: _Meaning,
    composer: _Composer = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Make a name stand for something known. This also corrects an earlier decision on the name."""
    _define(sign(author, reason), "alias", kind, name, meaning=meaning, composer=composer)


@names.command()
@deciding
def new(
    kind: _Kind,
    name: _Name,
    mela: Annotated[int | None, typer.Option(min=1, max=72, help="For a raga: its parent scale.")] = None,
    parent: Annotated[str | None, typer.Option(help="For a form of a deity: the deity.")] = None,
    composer: _Composer = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Confirm a name as a new raga, tala, composer or deity."""
    if (mela and kind != "raga") or (parent and kind != "deity"):
        raise typer.BadParameter("only a raga has --mela, and only a deity has --parent")
    _define(sign(author, reason), "new", kind, name, mela=mela, parent=parent, composer=composer)


@names.command()
@deciding
def new_all(
    kind: _Kind,
    batch: _Batch = None,
    but: Annotated[list[str] | None, typer.Option("--except", help="Leave this name. Repeatable.")] = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Confirm as new, in one decision, every waiting name of a kind that is like no known one."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        listed = waiting_names(catalogue, kind, batch and Batches(catalogue).find(batch))
        waiting = {name_key(kind, each.name): each.name for each in listed if each.status != "unsure"}
        for name in dict.fromkeys(but or ()):
            if not waiting.pop(name_key(kind, name), None):
                raise typer.BadParameter(f"no {kind} {name!r} waits.", param_hint="--except")
        found = strangers(catalogue.reference(), kind, waiting.values())
        for name, why in found.left.items():
            complain(f"Left {name}: {why}.")
        if not found.new:
            complain(f"No {kind} waits that is like no known one.")
            raise typer.Exit(1)
        say(*(f"new {kind}  {each.name}" for each in found.new))
        _submit(deployed, found.new, sign(author, reason), always_asks=True)
    complain(f"Confirmed {counted(len(found.new), 'name')}.")


@names.command()
@deciding
def choose(
    kind: _Kind,
    name: _Name,
    meaning: _Meaning,
    composer: _Composer = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Pick one of an ambiguous name's meanings, wherever the source's mela doesn't tell."""
    _define(sign(author, reason), "choose", kind, name, meaning=meaning, composer=composer)


@reference.command("list")
def list_reference(kind: _Kind) -> None:
    """List what is known of one kind, curators' additions included."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        entities = [*map(catalogue.facts().corrected, catalogue.reference().entities(kind))]
    say(*table([(e.id, e.name, e.mela or e.parent_id) for e in entities], ["ID", "NAME", "UNDER"]))


@reference.command("import")
@deciding
def import_reference(
    file: Annotated[
        Path,
        typer.Argument(help="CSV with the column name, and any of kind, mela, aliases, composer, parent."),
    ],
    kind: Annotated[NameKind | None, typer.Option(help="For rows that don't state theirs.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print what would be added.")] = False,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Add a table's names. A row that would change what a name means is reported, and the rest go on."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        additions = Additions(catalogue.reference())
        try:
            additions.read(file, kind)
        except NotATable as why:
            raise typer.BadParameter(f"{file}: {why}.") from None
        for refusal in additions.refusals:
            complain(f"{file}, {refusal}.")
        if additions.definitions and not dry_run:
            _submit(deployed, additions.definitions, sign(author, reason))
    for definition in additions.definitions:
        say(_described(definition))
    added = counted(len(additions.definitions), "name")
    complain(f"{added} {'would be added' if dry_run else 'added'}.")
    raise typer.Exit(1 if additions.refusals else 0)


def _define(signature: Signature, verdict: Verdict, kind: NameKind, name: str, **how: Any) -> None:
    with deployment() as deployed, deployed.catalogue() as catalogue:
        try:
            definition = define(catalogue.reference(), verdict, kind, name, **how)
        except BadName as why:
            raise typer.BadParameter(f"{why}.") from None
        before = witnesses_waiting_for(catalogue, kind, name)
        _submit(deployed, [definition], signature)
        resolved = before - witnesses_waiting_for(catalogue, kind, name)
    say(_described(definition))
    complain(f"Resolved {counted(len(resolved), 'waiting witness')}.")


def _submit(
    deployed: Deployment,
    definitions: Sequence[Definition],
    signature: Signature,
    *,
    always_asks: bool = False,
) -> None:
    events = [NameDefined(**definition._asdict(), signature=signature) for definition in definitions]
    decide(deployed, events, always_asks=always_asks)


def _described(definition: Definition) -> str:
    name, entity, composer_id = definition
    under = (
        f", mela {entity.mela}" if entity.mela else f", under {entity.parent_id}" if entity.parent_id else ""
    )
    scope = f" in works of {composer_id}" if composer_id else ""
    return f"{name} means the {entity.kind} {entity.name} ({entity.id}{under}){scope}"
