"""What every format's reader produces: styled lines, cut into one passage for each composition."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grantha_contracts.model import Level
from grantha_contracts.record import ExtractionMethod, Meaning, Raga, ReadingWarning


class Line(NamedTuple):
    text: str
    """In logical order and never blank."""
    page: int | None = None
    """Counted from the file's first, which is 1."""
    size: float = 0
    """In points; 0 where the format doesn't say."""
    bold: bool = False
    after_gap: bool = False
    """A blank line, or space of that height, comes before it."""
    after_rule: bool = False
    """A line is drawn across the page above it."""


class Footnote(NamedTuple):
    """Another reading. Its mark is taken out of the lyric by the format's reader."""

    text: str
    line: Line | None = None
    """The line of the passage that carried the mark."""
    lemma: str | None = None
    """The word that carried the mark."""


class Reader(NamedTuple):
    name: str
    version: str
    """Raised whenever the reader would read some document differently."""
    method: ExtractionMethod
    confidence: float
    """In a passage that is read without a warning."""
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


_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(text: str) -> str:
    """A superscript's digits, which mark a footnote or a Tamil letter's pronunciation."""
    return text.translate(_RAISED)
