"""`grantha duplicates`, `merge`, `unmerge` and `split`: deciding which witnesses are one work."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import typer

from grantha_application.deployment import Deployment, deployment, sign
from grantha_application.parting import splitting, unmerging
from grantha_application.requests.decisions import judgements
from grantha_carnatic.records.titles import heading_of
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.witnesses import (
    Attested,
    Attester,
    attested,
    evidence,
    krithis_of,
    possible_duplicates,
)
from grantha_cli.commands.looking.inspect import KrithiName
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import complain, say, table
from grantha_contracts.events.judgements import Signature, WitnessesJudged
from grantha_contracts.payload import Payload

app = typer.Typer()
duplicates = typer.Typer(no_args_is_help=True, help="List krithis that may be one work, and judge them.")
app.add_typer(duplicates, name="duplicates")

_Judgement = Literal["same", "different"]
_SHORTEST_PREFIX = 4


@duplicates.command("list")
def list_duplicates() -> None:
    """List each pair once, the likeliest first, with the evidence."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        pairs = possible_duplicates(catalogue)
        krithis = {
            row.id: _cells(row) for row in attested(catalogue, [i for pair in pairs for i in pair[:2]])
        }
    if not pairs:
        complain("No possible duplicate waits.")
    for pair in pairs:
        both = [(key[:8], *krithis[key][1:]) for key in pair[:2] if key in krithis]
        say(f"{pair.similarity:.0%}: {pair.reasons[0]}", *table(both, indent="  "))
        say("  " + "; ".join(pair.reasons[1:]), "")


@duplicates.command()
@deciding
def same(first: KrithiName, second: KrithiName, reason: Reason = None, author: Author = None) -> None:
    """Judge two krithis one work, which merges them."""
    _judge_krithis([first, second], "same", sign(author, reason))


@duplicates.command()
@deciding
def different(first: KrithiName, second: KrithiName, reason: Reason = None, author: Author = None) -> None:
    """Judge two krithis different works. No later witness or replay will join them."""
    _judge_krithis([first, second], "different", sign(author, reason))


@app.command()
@deciding
def merge(
    krithis: Annotated[list[str], typer.Argument(metavar="KRITHI...", help="Ids, their starts, or titles.")],
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Make krithis one. The one with most witnesses keeps its id, and the others redirect to it."""
    _judge_krithis(krithis, "same", sign(author, reason))


@app.command()
@deciding
def split(
    krithi: KrithiName,
    witnesses: Annotated[list[str], typer.Argument(help="Witness ids, their starts, or sources' names.")],
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Part some witnesses from the rest of a krithi. The rest keeps its id, edits and approval."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        members = _witnesses(catalogue, krithi_id := catalogue.find(krithi))
        leaving = {witness for name in witnesses for witness in _named(members, name)}
        staying = {member.witness_id for member in members} - leaving
        if not staying:
            raise typer.BadParameter("that is every witness of the krithi. Leave at least one.")
        _carry_out(deployed, splitting(catalogue, krithi_id, leaving, staying, sign(author, reason)))


@app.command()
@deciding
def unmerge(
    krithi: Annotated[str, typer.Argument(help="The id that was merged away, or its start.")],
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Undo a merge. Both krithis get back their ids, edits, approvals and states."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        merged_id = catalogue.find(krithi, follow=False)
        _carry_out(deployed, unmerging(deployed.store, catalogue, merged_id, sign(author, reason)))


def _judge_krithis(krithis: Sequence[str], judgement: _Judgement, signature: Signature) -> None:
    with deployment() as deployed, deployed.catalogue() as catalogue:
        ids = dict.fromkeys(map(catalogue.find, krithis))
        sides = [[member.witness_id for member in _witnesses(catalogue, each)] for each in ids]
        if len(sides) < 2:
            raise typer.BadParameter(
                "these name only one krithi. To part its witnesses, use `grantha split`."
            )
        _carry_out(deployed, judgements(sides, judgement, signature))


def _carry_out(deployed: Deployment, pairs: Sequence[Payload]) -> None:
    decide(deployed, pairs)
    with deployed.catalogue() as catalogue:
        judged = [
            witness for pair in pairs if isinstance(pair, WitnessesJudged) for witness in pair.witness_ids
        ]
        say(*table(map(_cells, attested(catalogue, krithis_of(catalogue, judged)))))


def _cells(krithi: Attested) -> tuple[str | None, ...]:
    sources = ", ".join(sorted({witness.source_name for witness in krithi.witnesses}))
    return krithi.id, heading_of(krithi), krithi.composer, krithi.raga, sources or None


def _witnesses(catalogue: Catalogue, krithi_id: str) -> list[Attester]:
    if members := evidence(catalogue, krithi_id):
        return members
    raise typer.BadParameter(f"krithi {krithi_id} is withdrawn: no witness attests it.")


def _named(members: Sequence[Attester], name: str) -> Iterable[str]:
    wanted = name.strip().lower()
    by_source = [member.witness_id for member in members if member.source_name == wanted]
    by_id = [member.witness_id for member in members if member.witness_id.startswith(wanted)]
    if by_source or (len(by_id) == 1 and len(wanted) >= _SHORTEST_PREFIX):
        return by_source or by_id
    choices = "\n".join(table(members, indent="  "))
    raise typer.BadParameter(f"{name!r} is not one of the krithi's witnesses:\n{choices}")
