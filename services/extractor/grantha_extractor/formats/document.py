"""What the readers are given, and how they refuse it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grantha_carnatic.documents.pages import Pages
from grantha_contracts.marks import Marking
from grantha_extractor.settings import ExtractorSettings


@dataclass(frozen=True)
class Document:
    data: bytes
    url: str
    """Where it came from: a `file:` URI for a local file."""
    requested_source: str | None = None
    pages: Pages = field(default_factory=Pages)
    content_type: str | None = None
    """The Content-Type header that it was served with."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a data set: the field that each oddly named column holds."""
    marking: Marking = field(default_factory=Marking)
    drawings: dict[int, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """A short PDF's reader leaves each page's `Drawing` here, by its index, for the reader of notation."""


class Unreadable(Exception):
    """This document can't be read. The message gives the cause, and the remedy if there is one."""


class NoComposition(Unreadable):
    """Its lines were read, but they make no song. Marks may find some."""


def refuse_past(settings: ExtractorSettings, limit: str, amount: int, unit: str) -> None:
    if amount > (most := getattr(settings, limit)):
        raise Unreadable(f"it has {amount:,} {unit}, past the limit of {most:,} (GRANTHA_{limit.upper()})")
