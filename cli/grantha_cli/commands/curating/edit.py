"""`grantha review edit`: a curator's changes to one krithi's record."""

from collections.abc import Iterator
from typing import Annotated, Any, get_args

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.requests.decisions import decision_on
from grantha_application.requests.editing import DETAILS, basis_for, editing, on_the_screen
from grantha_carnatic.editing import EditError, edited, landings, with_changes
from grantha_carnatic.editing.describing import named
from grantha_carnatic.editing.effects import changed_by_edits
from grantha_carnatic.editing.notation import typed
from grantha_carnatic.names.naming import BadName
from grantha_catalogue.queries.catalogue import Conflict, Krithi
from grantha_cli.commands.curating.review import Seen, app as app, decide_on, review as review
from grantha_cli.commands.looking.inspect import KrithiName
from grantha_cli.deciding import Author, Reason, deciding
from grantha_cli.sheet import Sheet, difference_lines
from grantha_cli.terminal import say
from grantha_contracts.composition import Composition
from grantha_contracts.events.judgements import Signature
from grantha_contracts.record import Script, SectionType
from grantha_contracts.standing import Change, EditableField

_OPTIONS = {
    "section_order": "--section",
    "witness_id": "--witness",
    "section_type": "--type",
    "line": "--line",
    "last_line": "--last-line",
    "to_section": "--to",
    "to_line": "--to-line",
    "row": "--row",
    "passage": "--passage",
}
_NEEDED = {"text": "section_order", "boundary": "section_order", "school": "witness_id"}
_WITHOUT_A_VALUE = (
    *("removeSection", "joinSection", "sectionType", "moveSection", "moveLines"),
    *("takeWitness", "placePassage", "dropPassage"),
)
_WITH_OR_WITHOUT = ("addSection", "splitSection", "madhyamakala")


def _number(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar="N")


@review.command()
@deciding
def edit(
    name: KrithiName,
    field: Annotated[EditableField, typer.Argument()],
    value: Annotated[str | None, typer.Argument(help="An empty value clears the field.")] = None,
    section: Annotated[int | None, _number("The section, as `review edits` numbers it.")] = None,
    script: Annotated[Script | None, typer.Option(help="Whose lines are meant. For `text`: latin.")] = None,
    witness: Annotated[str | None, typer.Option(help="A witness's id, or its start.")] = None,
    kind: Annotated[str | None, typer.Option("--type", help="Of a section, such as anupallavi.")] = None,
    line: Annotated[int | None, _number("The line at which to split, to mark or to start moving.")] = None,
    last_line: Annotated[int | None, _number("The last of the lines to move.")] = None,
    to: Annotated[int | None, _number("The section to move to.")] = None,
    to_line: Annotated[int | None, _number("The line there before which the lines go.")] = None,
    row: Annotated[int | None, _number("For `notationRow`.")] = None,
    passage: Annotated[int | None, _number("Which unplaced passage. Default: the first.")] = None,
    revert: Annotated[bool, typer.Option("--revert", help="Take back the edit of this field.")] = False,
    number: Annotated[int | None, _number("With --revert: which edit, as `review edits` lists.")] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Only show what would change.")] = False,
    seen: Seen = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Set a field, correct a text, rearrange the sections, take a witness's text or mend the notation."""
    asked = Change(
        field=field,
        value=value,
        section_order=section,
        script=script,
        witness_id=witness,
        section_type=_section_type(kind),
        line=line,
        last_line=last_line,
        to_section=to,
        to_line=to_line,
        row=row,
        passage=passage,
        revert=revert,
        edit_number=number,
    )
    _check(asked)
    with deployment() as deployed, deployed.catalogue() as catalogue:
        krithi = catalogue.krithi(catalogue.find(name))
        try:
            change = editing(catalogue, krithi, asked.but(witness_id=witness and _witness(krithi, witness)))
        except BadName as why:
            raise typer.BadParameter(f"{why}. See `grantha names`.") from None
        if preview:
            return say(*_previewed(krithi, change, sign(author, reason)))
        decision = decision_on(krithi, "edit", sign(author, reason), seen=seen, changes=[change])
        return decide_on(deployed, [decision])


@review.command("edits")
def list_edits(name: KrithiName) -> None:
    """Show the record that an edit is made on, with the numbers of its lines and rows, and its edits."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        krithi = catalogue.krithi(catalogue.find(name))
    basis, edits = _basis(krithi), krithi.standing.edits if krithi.standing else ()
    record = edited(basis, edits)
    say(record.title or "(untitled)", "", *Sheet(record, numbers_lines=True).record(), *_rows(record))
    say("", "Edits" if edits else "It has no edits.")
    for number, (each, _, why_not) in enumerate(landings(basis, edits), 1):
        say(
            f"  {number}  {each.field}: {each.signature.author}'s {named(each)}"
            + f" has no place: {why_not}" * bool(why_not)
        )


def _check(asked: Change) -> None:
    field, has_value = asked.field, asked.value is not None
    if has_value and (asked.revert or field in _WITHOUT_A_VALUE):
        raise typer.BadParameter(
            "give a value or --revert, but not both" if asked.revert else f"`{field}` takes no value"
        )
    if not (has_value or asked.revert or field in (*_WITHOUT_A_VALUE, *_WITH_OR_WITHOUT)):
        raise typer.BadParameter("give a value or --revert, but not both")
    if asked.edit_number is not None and not asked.revert:
        raise typer.BadParameter("it goes with --revert", param_hint="--number")
    for detail, option in _OPTIONS.items():
        is_given = getattr(asked, detail) is not None
        if is_given and detail not in DETAILS.get(field, ()):
            raise typer.BadParameter(f"`{field}` has no use for it", param_hint=option)
        if not is_given and _NEEDED.get(field) == detail and asked.edit_number is None:
            raise typer.BadParameter(f"`{field}` needs it", param_hint=option)


def _section_type(name: str | None) -> Any:
    kind = name and name.upper().replace("-", "_").replace(" ", "_")
    if name is not None and kind not in get_args(SectionType):
        raise typer.BadParameter(
            f"{kind} is not one of {', '.join(get_args(SectionType))}", param_hint="--type"
        )
    return kind


def _witness(krithi: Krithi, start: str) -> str:
    record = on_the_screen(krithi)
    ids = [each.id for each in record.witnesses if each.id.startswith(start)] if record else []
    ids = ids or [key for key, siglum in (Sheet(record).sigla if record else {}).items() if siglum == start]
    return ids[0] if len(ids) == 1 else start


def _basis(krithi: Krithi) -> Composition:
    if basis := basis_for(krithi):
        return basis
    raise Conflict("It has no record to edit.")


def _previewed(krithi: Krithi, change: Change, signature: Signature) -> Iterator[str]:
    basis, edits = _basis(krithi), krithi.standing.edits if krithi.standing else ()
    try:
        after = edited(basis, with_changes(basis, edits, [change], signature))
    except EditError as why:
        raise Conflict(f"It would be refused: {why}.") from None
    return difference_lines(changed_by_edits(edited(basis, edits), after), indent="")


def _rows(record: Composition) -> Iterator[str]:
    for sheet in record.notation:
        yield from ("", f"Rows of the witness {sheet.attribution.witness_id}")
        for number, row in enumerate(sheet.rows, 1):
            yield f"  {number:>3}  section {row.section_order or '-'}  {typed(row)}"
