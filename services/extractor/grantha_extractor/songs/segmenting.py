"""The general reader: finds the songs in lines of any layout, and what each line of them is."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grantha_contracts.record import ReadingWarning
from grantha_extractor.doubts.doubts import about_roles, about_unplaced
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.roles import with_roles
from grantha_extractor.roles.surroundings import signs_of
from grantha_extractor.songs.credits import composer_of, mentioned
from grantha_extractor.songs.preparing import prepared
from grantha_extractor.songs.renderings import renderings_in
from grantha_extractor.songs.song_header import header_of
from grantha_extractor.songs.songs import Song, songs_in
from grantha_extractor.text.cleaning import CLEANED, clean_lines
from grantha_extractor.text.lines import Line, Passage, Reader

_LEAST_BOOK = 3
_STYLE = frozenset({sign.LARGER, sign.BOLD, sign.ALONE, sign.AFTER_GAP, sign.UNDER_RULE})


class _Style(NamedTuple):
    size: int
    is_numbered: bool
    signs: frozenset[str]
    after_wide_gap: bool

    @property
    def is_marked(self) -> bool:
        return self.is_numbered or bool(self.signs & {sign.LARGER, sign.BOLD, sign.UNDER_RULE})


def passages(lines: Sequence[Line], reader: Reader, *, is_one_record: bool = False) -> list[Passage]:
    """One passage for each song. If there is no song, one passage holds the text and is no composition."""
    cleaned, removed = clean_lines(lines)
    if not (lines := prepared(cleaned)):
        return [Passage(reader, [], is_composition=False)]
    signs = signs_of(lines)
    placed = with_roles(lines, signs)
    first = next((line for _, line in placed if line.role in ("lyric", "heading")), None)

    def may_start(song: Sequence[Line]) -> bool:
        """A data set's record holds a second song only if that has its own header and pallavi."""
        shown = {each for line in song for each in (sign.PALLAVI, sign.FIELD) if line.shows(each)}
        return not is_one_record or len(shown) == 2 or any(line is first for line in song)

    songs = songs_in(renderings_in(placed), may_start)
    if len(songs) >= _LEAST_BOOK and not is_one_record and _note_habits(songs, lines, signs):
        songs = songs_in(renderings_in(with_roles(lines, signs)))
    if not songs:
        return [Passage(reader, [line for _, line in placed], is_composition=False)]
    composer = composer_of(songs)
    found = [passage_of(song, reader, composer, [CLEANED] * removed) for song in songs]
    if len(found) == 1 and not (found[0].header.ragas and found[0].header.tala):
        found[0].fallback = mentioned(songs[0])
    return found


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
