"""A document as the readers take it before any mark. It can be kept, so that OCR is not run again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

from pydantic import TypeAdapter

from grantha_contracts.rules import Rules, Source
from grantha_extractor.formats.detection import passages_of
from grantha_extractor.formats.document import Document
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.text.cleaning import CLEANED, clean_lines
from grantha_extractor.text.lines import Line, Passage


@dataclass(frozen=True)
class Draft:
    source: Source
    passages: list[Passage]
    """Between them they hold each of the document's lines once, numbered from 1."""

    @property
    def lines(self) -> list[Line]:
        return [line for passage in self.passages for line in passage.with_surroundings]

    def to_bytes(self) -> bytes:
        """Only the same readers can use the bytes again: see `edition_of_readers`."""
        return _adapter().dump_json(self)

    @staticmethod
    def from_bytes(data: bytes) -> "Draft":
        return _adapter().validate_json(data)


def draft_of(document: Document, rules: Rules, settings: ExtractorSettings) -> Draft:
    source, passages = passages_of(document, rules, settings)
    numbers = count(1)
    return Draft(source, [_numbered(passage, numbers) for passage in passages])


def _numbered(passage: Passage, numbers: Iterable[int]) -> Passage:
    if not passage.bodies:  # the general reader has cleaned its own
        lines, removed = clean_lines(passage.lines)
        passage = replace(passage, lines=lines, warnings=[*passage.warnings, *[CLEANED] * removed])
    every = zip(passage.with_surroundings, numbers, strict=False)
    parts: list[list[Line]] = []
    numbered: dict[int, Line] = {}
    for part in (passage.before, passage.lines, passage.after):
        parts.append([line._replace(number=next(every)[1]) for line in part])
        numbered |= zip(map(id, part), parts[-1], strict=True)
    bodies: Sequence[Sequence[Line]] = [[numbered[id(line)] for line in body] for body in passage.bodies]
    return replace(passage, before=parts[0], lines=parts[1], after=parts[2], bodies=bodies)


@cache
def _adapter() -> TypeAdapter[Draft]:
    return TypeAdapter(Draft)
