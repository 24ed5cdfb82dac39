"""The options by which a command states what whole documents leave out."""

from typing import Annotated

import typer

from grantha_application.proofreading.describing import stated_value
from grantha_contracts.events.marking import StatedField

ComposerOption = Annotated[
    str | None, typer.Option("--composer", help="The composer of each song that names none.")
]
LanguageOption = Annotated[
    str | None, typer.Option("--language", help="Such as Telugu, for each song that names none.")
]
FormOption = Annotated[
    str | None, typer.Option("--form", help="Such as varnam, for each song that names none.")
]


def stated_values(
    composer: str | None, language: str | None, form: str | None
) -> dict[StatedField, str | None]:
    """The options that are given. An empty one takes an earlier statement back."""
    given: dict[StatedField, str | None] = {"composer": composer, "language": language, "form": form}
    return {field: _checked(field, text) for field, text in given.items() if text is not None}


def _checked(field: StatedField, text: str) -> str | None:
    try:
        return stated_value(field, text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=f"--{field}") from None
