"""`grantha transliterate`: any text in another of the six scripts."""

import sys
from enum import StrEnum
from typing import Annotated, cast, get_args

import typer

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
) -> None:
    """Write a text in other scripts. Latin is written in ISO 15919."""
    text = " ".join(words) if words else _standard_input()
    try:
        scheme = SCHEMES[source] if source else detect_scheme(text)
    except InexactSpelling as why:
        message = f"{why}. If the text is exact as it stands, name its scheme with --from."
        raise typer.BadParameter(message, param_hint="TEXT") from None
    scripts = [target.value for target in targets or _Target if targets or target != scheme.script]
    for script in scripts:
        written = transliterate(text, scheme, cast(Script, script))
        typer.echo(written if len(scripts) == 1 else f"[{script}]\n{written}")


def _standard_input() -> str:
    try:
        return "\n".join(sys.stdin.buffer.read().decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise typer.BadParameter(
            "standard input is not UTF-8. Save it as UTF-8.", param_hint="TEXT"
        ) from None
