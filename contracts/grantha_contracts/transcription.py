"""A composition that a person typed from a printed book: a document to import like any other."""

from typing import Annotated, Literal

from pydantic import ConfigDict, StringConstraints

from grantha_contracts.model import Model

Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Transcription(Model):
    """A krithi as typed from a book. People write this file, so an unknown field is refused as a mistake."""

    model_config = ConfigDict(extra="forbid", defer_build=False)

    format: Literal["grantha.transcription.v1"] = "grantha.transcription.v1"
    source: Filled
    """The book's short name. Each source has one vote, and the rules give it its tier."""
    citation: Filled
    """Author, title, edition and page."""
    title: Filled
    lyric: Filled
    """With its section headings, in one script or several, as in a text file."""
    composer: str | None = None
    raga: str | None = None
    tala: str | None = None
    language: str | None = None
    """By name or by ISO 639-1 code."""
    form: str | None = None
    deity: str | None = None
    temple: str | None = None
    temple_location: str | None = None
    typed_by: str | None = None
