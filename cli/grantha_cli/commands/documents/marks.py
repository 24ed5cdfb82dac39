"""`grantha mark` and `grantha teach`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from grantha_application import replay as replaying
from grantha_application.deployment import Deployment, deployment, sign
from grantha_application.proofreading import amending
from grantha_application.proofreading.comparing import compared
from grantha_application.proofreading.listing import DocumentMarks, listed
from grantha_application.proofreading.opening import OpenDocument, Proofroom
from grantha_application.proofreading.surveying import questions_of
from grantha_application.proofreading.teaching import forgetting, sentence_of, teaching
from grantha_application.requests.retracting import document_named
from grantha_catalogue.queries.deciding import marks
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.impact import DryRun, show_impact
from grantha_cli.inputs import document_names, shown
from grantha_cli.reading import explanation, lessons, ocr_progress
from grantha_cli.stating import ComposerOption, FormOption, LanguageOption, stated_values
from grantha_cli.terminal import complain, counted, say, table
from grantha_contracts.marks import Marking

app = typer.Typer()

_QUESTIONS_SHOWN = 3


@app.command()
@deciding
def mark(
    document: Annotated[str | None, typer.Argument(help="A URL, path or id.")] = None,
    requests: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ROLE=START]...", help="What the line that starts so is, as in `extract`."),
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Remove the mark with this id. May be repeated.")
    ] = None,
    only_this_line: Annotated[
        bool, typer.Option("--only-this-line", help="Learn nothing from these marks.")
    ] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show each line with its role and why.")] = False,
    composer: ComposerOption = None,
    language: LanguageOption = None,
    form: FormOption = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Mark lines of a stored document, and read it again. The marks are saved as one decision.

    With no marks, list the document's. With no document, list the marked documents.
    """
    steps: list[amending.MarkingStep] = [
        *map(amending.Unmark, remove or ()),
        *(amending.MarkByWords(each, teaches=not only_this_line) for each in requests or ()),
        *(amending.Describe(name, it or "") for name, it in stated_values(composer, language, form).items()),
    ]
    if document is None and (steps or explain):
        raise typer.BadParameter("name the document", param_hint="DOCUMENT")
    with deployment() as deployed:
        if document is None:
            return _list_documents(deployed)
        with deployed.catalogue() as catalogue, ocr_progress(document):
            document_id = document_named(catalogue, document_names([document])[0])
            with Proofroom(deployed.store).open(catalogue, document_id) as opened:
                marking = amending.amended(opened, steps)
                said = amending.saving(catalogue, opened, marking, sign(author, reason)) if steps else []
                if explain:
                    proof = opened.reader.proof(marking)
                    say(*explanation(shown(opened.fetch.url), proof, counts_through=True))
                elif not steps:
                    say(*_marks(listed(opened, marking)))
                say(*_reading(opened, marking))
        if said:
            decide(deployed, said)
    return None


@app.command()
@deciding
def teach(
    source: Annotated[str | None, typer.Argument(help="Such as karnatik.com.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Take the source's habits back.")] = False,
    dry_run: DryRun = False,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Learn a source's habits from its marked documents, for all its documents and its later imports.

    With no source, list the habits that sources have been taught.
    """
    if source is None and (forget or dry_run):
        raise typer.BadParameter("name the source", param_hint="SOURCE")
    with deployment() as deployed:
        with deployed.catalogue() as catalogue:
            if source is None:
                taught = marks.taught(catalogue).items()
                rows = [(name, it.signature.author, sentence_of(h)) for name, it in taught for h in it.habits]
                return say(*table(rows, ("SOURCE", "BY", "HABIT")))
            room, signature = Proofroom(deployed.store), sign(author, reason)
            said = (
                forgetting(catalogue, source, signature)
                if forget
                else teaching(room, catalogue, source, signature)
            )
        say(*(f"{'To forget' if forget else 'To teach'}: {sentence_of(each)}" for each in said.habits))
        show_impact(replaying.dry_run(deployed, said), as_json=False)
        if not dry_run:
            decide(deployed, [said], always_asks=True)
    return None


def _list_documents(deployed: Deployment) -> None:
    with deployed.catalogue() as catalogue:
        rows = [(it.id, shown(it.url), it.marks, it.lost) for it in marks.marked_documents(catalogue)]
    if rows:
        say(*table(rows, ("ID", "DOCUMENT", "MARKS", "LINES GONE")))
    else:
        complain("No document has marks.")


def _marks(found: DocumentMarks) -> Iterator[str]:
    rows = [
        (
            each.id[:8],
            each.line or "gone",
            each.role + ("" if each.teaches else " (only this line)"),
            each.author,
            each.words[:60] + (f" => {each.value}" if each.value else ""),
        )
        for each in found.marks
    ]
    yield from table(rows, ("ID", "LINE", "ROLE", "BY", "WORDS")) if rows else ["It has no marks."]
    yield from (f"Its {field} is stated: {value}." for field, value in found.stated if value)


def _reading(document: OpenDocument, marking: Marking) -> Iterator[str]:
    before, after = document.reader.proof(document.marking), document.reader.proof(marking)
    yield from lessons(after)
    is_changed = marking != document.marking
    songs = (
        compared(before.songs, after.songs).summary
        if is_changed
        else counted(len(after.records), "song") + "."
    )
    yield f"{songs} In doubt: {after.in_doubt}."
    for question in questions_of(after)[:_QUESTIONS_SHOWN]:
        place = f"Line {question.line}, for {counted(question.songs, 'song')}"
        yield f"{place}: “{question.text[:60]}”: {question.asks}"
