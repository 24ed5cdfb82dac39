"""What every format's reader produces: styled lines, cut into one passage for each composition."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from grantha_carnatic.music.paces import Pace
from grantha_contracts.marks import MarkRole, StatedOfDocument
from grantha_contracts.model import Level
from grantha_contracts.record import ExtractionMethod, Meaning, Raga, ReadingWarning

Role = Literal["title", "header", "heading", "lyric", "swaras", "meaning", "remark", "furniture"]


class Weighing(NamedTuple):
    """What the general reader took a line for."""

    role: Role
    signs: frozenset[str]
    rival: Role | None = None
    """Its role in another reading of the passage that is nearly as good."""


Author = Literal["person", "habit", "model"]


class Marked(NamedTuple):
    """A role that a line has been given."""

    role: MarkRole
    value: str | None
    """A field's name, the words that a line was cut before, or a corrected line as it was misread."""
    by: Author
    teaches: bool = False


class Line(NamedTuple):
    text: str
    """The text is in the order of spelling, not of drawing, and is never blank."""
    page: int | None = None
    """The page's number, counted from 1 at the start of the file."""
    size: float = 0
    """In points; 0 where the format doesn't say."""
    bold: bool = False
    after_gap: bool = False
    """A blank line, or space of that height, comes before it."""
    after_rule: bool = False
    """A line is drawn across the page above it."""
    after_wide_gap: bool = False
    """Two blank lines or more come before it. Where every line has a gap, such a gap parts stanzas."""
    is_link: bool = False
    verdict: Weighing | None = None
    markup: tuple[str, ...] = ()
    """What the format sets the whole line as: an HTML class, a Word style, a data set's column."""
    number: int = 0
    """Its place in the document, from 1. The parts of a line that a mark has cut share the number."""
    part: int = 0
    marks: tuple[Marked, ...] = ()

    @property
    def at(self) -> tuple[int, int]:
        return self.number, self.part

    def marked(self, *roles: str) -> Marked | None:
        """Its latest mark with one of these roles."""
        return next((it for it in reversed(self.marks) if it.role in roles), None) if self.marks else None

    @property
    def role(self) -> Role | None:
        return self.verdict.role if self.verdict else None

    def shows(self, *signs: str) -> bool:
        return bool(self.verdict and not self.verdict.signs.isdisjoint(signs))


class Footnote(NamedTuple):
    """A variant reading. The format's reader takes its mark out of the lyric."""

    text: str
    line: Line | None = None
    """The line of the passage that carried the mark."""
    lemma: str | None = None
    """The word that carried the mark."""


class Reader(NamedTuple):
    name: str
    version: str
    """The version is raised whenever the reader would read some document differently."""
    method: ExtractionMethod
    confidence: float
    """The confidence in a passage that is read without a warning."""
    level: Level


@dataclass(slots=True)
class Header:
    """What is said of a composition, apart from its lyric."""

    title: str | None = None
    alternate_title: str | None = None
    composer: str | None = None
    ragas: list[Raga] = field(default_factory=list)
    is_ragamalika: bool = False
    tala: str | None = None
    form: str | None = None
    language: str | None = None
    deity: str | None = None
    temple: str | None = None
    temple_location: str | None = None
    school: str | None = None
    pace: Pace = field(default_factory=Pace)


@dataclass(slots=True)
class Passage:
    """One composition's lines, header and headings included, without page furniture."""

    reader: Reader
    lines: Sequence[Line]
    """The record's page range runs from the page of the first to that of the last."""
    header: Header = field(default_factory=Header)
    """What the format's reader knows from the layout. The header reader fills in the rest."""
    fallback: dict[str, str] = field(default_factory=dict)
    """Values by field (`title`, `raga`, `form`), used only where the lines state none."""
    footnotes: Sequence[Footnote] = ()
    meanings: Sequence[Meaning] = ()
    warnings: Sequence[ReadingWarning] = ()
    citation: str | None = None
    is_notated: bool = False
    """Its lines stood under rows of swaras, so they are a lyric even without raga, tala or heading."""
    has_swara_rows: bool = False
    """Rows of swaras with their bars were taken out of its lines."""
    is_composition: bool = True
    """False for the text of a document in which the reader finds none, which only a model may read."""
    bodies: Sequence[Sequence[Line]] = ()
    """The lines of each printing of the lyric. Only the general reader sets this, having read the header."""
    inferred: dict[str, str] = field(default_factory=dict)
    before: Sequence[Line] = ()
    after: Sequence[Line] = ()
    """`before` and `after` hold the furniture around the passage, which is kept to explain the reading."""
    stated: StatedOfDocument | None = None
    refusal: str | None = None
    """Why the document is refused, unless marks find songs in it."""
    is_from_plug_in: bool = False
    """An installed site's reader picked it out as a song, so it is one even without raga, tala or heading."""

    @property
    def with_surroundings(self) -> list[Line]:
        return [*self.before, *self.lines, *self.after]


_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARK = re.compile(r"\[?(\d{1,3})[a-z]?\]?")


def raised(text: str) -> str:
    """A superscript's digits, which mark a footnote or a Tamil letter's pronunciation. `4a` is mark 4."""
    return _MARK.sub(r"\1", text).translate(_RAISED)
