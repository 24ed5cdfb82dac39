"""Groups lines, by their roles, into renderings: a header and the lyric under it, printed once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grantha_carnatic.text.scripts import script_of
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.roles import Placed
from grantha_extractor.roles.signs import label_of
from grantha_extractor.text.lines import Line, Marked
from grantha_extractor.text.marked import OPENERS, sung_words
from grantha_extractor.text.ragamalika import names_ragamalika

_OF_THE_HEAD = ("title", "header", "preface", "caption")


@dataclass
class Rendering:
    before: list[Line] = field(default_factory=list)
    """The furniture above it, which is the page's or the book's own text, such as a menu or a credit."""
    head: list[Line] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)
    has_aside: bool = False
    has_lyric: bool = False
    is_ragamalika: bool = False
    """Its head names a ragamalika."""

    @cached_property
    def sung(self) -> list[str]:
        """Its lyric's lines, without the labels that open them."""
        lines = (
            line for line in self.body if line.role in ("lyric", "heading") and not line.shows(sign.ASIDE)
        )
        texts = (sung_words(line) if line.marked("lyric", *OPENERS) else _words(line) for line in lines)
        return [text for text in texts if script_of(text)]

    @property
    def opening(self) -> str:
        return " ".join(self.sung[:2])

    @cached_property
    def fields(self) -> set[str]:
        stating = (line for line in self.head if line.role == "header" or line.shows(sign.TITLE_AND_FIELD))
        return {field for line in stating for field in told_in(line.text).values}

    @property
    def titles(self) -> list[Line]:
        return [line for line in self.head if line.role == "title"]

    @property
    def first_heading(self) -> Line | None:
        """Its first heading, if that comes before any lyric. An empty cue to the pallavi is passed over."""
        headings = []
        for line in self.body:
            if line.role == "heading":
                headings.append(line)
            if line.role == "lyric" or (headings and (label := label_of(line.text)) and label.rest):
                break
        sections = [line for line in headings if not line.shows(sign.PALLAVI, sign.MAYBE_PALLAVI)]
        return next(iter(headings if self.head else sections + headings), None)

    @property
    def start_mark(self) -> Marked | None:
        marks = (line.marked("song") for line in (*self.before, *self.head, *self.body[:1]))
        return next(filter(None, marks), None) if self.count(sign.MARKED_START) else None

    def count(self, *signs: str) -> int:
        wanted, lines = frozenset(signs), self.head + self.body
        return len([line for line in lines if line.verdict and not wanted.isdisjoint(line.verdict.signs)])


def _words(line: Line) -> str:
    return label.rest if (label := label_of(line.text)) else line.text


def renderings_in(placed: Sequence[Placed]) -> Iterator[Rendering]:
    """The renderings in order. The last may hold nothing but furniture."""
    rendering = Rendering()
    for place, line in placed:
        if place == "left-out":
            (rendering.body or rendering.head).append(line)
            continue
        if _starts_another(rendering, place, line):
            yield rendering
            rendering = Rendering()
        if place in ("header", "title") and _is_first_raga_heading(rendering, line):
            place = "between"
        if place == "outside":
            rendering.before.append(line)
        elif place in _OF_THE_HEAD:
            rendering.head.append(line)
            rendering.is_ragamalika = rendering.is_ragamalika or names_ragamalika(line.text)
        else:
            rendering.body.append(line)
            rendering.has_aside = rendering.has_aside or place == "aside"
            rendering.has_lyric = rendering.has_lyric or line.role == "lyric"
    yield rendering


def _is_first_raga_heading(rendering: Rendering, line: Line) -> bool:
    return rendering.is_ragamalika and told_in(line.text).values.keys() == {"raga"}


def _starts_another(rendering: Rendering, place: str, line: Line) -> bool:
    if place == "outside":
        return bool(rendering.head or rendering.body)
    if place == "pallavi":
        return not rendering.has_aside and rendering.has_lyric
    # What stands above a song's number is the book's, unless it is plainly the song's title.
    if line.shows(sign.SERIAL) and rendering.head and not rendering.body:
        return not any(
            each.shows(sign.LARGER, sign.BOLD) and each.shows(sign.ECHOED) for each in rendering.head
        )
    return place in _OF_THE_HEAD and bool(rendering.body)
