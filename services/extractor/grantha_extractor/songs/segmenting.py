"""The general reader: finds the songs in lines of any layout, and what each line of them is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grantha_carnatic.music.closing_labels import closing_label, cut_at_labels
from grantha_carnatic.music.labels import heading_of
from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.scripts import script_of
from grantha_contracts.record import ReadingWarning
from grantha_extractor.doubts.doubts import about_roles, about_unplaced
from grantha_extractor.headers.fields import stated_in, with_values
from grantha_extractor.headers.statements import composer_in, is_pace, told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.roles import with_roles
from grantha_extractor.roles.surroundings import signs_of
from grantha_extractor.songs.renderings import renderings_in
from grantha_extractor.songs.song_header import composer_among, header_of
from grantha_extractor.songs.songs import Song, songs_in
from grantha_extractor.text.cleaning import CLEANED, clean_lines
from grantha_extractor.text.lines import Line, Passage, Reader

_BARE_NUMBER = re.compile(r"([1-9]\d?) (?=[^\W\d]|\()")
_LEAST_BOOK, _MOST_MARKS = 3, 10
_STYLE = frozenset({sign.LARGER, sign.BOLD, sign.ALONE, sign.AFTER_GAP, sign.UNDER_RULE})


class _Style(NamedTuple):
    size: int
    is_numbered: bool
    signs: frozenset[str]
    after_wide_gap: bool

    @property
    def is_marked(self) -> bool:
        return self.is_numbered or bool(self.signs & {sign.LARGER, sign.BOLD, sign.UNDER_RULE})


def passages(lines: Sequence[Line], reader: Reader) -> list[Passage]:
    """One passage for each song. If there is no song, one passage holds the text and is no composition."""
    cleaned, removed = clean_lines(lines)
    if not (lines := list(_one_thing_a_line(_with_plain_numbers(with_values(cleaned))))):
        return [Passage(reader, [], is_composition=False)]
    signs = signs_of(lines)
    placed = with_roles(lines, signs)
    songs = songs_in(renderings_in(placed))
    if len(songs) >= _LEAST_BOOK and _note_habits(songs, lines, signs):
        songs = songs_in(renderings_in(with_roles(lines, signs)))
    if not songs:
        return [Passage(reader, [line for _, line in placed], is_composition=False)]
    first = songs[0].renderings[0]
    named = (
        (line, composer_in(line.text))
        for line in first.head
        if line.role != "header" or line.shows(sign.FIRST)
    )
    front = [*songs[0].before, *(line for line, found in named if found and not found[1])]
    composer = composer_among(front, script_of(first.opening))
    return [passage_of(song, reader, composer, [CLEANED] * removed) for song in songs]


def _one_thing_a_line(lines: Iterable[Line]) -> Iterator[Line]:
    """Parts a heading from a field beside it, and stanzas that share a line. Joins a label to its stanza."""
    held: list[Line] = []
    for line in lines:
        heading, closing = heading_of(line.text), closing_label(line.text)
        if closing and not closing.rest and held and not line.after_gap and not heading_of(held[-1].text):
            held[-1] = held[-1]._replace(text=f"{held[-1].text} {line.text}")
            continue
        yield from held
        if heading and heading.rest and _is_only_fields(heading.rest):
            texts = [heading.rest, heading.label][:: 1 if heading.kind == "PALLAVI" else -1]
        elif heading and heading.style == "run-on" and is_pace(heading.rest):
            texts = [f"{heading.label} ({heading.rest})"]
        elif heading and (second := heading_of(heading.rest)) and second.kind == "MADHYAMAKALA":
            texts = [heading.label, heading.rest]
        else:
            texts = cut_at_labels(line.text) if len(line.text) > 40 else [line.text]
        held = [
            line._replace(text=texts[0]),
            *(Line(it, line.page, line.size, markup=line.markup) for it in texts[1:]),
        ]
    yield from held


def _with_plain_numbers(lines: Sequence[Line]) -> Iterator[Line]:
    """Makes `2 tappulu` into `2. tappulu` in a series of stanzas. Elsewhere the 2 is a footnote's mark."""
    last = 0
    for at, line in enumerate(lines):
        if found := _BARE_NUMBER.match(line.text):
            number, opens = int(found[1]), line.after_gap or (at > 0 and bool(heading_of(lines[at - 1].text)))
            later = (
                each for each in lines[at + 1 : at + 14] if each.after_gap and _BARE_NUMBER.match(each.text)
            )
            has_next = any(each.text.startswith(f"{number + 1} ") for each in later)
            if opens and (has_next or (line.after_gap and number == last + 1 > 1)):
                last, line = number, line._replace(text=f"{number}. {line.text[found.end() :]}")
            elif number < _MOST_MARKS and not stated_in(line.text).values and not is_english(line.text):
                line = line._replace(text=line.text[found.end() :])
        yield line


def _is_only_fields(text: str) -> bool:
    told = told_in(text)
    return told.sureness == "known" and not told.lead


def _note_habits(songs: Sequence[Song], lines: Sequence[Line], signs: list[set[str]]) -> bool:
    """Adds signs for the book's recurring furniture and its usual style of title. Says if any were added."""
    in_songs = Counter(
        text
        for song in songs
        for text in {line.text for line in (*song.lines, *song.after) if _may_be_furniture(line)}
    )
    styles = Counter(
        _style(song.lines[0], song.lines[0].verdict.signs)
        for song in songs
        if song.lines[0].verdict and song.lines[0].role == "title"
    )
    usual = next((style for style, count in styles.items() if count > len(songs) / 2), None)
    is_rare = sum(style == usual for style in map(_style, lines, signs)) < 2 * len(songs)
    is_telling = usual and (usual.is_marked or (usual.after_wide_gap and is_rare))
    before = sum(map(len, signs))
    for line, own in zip(lines, signs, strict=True):
        if in_songs[line.text] >= max(_LEAST_BOOK, len(songs) / 2):
            own.add(sign.RECURS)
        elif (
            is_telling and _style(line, own) == usual and sign.SECTION not in own and sign.PALLAVI not in own
        ):
            own.add(sign.USUAL_OPENING)
    return sum(map(len, signs)) > before


def _may_be_furniture(line: Line) -> bool:
    is_in_stanza = line.role == "lyric" and not line.shows(sign.ALONE, sign.UNDER_RULE)
    return (
        not is_in_stanza
        and line.role not in ("header", "heading", "swaras")
        and not line.shows(sign.BARRED, sign.BRACKETED, sign.MENTION)
    )


def _style(line: Line, signs: frozenset[str] | set[str]) -> _Style:
    return _Style(
        round(line.size),
        line.text[0].isdigit() and sign.ALONE in signs,
        _STYLE & signs,
        line.after_wide_gap,
    )


def _is_signature(line: Line) -> bool:
    return (
        line.role == "header"
        and line.shows(sign.KNOWN_NAME)
        and told_in(line.text).values.keys() == {"composer"}
    )


def passage_of(song: Song, reader: Reader, composer: str | None, warnings: list[ReadingWarning]) -> Passage:
    header, unplaced = header_of(song.renderings)
    passage = Passage(reader, song.lines, header, before=song.before, after=song.after)
    signatures = [line for each in song.renderings for line in each.body if _is_signature(line)]
    header.composer = header.composer or next(
        (told_in(line.text).values["composer"] for line in signatures), None
    )
    passage.bodies = [[line for line in each.body if line not in signatures] for each in song.renderings]
    passage.warnings = [*warnings, *about_unplaced("unplaced-header", unplaced), *about_roles(passage)]
    passage.has_swara_rows = any(line.role == "swaras" and "||" in line.text for line in passage.lines)
    if composer and not header.composer:
        header.composer, passage.inferred = composer, {"composer": "document"}
    return passage
