"""A data set's records, each read as a song whose header is given."""

from collections.abc import Sequence

from w3lib.html import remove_tags, replace_entities

from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import ReadingWarning
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.html.page import lines_in, parse
from grantha_extractor.formats.text import lines_of
from grantha_extractor.roles.signs import signs_in
from grantha_extractor.roles.weights import UNMAPPED
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.cleaning import clean_lines
from grantha_extractor.text.known import as_ragamalika
from grantha_extractor.text.lines import Line, Passage, Reader, Weighing
from grantha_tables.data_sets import SongRow

READER = Reader("data-set", "2", "TEXT", 0.8, "MEDIUM")

_MOST_NAMED, _MOST_UNKNOWN = 200, 5000
_UNREAD = Weighing("furniture", frozenset({UNMAPPED}))
_NO_COLUMN = (
    "no composition was found: no record has a column or key such as lyrics or pallavi. Name it with "
    "--map lyric=COLUMN, or give a list of links to `grantha import`"
)


def read_songs(songs: Sequence[SongRow]) -> list[Passage]:
    read = [_passages(number, song) for number, song in enumerate(songs, 1)]
    found = [passage for each in read for passage in each if passage.is_composition]
    empty = [song.place for song, each in zip(songs, read, strict=True) if not each[0].is_composition]
    if found and empty:
        rest = f", and {len(empty) - _MOST_NAMED:,} more" if len(empty) > _MOST_NAMED else ""
        message = f"These records have no lyric that can be read: {', '.join(empty[:_MOST_NAMED])}{rest}"
        found[0].warnings = [*found[0].warnings, ReadingWarning(code="empty-records", message=message)]
    return [passage for each in read for passage in each]


def without_songs(records: Sequence[SongRow]) -> list[Passage]:
    """The lines of a data set that is refused unless marks show which column has the lyrics."""
    passages = [
        each for number, it in enumerate(records[:_MOST_UNKNOWN], 1) for each in _passages(number, it)
    ]
    if not passages or len(records) > _MOST_UNKNOWN:
        raise Unreadable(_NO_COLUMN)
    passages[0].refusal = _NO_COLUMN
    return passages


def _passages(number: int, song: SongRow) -> list[Passage]:
    lines = _lines(number, song)
    if song.lyrics:
        found = passages(lines, READER)
    else:
        weighed = (
            it._replace(verdict=Weighing("furniture", signs_in(it.text))) for it in clean_lines(lines)[0]
        )
        found = [Passage(READER, list(weighed), is_composition=False)]
    others = clean_lines([line for key, text in song.others.items() for line in _column(key, text)])[0]
    found[-1].after = [*found[-1].after, *(line._replace(verdict=_UNREAD) for line in others)]
    return found


def _column(key: str, text: str) -> list[Line]:
    lines = lines_in(parse(text)) if "<br" in text or "<p>" in text else lines_of(_plain(text))
    return [line._replace(markup=(f"the column {key.strip()[:60]}",)) for line in lines]


def _lines(number: int, song: SongRow) -> list[Line]:
    names = song.names | {"raga": as_ragamalika(song.names.get("raga", ""))}
    lines = [
        Line(f"Song {number}"),
        *(Line(f"{field}: {_plain(name)}") for field, name in names.items() if name),
    ]
    distinct = {(script_of(it), sound(it)): (key, it) for key, it in reversed(song.lyrics.items())}
    for at, (key, lyric) in enumerate(reversed(distinct.values())):
        lines += [Line("Lyrics")] * bool(at) + _column(key, lyric)
    return lines + (lines_of(f"Meaning:\n{song.meaning}") if song.meaning else [])


def _plain(text: str) -> str:
    """Scraped cells often keep some of their page's markup."""
    return replace_entities(
        remove_tags(text, which_ones=("b", "i", "u", "em", "strong", "span", "font", "a"))
    )
