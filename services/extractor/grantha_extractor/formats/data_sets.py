"""A data set's records, each read as a song whose header is given."""

from collections.abc import Sequence

from w3lib.html import remove_tags, replace_entities

from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import ReadingWarning
from grantha_extractor.formats.html.page import lines_in, parse
from grantha_extractor.formats.text import lines_of
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.known import as_ragamalika
from grantha_extractor.text.lines import Line, Passage, Reader
from grantha_tables.data_sets import SongRow

READER = Reader("data-set", "2", "TEXT", 0.8, "MEDIUM")

_MOST_NAMED = 200


def read_songs(songs: Sequence[SongRow]) -> list[Passage]:
    read = [passages(_lines(number, song), READER) for number, song in enumerate(songs, 1)]
    found = [passage for each in read for passage in each if passage.is_composition]
    empty = [song.place for song, each in zip(songs, read, strict=True) if not each[0].is_composition]
    if found and empty:
        rest = f", and {len(empty) - _MOST_NAMED:,} more" if len(empty) > _MOST_NAMED else ""
        message = f"These records have no lyric that can be read: {', '.join(empty[:_MOST_NAMED])}{rest}"
        found[0].warnings = [*found[0].warnings, ReadingWarning(code="empty-records", message=message)]
    return found or [passage for each in read for passage in each]


def _lines(number: int, song: SongRow) -> list[Line]:
    names = song.names | {"raga": as_ragamalika(song.names.get("raga", ""))}
    lines = [
        Line(f"Song {number}"),
        *(Line(f"{field}: {_plain(name)}") for field, name in names.items() if name),
    ]
    distinct = {(script_of(lyric), sound(lyric)): lyric for lyric in reversed(song.lyrics)}
    for at, lyric in enumerate(reversed(distinct.values())):
        lines += [Line("Lyrics")] * bool(at)
        lines += lines_in(parse(lyric)) if "<br" in lyric or "<p>" in lyric else lines_of(_plain(lyric))
    return lines + (lines_of(f"Meaning:\n{song.meaning}") if song.meaning else [])


def _plain(text: str) -> str:
    """Scraped cells often keep some of their page's markup."""
    return replace_entities(
        remove_tags(text, which_ones=("b", "i", "u", "em", "strong", "span", "font", "a"))
    )
