"""`grantha words`: proofreading the edited texts, a word at a time."""

from collections.abc import Callable
from typing import Annotated

import typer

from grantha_application.deployment import deployment, sign
from grantha_application.proofreading.words import BadRuling, language_code, ruling, withdrawal
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding.words import doubtful
from grantha_cli.deciding import Author, Reason, decide, deciding
from grantha_cli.terminal import complain, say, table
from grantha_contracts.events.spelling import WordRuled

app = typer.Typer()
words = typer.Typer(no_args_is_help=True, help="List doubtful words, and rule on each once.")
app.add_typer(words, name="words")

_Word = Annotated[str, typer.Argument(help="As the edited Latin text spells it.")]
_Language = Annotated[str | None, typer.Option(help="Such as Telugu or te; und for lyrics that have none.")]


@words.command("list")
def list_words(
    language: _Language = None, limit: Annotated[int, typer.Option(min=1, max=10**6)] = 50
) -> None:
    """List the doubtful words, those that most krithis have first."""
    try:
        code = language_code(language) if language else ""
    except BadRuling as why:
        raise typer.BadParameter(str(why), param_hint="--language") from None
    with deployment() as deployed, deployed.catalogue() as catalogue:
        page = doubtful(catalogue, code, 0, limit)
    if not page.total:
        return complain("No word is in doubt.")
    rows = [
        (
            each.krithis,
            each.language or "und",
            each.word,
            ", ".join(each.suggestions) or ("(no script can have it)" if each.is_ill_formed else None),
            each.examples[0].line,
        )
        for each in page.items
    ]
    say(*table(rows, ("KRITHIS", "LANGUAGE", "WORD", "PERHAPS", "AS IN")))
    return complain(f"{page.total - limit} more are not listed.") if page.total > limit else None


@words.command("ruled")
def list_rulings() -> None:
    """List the rulings in force, the latest first."""
    with deployment() as deployed, deployed.catalogue() as catalogue:
        ruled = catalogue.word_rulings()
    if not ruled:
        return complain("No one has ruled on a word.")
    rows = [(e.language or "und", e.word, e.spelling, e.signature.author, e.signature.reason) for e in ruled]
    return say(*table(rows, ("LANGUAGE", "WORD", "SPELLING", "BY", "WHY")))


@words.command()
@deciding
def rule(
    word: _Word,
    spelling: Annotated[
        str, typer.Argument(help="In ISO 15919 or an Indic script. The word again if it is right.")
    ],
    language: _Language = None,
    reason: Reason = None,
    author: Author = None,
) -> None:
    """Say how a word is spelt in every krithi of its language, now and later."""
    _decide(lambda catalogue: ruling(catalogue, word, spelling, language, sign(author, reason)))


@words.command()
@deciding
def withdraw(word: _Word, language: _Language = None, reason: Reason = None, author: Author = None) -> None:
    """Take a ruling back."""
    _decide(lambda catalogue: withdrawal(catalogue, word, language, sign(author, reason)))


def _decide(event_for: Callable[[Catalogue], WordRuled]) -> None:
    with deployment() as deployed:
        try:
            with deployed.catalogue() as catalogue:
                said = event_for(catalogue)
        except BadRuling as why:
            raise typer.BadParameter(str(why)) from None
        decide(deployed, [said])
