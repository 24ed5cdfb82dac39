"""`grantha transliterate`: any text in another of the six scripts."""

import sys
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Annotated, cast, get_args

import typer

from grantha_carnatic.spelling import edit, written
from grantha_carnatic.text.language import language_named
from grantha_carnatic.text.transliteration import SCHEMES, InexactSpelling, detect_scheme, transliterate
from grantha_contracts.record import Script

app = typer.Typer()

_Target = StrEnum("_Target", get_args(Script))  # type: ignore[misc]
_Source = StrEnum("_Source", list(SCHEMES))  # type: ignore[misc]


@app.command("transliterate")
def transliterate_text(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]...", help="Read from standard input if not given.")
    ] = None,
    targets: Annotated[
        list[_Target] | None, typer.Option("--to", help="May be repeated. Default: the five other scripts.")
    ] = None,
    source: Annotated[_Source | None, typer.Option("--from", help="Default: detected from the text.")] = None,
    language: Annotated[
        str | None,
        typer.Option(help="Edit the text as a lyric in this language. It may then be spelt casually."),
    ] = None,
) -> None:
    """Write a text in other scripts. Latin is written in ISO 15919."""
    text = " ".join(words) if words else _standard_input()
    own, write = _as_edited(text, language, source) if language else _letter_for_letter(text, source)
    scripts = [target.value for target in targets or _Target if targets or target != own]
    for script in scripts:
        converted = write(cast(Script, script))
        typer.echo(converted if len(scripts) == 1 else f"[{script}]\n{converted}")


def _letter_for_letter(text: str, source: str | None) -> tuple[Script, Callable[[Script], str]]:
    try:
        scheme = SCHEMES[source] if source else detect_scheme(text)
    except InexactSpelling as why:
        message = (
            f"{why}. If the text is exact as it stands, name its scheme with --from. If not, give --language."
        )
        raise typer.BadParameter(message, param_hint="TEXT") from None
    return scheme.script, partial(transliterate, text, scheme)


def _as_edited(text: str, language: str, source: str | None) -> tuple[None, Callable[[Script], str]]:
    if source:
        raise typer.BadParameter("an edited text's scheme is always detected.", param_hint="--from")
    if not (code := language_named(language)):
        raise typer.BadParameter(
            f"{language!r} is not a known language, such as Telugu or te.", param_hint="--language"
        )
    return None, partial(written, edit([text], code).sections[0], language=code)


def _standard_input() -> str:
    try:
        return "\n".join(sys.stdin.buffer.read().decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise typer.BadParameter(
            "standard input is not UTF-8. Save it as UTF-8.", param_hint="TEXT"
        ) from None
