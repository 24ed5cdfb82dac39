"""Turns the blocks of a lyric into stanzas: the sung lines of one section in one script."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from grantha_carnatic.music.labels import Heading
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import Raga, Script, SectionType
from grantha_extractor.headers.fields import name_in, stated_in
from grantha_extractor.headers.header import note_fields, raga_from, with_scale
from grantha_extractor.headers.statements import told_in
from grantha_extractor.sections.outline import Block
from grantha_extractor.text.known import is_known
from grantha_extractor.text.lines import Header, Line
from grantha_extractor.text.ragamalika import is_reversal, names_ragamalika, raga_headed

_MARKS = "0-9⁰¹²³⁴⁵⁶⁷⁸⁹"
_ANY_MARK = re.compile(f"[{_MARKS}]")
_FOOTNOTE_MARK = re.compile(rf"\([0-9]\)|(?<=[^\s{_MARKS}|])[{_MARKS}]+|[0-9]+(?=[^\s0-9|])|[{_MARKS[3:]}]+")
_SERIAL = re.compile(r"^\d{2,4}\. |\s*\(\d\d+(?:\.\d+)?\)$")
"""A book's running number of a song or a stanza."""
_SWARAS = re.compile(r"(?:[srgmpdn][123]?|[\W_])+", re.IGNORECASE)
_MAY_STATE = re.compile(r"[:–—0-9-](?:(?<=:)|(?<=\s[–—-])\s|(?<=^[0-9]))")
"""What a line needs if it is to state a field: a colon, a dash between spaces or an opening digit."""
_NOTICE = re.compile(
    r"https?://|www\.|©|\bcopyright\b|\b(?:updated|posted) on\b|\b(?:contributed|posted) by\b"
    r"|^(?:tags?|labels?|categor(?:y|ies)|share(?: this)?|source|audio|video|singers?|film|courtesy) ?:"
)


@dataclass(slots=True)
class Stanza:
    kind: SectionType
    script: Script
    heading: Heading | None = None
    lines: list[Line] = field(default_factory=list)
    madhyamakala: int | None = None
    """The index of the line at which its madhyamakala passage starts, if it has one."""
    ragas: list[Raga] = field(default_factory=list)
    """The ragas that begin in this stanza, each with the `line` at which it does."""

    @property
    def text(self) -> str:
        return "\n".join([line.text for line in self.lines])

    @property
    def number(self) -> int | None:
        return self.heading.number if self.heading else None

    def split_off(self, at: int) -> "Stanza":
        """Ends this stanza before a line, and returns the rest, without a heading."""
        rest = Stanza(self.kind, self.script, None, self.lines[at:])
        rest.ragas = [raga.but(line=(raga.line or 0) - at) for raga in self.ragas if (raga.line or 0) >= at]
        self.lines, self.ragas = self.lines[:at], self.ragas[: len(self.ragas) - len(rest.ragas)]
        if self.madhyamakala is not None and self.madhyamakala >= at:
            rest.madhyamakala, self.madhyamakala = self.madhyamakala - at, None
        return rest

    def insert(self, line: Line) -> None:
        """Puts a line in its place in the document's order."""
        at = sum(each.at < line.at for each in self.lines)
        rest = self.split_off(at)
        self.lines.append(line)
        self.extend(rest)

    def extend(self, more: "Stanza") -> None:
        size = len(self.lines)
        self.ragas += [raga.but(line=(raga.line or 0) + size) for raga in more.ragas]
        if self.madhyamakala is None and more.madhyamakala is not None:
            self.madhyamakala = size + more.madhyamakala
        self.lines += more.lines


class StanzaReader:
    """Reads blocks in order. Fields that stand among the lyric's lines go to the header."""

    def __init__(self, header: Header, blocks: Sequence[Block]) -> None:
        self.stanzas: list[Stanza] = []
        self.unplaced: list[Line] = []
        self._header = header
        self._ragas = {sound(raga.name) for raga in header.ragas}
        self._has_raga_headings = _has_raga_headings(header, blocks)
        self._heading: Heading | None = None
        self._kind: SectionType = "PALLAVI"
        self._open: dict[Script, Stanza] = {}
        self._new_raga: Raga | None = None
        self._at_speed = False
        self._in_brackets = next((block.heading.bracketed for block in blocks if block.heading), False)
        for block in blocks:
            self._read(block)

    def _read(self, block: Block) -> None:
        heading = block.heading
        kind = heading.kind if heading else "PALLAVI"
        if kind == "MADHYAMAKALA":
            self._at_speed = True
        elif not (heading and self._is_cue(heading, block)):
            self._kind, self._heading, self._open, self._at_speed = kind, heading, {}, False
        if heading and heading.remark:
            self._take_remark(heading.remark)
        lines = block.lines
        is_ruled_off = False
        for at, line in enumerate(lines):
            if line.after_rule:  # more of one section, in the same script, is not set below a rule
                is_ruled_off = bool(heading and at) and script_of(line.text) in self._open
            if at == 0 and len(lines) > 1 and self._is_raga_name(line.text, lines[1].text, heading):
                self._take_raga(raga_headed(line.text) or line.text)
            elif not self._take_direction(line.text):
                is_tala = line.role == "header" and told_in(line.text).values.keys() == {"tala"}
                (self.unplaced.append if is_ruled_off or is_tala else self._take_lyric)(line)

    def _is_cue(self, heading: Heading, block: Block) -> bool:
        """`(pallavi)` or `(ciTTa swaram)` after a section says what to sing next, and opens nothing."""
        if heading.kind == "PALLAVI":
            return bool(self._open) and (not block.lines or (heading.bracketed and not self._in_brackets))
        return heading.bracketed and not block.lines

    def _take_remark(self, remark: str) -> None:
        if raga := stated_in(remark).values.get("raga"):
            self._take_raga(raga)
        elif len(remark) < 30 and is_known("raga", name := raga_headed(remark) or remark):
            self._take_raga(name)

    def _is_raga_name(self, text: str, following: str, heading: Heading | None) -> bool:
        """`caraNam 2 kaapi` names a raga if a scale follows, or if the name is that of a raga we expect."""
        if not heading or len(text) > 40 or text.count(" ") > 2 or ":" in text:
            return False
        if _MAY_STATE.search(following) and stated_in(following).values.keys() & {"mela", "arohanam"}:
            return True
        if self._has_raga_headings or len(self._ragas) > 1:
            return sound(text) in self._ragas or is_known("raga", text)
        return bool(heading.rest) and sound(text) in self._ragas

    def _take_direction(self, text: str) -> bool:
        """Takes a line that names a raga, gives its scale or states a field."""
        if self._has_raga_headings and ((name := raga_headed(text)) or is_reversal(text)):
            self._take_raga(name or "")
            return True
        lead, values = stated_in(text) if _MAY_STATE.search(text) else (text, {})
        if lead or not values:
            return False
        if "raga" in values and (self._header.ragas or not name_in(values["raga"])):
            self._take_raga(values["raga"])
            values = {field: value for field, value in values.items() if field != "raga"}
        if self._new_raga:
            self._new_raga = with_scale(self._new_raga, values)
        else:
            note_fields(values, self._header)
        return True

    def _take_raga(self, value: str) -> None:
        if name_in(value):
            self._new_raga = raga_from(value)
            self._ragas.add(sound(self._new_raga.name))

    def _take_lyric(self, line: Line) -> None:
        text = line.text
        script = script_of(text)
        if not script or (script == "latin" and (is_english(text) or _NOTICE.search(text.lower()))):
            self.unplaced.append(line)
            return
        if _ANY_MARK.search(text) and not line.marks:
            line = line._replace(text=(text := _SERIAL.sub("", text) or text))
        if script != "tamil" and _ANY_MARK.search(text) and not _SWARAS.fullmatch(text):
            line = line._replace(text=" ".join(_FOOTNOTE_MARK.sub("", text).split()))
        stanza = self._open.get(script)
        if not stanza:
            stanza = self._open[script] = Stanza(self._kind, script, self._heading)
            self.stanzas.append(stanza)
        if self._at_speed and stanza.madhyamakala is None:
            stanza.madhyamakala = len(stanza.lines)
        if self._new_raga:
            stanza.ragas.append(self._new_raga.but(line=len(stanza.lines)))
            self._new_raga = None
        stanza.lines.append(line)


def _has_raga_headings(header: Header, blocks: Sequence[Block]) -> bool:
    """Whether a line such as `nATa rAgam` heads a passage. In a krithi of one raga it would be sung."""
    if header.is_ragamalika or len(header.ragas) > 1 or any(names_ragamalika(r.name) for r in header.ragas):
        return True
    openings = (block.lines[0].text for block in blocks[:4] if block.lines)
    return len({raga_headed(text) for text in openings if len(text) < 32} - {None}) > 1
