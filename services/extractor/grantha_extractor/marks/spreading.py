"""Spreads marks to the lines that are like the marked ones: songs first, then their words, then sections."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.marks import Habit, MarkRole
from grantha_extractor.marks.habits import learnt, sentence_of
from grantha_extractor.marks.line_sets import TraitIndex, members
from grantha_extractor.marks.starts import song_starts
from grantha_extractor.marks.traits import is_sung, places_in_lyrics, places_in_songs, signs_on
from grantha_extractor.marks.values import between
from grantha_extractor.roles import weights as sign
from grantha_extractor.text.lines import Line, Marked
from grantha_extractor.text.marked import (
    FIELDS,
    OF_SECTIONS,
    OF_SONGS,
    OF_WORDS,
    disagree,
    sung_words,
    with_mark,
)

_LONGEST_SONG, _SAME_WORDS = 400, 88
_OF_LABELS = ("words:", "begins:", "label:")
_LABELS = (sign.PALLAVI, sign.SECTION, sign.ASIDE, sign.CAPTION, sign.FIELD, sign.SERIAL, sign.LARGER)


class Lesson(NamedTuple):
    habit: Habit
    lines: int
    """How many lines it gave their role, besides the marked ones."""
    is_of_the_source: bool

    @property
    def sentence(self) -> str:
        return sentence_of(self.habit)


class Spreading:
    """`lines` have their marks, and gain those of the habits. `drafted` are the draft's songs' starts."""

    def __init__(
        self, lines: list[Line], index: TraitIndex, drafted: Sequence[int], taught: Sequence[Habit]
    ) -> None:
        self.lines, self._taught = lines, taught
        self.lessons: list[Lesson] = []
        self._exempt: set[int] = set()
        """The lines of the songs that print their own headings, and those above the first song."""
        self._marked = [at for at, line in enumerate(lines) if line.marks]
        roles = {mark.role for at in self._marked for mark in lines[at].marks} | {it.role for it in taught}
        self._spread(OF_SONGS, index)
        self.is_bounded = sum(it.habit.examples for it in self.lessons if it.habit.role == "song") > 1
        """Whether songs start only where the marks and habits say, but for those that are beyond doubt."""
        if roles - {*OF_SONGS}:
            index = index.with_more(places_in_songs(lines, song_starts(lines, drafted, self.is_bounded)))
            self._spread((*OF_WORDS, *FIELDS), index)
        self.starts = song_starts(lines, drafted, self.is_bounded)
        if roles & {*OF_SECTIONS}:
            songs = map(range, self.starts or [0], [*self.starts[1:], len(lines)])
            self._exempt = {at for song in songs if any(_is_heading(lines[it]) for it in song) for at in song}
            self._exempt.update(range(self.starts[0] if self.starts else 0))
            self._spread(OF_SECTIONS, index.with_more(places_in_lyrics(lines, set(self.starts))))
            self._spread_to_other_scripts()

    def _spread(self, roles: Sequence[MarkRole], index: TraitIndex) -> None:
        """A document's own habit comes before its source's, a narrow one before a wide one; lyric is last."""
        own = [habit for role in roles for habit in learnt(role, self.lines, self._marked, index)]
        habits = [(False, each) for each in own] + [(True, it) for it in self._taught if it.role in roles]
        reach = [(is_taught, index.having_all(habit.traits), habit) for is_taught, habit in habits]
        reach.sort(key=lambda each: (each[2].role == "lyric", each[0], each[1].bit_count()))
        for is_taught, lines, habit in reach:
            count = sum(self._apply(habit, at) for at in members(lines))
            self.lessons += [Lesson(habit, count, is_taught)] * bool(lines)

    def _apply(self, habit: Habit, at: int) -> bool:
        line = self.lines[at]
        is_labelled = habit.role in ("lyric", *OF_SECTIONS) and not signs_on(line).isdisjoint(_LABELS)
        is_unsung = bool(habit.role in OF_SECTIONS and line.verdict and not _is_plain_verse(line))
        is_unsung |= habit.role == "lyric" and line.role == "swaras"
        if (is_labelled or is_unsung) and not any(it.startswith(_OF_LABELS) for it in habit.traits):
            return False  # a printed label, or words that are not sung, say more than a line's place or type
        if at in self._exempt and not any(
            it.startswith((*_OF_LABELS, "markup:", "numbered")) for it in habit.traits
        ):
            return False
        has_sides = habit.value_after or habit.value_before
        value = between(line.text, habit.value_after, habit.value_before) if has_sides else None
        return self._add(at, Marked(habit.role, value, "habit"))

    def _add(self, at: int, mark: Marked) -> bool:
        line = self.lines[at]
        held = [each.role for each in line.marks if each.by != "model"]
        is_settled = any(it.by == "person" and it.role not in ("cut", "text", "song") for it in line.marks)
        is_named = mark.role == "lyric" and "title" in held
        if (
            (is_settled and mark.role not in FIELDS)
            or is_named
            or any(disagree(each, mark.role) for each in held)
        ):
            return False
        self.lines[at] = with_mark(line, mark)
        return True

    def _spread_to_other_scripts(self) -> None:
        """A song has one structure, so a section opens at the same words in each of its scripts."""
        for at in self._marked:
            mark, line = self.lines[at].marked(*OF_SECTIONS), self.lines[at]
            if mark and mark.by != "model" and len(heard := sound(sung_words(line))) > 8:
                scripts = {script_of(line.text)}
                for other in self._song_around(at):
                    text = self.lines[other].text
                    if script_of(text) not in scripts and fuzz.ratio(heard, sound(text)) >= _SAME_WORDS:
                        scripts.add(script_of(text))
                        self._add(other, Marked(mark.role, None, "habit"))

    def _song_around(self, at: int) -> Iterable[int]:
        start = max((each for each in self.starts if each <= at), default=0)
        end = min((each for each in self.starts if each > at), default=len(self.lines))
        return range(max(start, at - _LONGEST_SONG), min(end, at + _LONGEST_SONG))


def _is_heading(line: Line) -> bool:
    is_denied = line.marked(*OF_WORDS, *FIELDS, "same-section")
    return line.role == "heading" and not is_denied and line.shows(sign.PALLAVI, sign.SECTION)


def _is_plain_verse(line: Line) -> bool:
    return (
        is_sung(line)
        and line.shows(sign.VERSE, sign.BARRED, sign.CLOSING_LABEL)
        and not line.shows(sign.UNDER_SWARAS)
    )
