"""Reads the lines from one song's start to the next again, around their marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from grantha_extractor.doubts.doubts import DOUBTS
from grantha_extractor.marks.starts import may_start
from grantha_extractor.marks.traits import is_read_as, signs_on
from grantha_extractor.marks.values import value_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.roles import Placed, with_roles
from grantha_extractor.roles.surroundings import signs_of
from grantha_extractor.roles.weights import Place
from grantha_extractor.songs.renderings import renderings_in
from grantha_extractor.songs.segmenting import passage_of
from grantha_extractor.songs.songs import Song, songs_in
from grantha_extractor.text.lines import Header, Line, Passage, Role, Weighing
from grantha_extractor.text.marked import FIELDS, NAMES, OPENERS, is_left_out, sung_words

_OF_A_LABEL = {sign.PALLAVI, sign.MAYBE_PALLAVI, sign.SECTION, sign.ASIDE, sign.CAPTION, sign.SERIAL}
_OF_A_FIELD = {
    sign.FIELD,
    sign.TITLE_AND_FIELD,
    sign.KNOWN_NAME,
    sign.BARE_NAME,
    sign.WEAK_FIELD,
    sign.MENTION,
}
_HEAD = 4


def read_again(lines: Sequence[Line], drafts: Sequence[Passage], *, is_bounded: bool) -> list[Passage]:
    """`drafts` are the passages that these lines were in. Each line is in one of the passages returned."""
    columns = {line.markup for line in lines if line.marked("lyric", *OPENERS)}
    lines = [_with_values(line) if line.marks else line for line in lines]
    lines = [
        it._replace(verdict=None) if it.shows(sign.UNMAPPED) and it.markup in columns else it for it in lines
    ]
    first = drafts[0]
    is_whole = len(drafts) == 1 and {it.number for it in lines} == {
        it.number for it in first.with_surroundings
    }
    if is_whole and first.is_composition and not first.bodies and not lines[0].marked("no-song"):
        # A reader that knows the layout is trusted with the rest, and with what it left out.
        around = {it.number for it in (*first.before, *first.after)}
        left_out = [it for it in lines if it.number in around and not it.marked("lyric", *OPENERS)]
        return [replace(first, lines=[it for it in lines if it not in left_out], before=(), after=left_out)]
    is_same = len(drafts) == 1 and {it.number for it in lines} >= {it.number for it in first.lines}
    if is_same and first.bodies and not is_bounded and all(_confirms(it, first) for it in lines):
        return [_with_lines(first, lines)]
    placed = list(_placed(lines, is_bounded))
    reader = min((each.reader for each in drafts), key=lambda each: each.confidence)
    songs = [] if lines[0].marked("no-song") else _songs(placed, is_bounded, drafts)
    if not songs:
        return [Passage(reader, [line for _, line in placed], is_composition=False)]
    passages = [passage_of(song, reader, None, []) for song in songs]
    for draft in drafts:
        _hand_down(draft, passages)
    return passages


def _confirms(line: Line, draft: Passage) -> bool:
    """Whether its marks leave it what it was. The draft saw the whole book, so it then stands."""
    is_first = line.number == draft.lines[0].number
    return all(is_first if it.role == "song" else is_read_as(line, it.role) for it in line.marks)


def _with_lines(draft: Passage, lines: Sequence[Line]) -> Passage:
    marked = {line.number: line for line in lines}
    parts = (draft.before, draft.lines, draft.after, *draft.bodies)
    before, own, after, *bodies = (
        [marked[it.number] for it in part if it.number in marked] for part in parts
    )
    return replace(draft, before=before, lines=own, after=after, bodies=bodies)


def _with_values(line: Line) -> Line:
    def filled(role: str, value: str | None) -> str | None:
        return value or (value_in(line.text, role) if role in FIELDS else None)

    return line._replace(marks=tuple(it._replace(value=filled(it.role, it.value)) for it in line.marks))


def _songs(placed: Sequence[Placed], is_bounded: bool, drafts: Sequence[Passage]) -> list[Song]:
    has_labels = any(line.shows(sign.PALLAVI, sign.SERIAL) for it in drafts for line in it.lines)
    return songs_in(renderings_in(placed), lambda lines: may_start(lines, is_bounded), has_labels=has_labels)


def _placed(lines: Sequence[Line], is_bounded: bool) -> Iterator[Placed]:
    """Lines that the marks leave out take no part in the weighing, and hand their gap to the next line."""
    kept = list(_without_left_out(lines))
    weighed = iter(with_roles(kept, _signs(kept, lines, is_bounded)) if kept else ())
    place: Place | Literal["left-out"] = "outside"
    for line in lines:
        if is_left_out(line):
            role: Role = "meaning" if line.marked("meaning") else "furniture"
            place = "outside" if place == "outside" else "left-out"
            yield Placed(place, line._replace(verdict=Weighing(role, frozenset())))
        else:
            place, line = next(weighed)
            yield Placed(place, line)


def _without_left_out(lines: Sequence[Line]) -> Iterator[Line]:
    after_gap = after_wide_gap = False
    for line in lines:
        after_gap, after_wide_gap = after_gap or line.after_gap, after_wide_gap or line.after_wide_gap
        if not is_left_out(line):
            yield line._replace(after_gap=after_gap, after_wide_gap=after_wide_gap)
            after_gap = after_wide_gap = False


def _signs(kept: Sequence[Line], lines: Sequence[Line], is_bounded: bool) -> list[set[str]]:
    """The draft's signs, which were seen in the whole book, with what the marks add."""
    fresh = signs_of(kept) if not all(line.verdict for line in kept) or len(kept) < len(lines) else None
    signs = [
        {*line.verdict.signs, *(fresh[at] & {sign.ECHOED, sign.RHYME} if fresh else ())}
        if line.verdict
        else (fresh[at] if fresh else set())
        for at, line in enumerate(kept)
    ]
    in_meanings = set(_in_meanings(lines))
    for at, line in enumerate(kept):
        signs[at] = _by_marks(line, signs[at] | signs_on(line)) if line.marks else signs[at]
        if at and kept[at - 1].marked("swaras") and not line.after_gap and sign.SWARAS not in signs[at]:
            signs[at].add(sign.UNDER_SWARAS)
        signs[at] |= {sign.IN_A_MEANING} if line.at in in_meanings else set()
        signs[at] |= {sign.MIDWAY} if is_bounded and at >= _HEAD and lines[0].marked("song") else set()
    if lines[0].marked("song"):
        signs[0] |= {sign.MARKED_START, sign.FIRST}
    return signs


def _in_meanings(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """The unmarked lines of a paragraph whose first line is marked as a meaning."""
    is_meaning = False
    for line in lines:
        is_meaning = bool(line.marked("meaning") and (is_meaning or line.after_gap)) or (
            is_meaning and not (line.after_gap or line.marks)
        )
        yield from [line.at] * is_meaning


def _by_marks(line: Line, signs: set[str]) -> set[str]:
    signs = signs - {sign.UNMAPPED}
    if opener := line.marked(*OPENERS):
        named = sign.PALLAVI if opener.role == "pallavi" else sign.SECTION
        return signs - _OF_A_LABEL - _OF_A_FIELD | {named, sign.MARKED_HEADING}
    if line.marked("swaras"):
        return signs - _OF_A_LABEL - _OF_A_FIELD | {sign.SWARAS, sign.MARKED_SWARAS}
    if sung_words(line):
        unsung = {sign.SWARAS, sign.FONT_CODE, sign.ENGLISH, sign.SOME_ENGLISH, sign.PROSE, sign.LISTED}
        return signs - _OF_A_LABEL - _OF_A_FIELD - unsung | {sign.VERSE, sign.MARKED_LYRIC}
    if line.marked("title"):
        return signs - (_OF_A_LABEL - {sign.SERIAL}) | {sign.MARKED_TITLE}
    return signs - _OF_A_LABEL | {sign.FIELD, sign.MARKED_FIELD} if line.marked(*NAMES) else signs


def _hand_down(draft: Passage, passages: Sequence[Passage]) -> None:
    """Gives the new passages what the format's reader knew beside the lines."""
    numbers = {line.number for line in draft.lines}
    heir = max(passages, key=lambda each: sum(line.number in numbers for line in each.lines))
    for passage in passages:
        texts = {line.text for line in passage.lines}
        own = (it for it in draft.footnotes if (it.line.text in texts if it.line else passage is heir))
        passage.footnotes = [*passage.footnotes, *own]
        if draft.inferred.get("composer") and not passage.header.composer:
            passage.header.composer, passage.inferred = draft.header.composer, draft.inferred
    if not any(line.number == draft.lines[0].number for line in heir.lines if draft.lines):
        return
    heir.warnings = [*heir.warnings, *(each for each in draft.warnings if each.code not in DOUBTS)]
    heir.meanings, heir.citation = [*heir.meanings, *draft.meanings], heir.citation or draft.citation
    heir.fallback, heir.has_swara_rows = draft.fallback, heir.has_swara_rows or draft.has_swara_rows
    for name in Header.__slots__ if not draft.bodies else ():
        setattr(heir.header, name, getattr(heir.header, name) or getattr(draft.header, name))
