"""A data set's records, each read as a song whose header is given."""

import re
from collections.abc import Mapping, Sequence

from w3lib.html import remove_tags, replace_entities

from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import ReadingWarning
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.text import lines_of
from grantha_extractor.headers.fields import states_field
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles.signs import signs_in
from grantha_extractor.roles.weights import UNMAPPED, VERSE
from grantha_extractor.sections.copies import echoes
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.cleaning import clean_lines
from grantha_extractor.text.known import as_ragamalika, knows
from grantha_extractor.text.lines import Line, Passage, Reader, Weighing
from grantha_tables.song_records import SongRow

READER = Reader("data-set", "3", "TEXT", 0.8, "MEDIUM")

_MOST_NAMED, _MOST_UNKNOWN, _MOST_STATED = 200, 5000, 8
_UNREAD = Weighing("furniture", frozenset({UNMAPPED}))
_BREAK = re.compile(r"(?i)[ \t]?(?:<(?:br|/div|/li)\b[^<>]*>|(?<=[^\s>])<p>)[ \t\r]*\n?")
_PARAGRAPH_END = re.compile(r"(?i)</(?:p|h[1-6])>\s*")
_TAGS = "b i u em strong span font a p div pre ul ol li center h1 h2 h3 h4 h5 h6".split()
_GUESSED = "No column is named as the lyric, so one that looks like verse was read. Name it with --map"
_CUT = "One record of the data set was read as several songs"
_NO_LYRIC = "no composition was found: the lyric of each record is empty, or a placeholder such as TBD"
_NO_COLUMN = (
    "no composition was found: no record has a column or key such as lyrics or pallavi. Name it with "
    "--map lyric=COLUMN, or give a list of links to `grantha import`"
)


def read_songs(songs: Sequence[SongRow], *, is_guessed: bool = False) -> list[Passage]:
    read = [_passages(number, _with_copies(song)) for number, song in enumerate(songs, 1)]
    found = [passage for each in read for passage in each if passage.is_composition]
    empty = [song.place for song, each in zip(songs, read, strict=True) if not each[0].is_composition]
    if found and empty:
        rest = f", and {len(empty) - _MOST_NAMED:,} more" if len(empty) > _MOST_NAMED else ""
        message = f"These records have no lyric that can be read: {', '.join(empty[:_MOST_NAMED])}{rest}"
        found[0].warnings = [*found[0].warnings, ReadingWarning(code="empty-records", message=message)]
    for each in read:
        is_headless = is_guessed and not any(line.role == "heading" for line in each[0].lines)
        doubt = ReadingWarning(code="no-labels", message=_CUT if each[1:] else _GUESSED)
        for passage in each if each[1:] or is_headless else ():
            passage.warnings = [*passage.warnings, doubt]
    if not any(song.lyrics for song in songs):
        read[0][0].refusal = _NO_LYRIC
    return [passage for each in read for passage in each]


def without_songs(records: Sequence[SongRow]) -> list[Passage]:
    """A data set with no known column of lyrics. If none looks like verse, only marks can find songs."""
    if sum(bool(_verse_in(record)) for record in records) > len(records) / 2:
        return read_songs([_with_lyrics(record, _verse_in(record)) for record in records], is_guessed=True)
    if not 0 < len(records) <= _MOST_UNKNOWN:
        raise Unreadable(_NO_COLUMN)
    passages = read_songs(records)
    passages[0].refusal = _NO_COLUMN
    return passages


def stated_lines(song: SongRow, *, is_page: bool = False) -> list[Line]:
    """A line for each name. The `author` of a page, unlike a record's, may only be who typed it."""
    names = {field: name for field, name in song.doubtful.items() if _is_plausible(field, name, is_page)}
    names = {field.replace("author", "composer"): name for field, name in names.items()} | song.names
    for line in (line for text in song.others.values() for line in text.split("\n")[:_MOST_STATED]):
        if states_field(line):  # a description may be a header
            names = {it: name for it, name in told_in(line).values.items() if it != "title"} | names
    if names.get("composer") == names.get("title"):  # `kriti: Purandara Dasa`
        names.pop("title", None)
    return [
        Line(f"{field}: {as_ragamalika(name) if field == 'raga' else name}", markup=(f"the field {field}",))
        for field in sorted(names, key=lambda field: field != "title")
        if (name := " ".join(_plain(names[field]).split()))
    ]


def lyric_lines(lyrics: Mapping[str, str]) -> list[Line]:
    distinct = {(script_of(it), sound(it)): (key, it) for key, it in reversed(list(lyrics.items()))}
    columns = [_column(key, lyric) for key, lyric in reversed(distinct.values())]
    return [line for at, lines in enumerate(columns) for line in [Line("Lyrics")] * bool(at) + lines]


def _verse_in(song: SongRow) -> list[str]:
    rows = {key: list(filter(None, text.split("\n"))) for key, text in song.others.items()}
    return [
        key
        for key, each in rows.items()
        if sum(" " in row and VERSE in signs_in(row) for row in each[:20]) > max(2, len(each[:20]) / 2)
    ]


def _with_copies(song: SongRow) -> SongRow:
    """A column of any name holds the lyric if it has the same words in a new script."""
    scripts, first = {*map(script_of, song.lyrics.values())}, next(iter(song.lyrics.values()), "")
    new = (key for key, text in song.others.items() if "\n" in text and script_of(text) not in scripts)
    return _with_lyrics(
        song, [key for key in new if first and echoes(song.others[key][:200], first[:200], 66)]
    )


def _with_lyrics(song: SongRow, keys: list[str]) -> SongRow:
    return song._replace(lyrics=song.lyrics | {key: song.others.pop(key) for key in keys})


def _is_plausible(field: str, name: str, is_page: bool) -> bool:
    if field == "author":
        return not is_page or knows("composer", name)
    return knows(field, name)


def _passages(number: int, song: SongRow) -> list[Passage]:
    lines = [Line(f"Song {number}"), *stated_lines(song), *lyric_lines(song.lyrics)]
    lines += lines_of(_plain("\n".join(["Meaning:", *song.meanings]))) if song.meanings else []
    if song.lyrics:
        found = passages(lines, READER, is_one_record=True)
    else:
        weighed = (
            it._replace(verdict=Weighing("furniture", signs_in(it.text))) for it in clean_lines(lines)[0]
        )
        found = [Passage(READER, list(weighed), is_composition=False)]
    found[0].header.alternate_title = found[0].header.alternate_title or song.other_title
    return with_other_columns(found, song)


def with_other_columns(found: list[Passage], song: SongRow) -> list[Passage]:
    """Puts the values that name no field below the last song, where checks and marks can see them."""
    others = clean_lines([line for key, text in song.others.items() for line in _column(key, text)])[0]
    found[-1].after = [*found[-1].after, *(line._replace(verdict=_UNREAD) for line in others)]
    return found


def _column(key: str, text: str) -> list[Line]:
    return [line._replace(markup=(f"the column {key.strip()[:60]}",)) for line in lines_of(_plain(text))]


def _plain(text: str) -> str:
    """Scraped cells often keep some of their page's markup."""
    return replace_entities(remove_tags(_PARAGRAPH_END.sub("\n\n", _BREAK.sub("\n", text)), which_ones=_TAGS))
