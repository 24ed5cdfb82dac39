"""Checks a model's answer against the document: the model may label and split the text, but add nothing."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from grantha_carnatic.music.labels import heading_of
from grantha_carnatic.text.scripts import script_of
from grantha_contracts.record import ExtractionRecord, Raga, ReadingWarning, Script
from grantha_extractor.headers.fields import stated_in
from grantha_extractor.model.prompts import Answer, AnsweredComposition
from grantha_extractor.sections.alignment import align
from grantha_extractor.sections.stanzas import Stanza
from grantha_extractor.songs.records import Origin, record_of
from grantha_extractor.text.cleaning import clean, clean_lines
from grantha_extractor.text.lines import Header, Line, Passage, Reader


class Ungrounded(Exception):
    """The answer has lyric that the document doesn't."""


def records_from(answer: Answer, passage: Passage, reader: Reader, origin: Origin) -> list[ExtractionRecord]:
    text = _Text(clean_lines(passage.lines)[0], passage.header.title)
    found = [(text.header_of(work), text.lyrics_of(work)) for work in answer.compositions]
    found = [(header, lyrics) for header, lyrics in found if lyrics]
    left_out = text.left_out()
    message = "Lines that the model left out of the lyric"
    warnings = [ReadingWarning(code="left-out", message=message, text=left_out)] if left_out else []
    records = []
    for header, lyrics in found:
        sung = [line for stanzas in lyrics.values() for stanza in stanzas for line in stanza.lines]
        own = replace(passage, footnotes=(), meanings=(), lines=sung) if len(found) > 1 else passage
        own = replace(own, reader=reader, header=header, warnings=[*passage.warnings, *warnings])
        records.append(
            record_of(own if passage.is_composition else replace(own, lines=sung), align(lyrics), origin)
        )
        warnings = []
    return records


class _Text:
    """The document's words in one string. Lines are taken from it in order, and each word only once."""

    def __init__(self, lines: list[Line], title: str | None) -> None:
        self._lines = lines
        self._whole = "".join(f" {line.text}" for line in lines) + " "
        self._starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
        self._taken = bytearray(len(self._whole))
        self._names = {title}
        self._cursors: dict[Script, int] = {}

    def header_of(self, work: AnsweredComposition) -> Header:
        title, composer, raga, tala = map(self._name, (work.title, work.composer, work.raga, work.tala))
        self._names |= {title, composer, raga, tala}
        return Header(title=title, composer=composer, ragas=[Raga(name=raga)] if raga else [], tala=tala)

    def lyrics_of(self, work: AnsweredComposition) -> dict[Script, list[Stanza]]:
        lyrics: dict[Script, list[Stanza]] = {}
        for section in work.sections:
            texts = list(filter(None, map(clean, section.lines)))
            if script := script_of(" ".join(texts)):
                lines = [self._take(text, script) for text in texts]
                lyrics.setdefault(script, []).append(Stanza(section.type, script, lines=lines))
        return lyrics

    def left_out(self) -> str:
        left = []
        for line, start in zip(self._lines, self._starts, strict=False):
            taken = self._taken[start + 1 : start + 1 + len(line.text)]
            rest = "".join(letter for letter, used in zip(line.text, taken, strict=True) if not used).strip()
            is_heading = (heading := heading_of(rest)) and not heading.rest
            if script_of(rest) and not (is_heading or rest in self._names or stated_in(rest).values):
                left.append(rest)
        return "\n".join(left)

    def _name(self, name: str | None) -> str | None:
        name = clean(name or "")
        return name if name and name in self._whole else None

    def _take(self, text: str, script: Script) -> Line:
        at = self._whole.find(f" {text} ", self._cursors.get(script, 0))
        if at < 0:
            raise Ungrounded(f"the model's line {text[:80]!r} is not at that place in the document")
        self._cursors[script] = end = at + len(text) + 1
        self._taken[at:end] = b"\1" * (end - at)
        return self._lines[bisect_right(self._starts, at) - 1]._replace(text=text, after_gap=False)
