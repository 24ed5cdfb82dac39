"""Marks: a person's word on the lines of a document, which corrects its reading and never its bytes."""

from typing import Literal

from grantha_contracts.model import Model

SongRole = Literal["song", "same-song", "no-song"]
SectionRole = Literal[
    "pallavi",
    "anupallavi",
    "charanam",
    "samashti-charanam",
    "chittaswaram",
    "swara-sahitya",
    "solkattu-swara",
    "muktayi-swara",
    "ettugada-swara",
    "ettugada-sahitya",
    "anubandha",
    "other",
    "madhyamakala",
    "same-section",
]
WordsRole = Literal["lyric", "meaning", "swaras", "skip"]
FieldRole = Literal["title", "raga", "tala", "composer"]
MarkRole = Literal[SongRole, SectionRole, WordsRole, FieldRole, "cut", "text"]


class Anchor(Model):
    """Finds a line by its words and its neighbours, so that it is found in a changed document too."""

    words: str
    """The start of the line, as it was read before any mark."""
    above: str = ""
    below: str = ""
    occurrence: int = 1
    """Its place, from 1, among the document's lines with these words."""
    occurrences: int = 1
    page: int | None = None
    part: str | None = None
    """If the line has been cut, and a later part of it is meant: the words that it was cut before."""


class Mark(Model):
    role: MarkRole
    line: Anchor
    value: str | None = None
    """For `cut`, the words to cut before. For `text`, the line as printed. For a field, the name in it."""
    teaches: bool = True
    """Whether the reader may apply it to other lines that are like this one."""


class Habit(Model):
    """What the reader has learnt from marks: every line with all of these traits has this role."""

    role: MarkRole
    traits: tuple[str, ...]
    """Such as `bold`, `numbered` or `markup:p.meaning`."""
    examples: int = 1
    """How many marked lines it was learnt from."""
    value_after: str | None = None
    value_before: str | None = None
    """For a field: the words between which its name stands, where the marks showed that."""


class StatedOfDocument(Model):
    """What a whole document leaves out. It holds for each song that doesn't state its own."""

    composer: str | None = None
    language: str | None = None
    """An ISO 639-1 code."""
    form: str | None = None


class Marking(Model):
    """All that people have said of one document's reading."""

    marks: tuple[Mark, ...] = ()
    """In the order in which they were made. Of two on one line that disagree, the later holds."""
    habits: tuple[Habit, ...] = ()
    """The habits of the document's source. The document's own are learnt from its marks."""
    stated: StatedOfDocument = StatedOfDocument()
