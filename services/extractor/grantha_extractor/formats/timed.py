"""Lyrics that are timed to a recording: LRC, and the subtitles SRT and WebVTT."""

import re
from html import unescape

from grantha_extractor.formats.data_sets import stated_lines
from grantha_extractor.formats.text import lines_of
from grantha_extractor.songs.segmenting import passages
from grantha_extractor.text.lines import Passage, Reader
from grantha_tables.song_records import song_in

READER = Reader("timed-lyrics", "1", "TEXT", 0.8, "MEDIUM")

_TIME = re.compile(r"\[(\d{1,3}):(\d\d)(?:[.:](\d{1,3}))?\]")
_TAG = re.compile(r"\[([a-zA-Z#]+):(.*)\]")
_KEYS = {"ti": "title", "au": "author", "lr": "lyricist", "la": "language", "by": "typist"}
"""`ar` is who sings, and `by` who made the file."""
_CUE = re.compile(r"(?m)^[\d:.,]{9,12} --> .*\n((?:.+\n?)*)")
_UNSUNG = re.compile(r"<[^<>]*>|\{\\[^{}]*\}|^[MFD]: |[♪♫]")
_INTERLUDE = re.compile(r"(?i)[♪♫(\[].*(?:music|instrumental|intro|outro|interlude|applause|solo)")


def is_timed(head: str) -> bool:
    timed = sum(bool(_TIME.match(row)) for row in head.splitlines())
    return timed > max(2, head.count("\n") / 3) or bool(
        re.match(r"\s*(?:WEBVTT|\d+\s+[\d:,]{12} --> )", head)
    )


def read_timed(text: str) -> list[Passage]:
    rows = [row.strip() for row in text.splitlines()]
    fields = {_KEYS.get(tag[1].lower(), tag[1]): tag[2] for tag in map(_TAG.fullmatch, rows) if tag}
    cues = [row for cue in _CUE.findall("\n".join(rows)) for row in cue.splitlines()]
    sung = cues or _in_order([row for row in rows if not _TAG.fullmatch(row)])
    lyric = "\n".join("" if _INTERLUDE.match(row) else unescape(_UNSUNG.sub("", row)).strip() for row in sung)
    return passages([*stated_lines(song_in("", fields, {})), *lines_of(lyric)], READER)


def _in_order(rows: list[str]) -> list[str]:
    """A line with several times is sung at each. One with none stays below the line before it."""
    timed, last = [], 0.0
    for row in rows:
        times = [60 * int(minute) + float(f"{second}.{part}") for minute, second, part in _TIME.findall(row)]
        timed += [(time, _TIME.sub("", row).strip()) for time in times[:50] or [last]]
        last = times[0] if times else last
    return [row for _, row in sorted(timed, key=lambda each: each[0])]
