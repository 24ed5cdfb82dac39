"""Stating what whole documents leave out: their composer, their language or their form."""

from collections.abc import Mapping, Sequence

from grantha_carnatic.music.forms import FORMS, form_named
from grantha_carnatic.text.language import language_named
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding import marks
from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.marking import DocumentDescribed, StatedField

_LONGEST_NAME = 200


def stated_value(field: StatedField, text: str) -> str | None:
    """The value as it is stored, or None for a blank text. Raises ValueError."""
    if not (text := " ".join(text.split())):
        return None
    if len(text) > _LONGEST_NAME or not text.isprintable():
        raise ValueError(f"give the {field} in at most {_LONGEST_NAME} printable characters")
    if field == "composer":
        return text
    if value := language_named(text) if field == "language" else form_named(text):
        return value
    known = "Telugu, Sanskrit or ta" if field == "language" else ", ".join(FORMS).lower()
    raise ValueError(f"{text!r} is no {field} that is known. Give one such as {known}")


def describing(
    catalogue: Catalogue,
    document_ids: Sequence[str],
    values: Mapping[StatedField, str | None],
    signature: Signature,
) -> list[DocumentDescribed]:
    """The statements that give each document these values. A value of None takes a statement back."""
    standing = {(each.document_id, each.field): each for each in marks.descriptions(catalogue, document_ids)}
    said = []
    for key in document_ids:
        for field, value in values.items():
            was = standing.get((key, field))
            if value and not (was and was.value == value):
                said.append(DocumentDescribed(document_id=key, field=field, value=value, signature=signature))
            elif was and not value:
                said.append(was.but(is_withdrawn=True, signature=signature))
    return said
