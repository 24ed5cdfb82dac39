"""What the marks on one line say of it."""

import re
from typing import cast, get_args

from grantha_carnatic.music.labels import Heading, Kind, heading_of, short_heading_of
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.marks import FieldRole, MarkRole, SectionRole, SongRole, WordsRole
from grantha_extractor.text.lines import Line, Marked

OF_SONGS: tuple[MarkRole, ...] = get_args(SongRole)
OF_SECTIONS: tuple[MarkRole, ...] = get_args(SectionRole)
OF_WORDS: tuple[MarkRole, ...] = get_args(WordsRole)
FIELDS: tuple[MarkRole, ...] = get_args(FieldRole)
OPENERS = tuple(role for role in OF_SECTIONS if role != "same-section")
NAMES = tuple(role for role in FIELDS if role != "title")

_OWN_LABEL = re.compile(r"(?P<label>\W*[^\s:]{1,16}(?: [^\s:]{1,12})?) ?[:\]]\s*(?P<rest>.*)")
_TAG = re.compile(r"(?P<label>\(?[^\W_]{1,3}\)|[@$#%\\]\w{1,16}) +(?P<rest>.*)")
_LONGEST_LABEL = 18


def disagree(one: MarkRole, other: MarkRole) -> bool:
    """Whether a line can't have both roles. It can start a song, open a pallavi and be lyric at once."""
    pair = {one, other}
    if any(pair <= {*kind} for kind in (OF_SONGS, OF_SECTIONS, OF_WORDS)):
        return True
    if pair & {*NAMES}:
        return len(pair) == 1 or bool(pair & {*OF_WORDS, *OF_SECTIONS})
    if "title" in pair:
        return len(pair) == 1 or bool(pair & {"meaning", "swaras", "skip"})
    return "meaning" in pair and bool(pair & {*OF_SECTIONS})


def with_mark(line: Line, mark: Marked) -> Line:
    return line._replace(marks=(*(each for each in line.marks if not disagree(each.role, mark.role)), mark))


def heading_on(line: Line, printed: Heading | None) -> Heading | None:
    """The heading that a marked line has, given the one that it seems to print."""
    opener = line.marked(*OPENERS)
    has_label = printed and printed.style != "run-on" and printed.rest
    if not opener:
        is_denied = line.marked("same-section") or (line.marked("lyric") and not has_label)
        return None if is_denied else printed
    kind = cast(Kind, opener.role.upper().replace("-", "_"))
    if line.marked("skip") or not (line.marked("lyric", "swaras") or has_label or _is_sung(line, printed)):
        return Heading(kind, line.text.strip(" :"), number=printed.number if printed else None)
    if printed and (has_label or (printed.rest and printed.kind == kind)):
        return Heading(kind, printed.label, printed.rest, printed.number)
    own = _OWN_LABEL.fullmatch(line.text) or _TAG.fullmatch(line.text)
    return Heading(kind, own["label"], own["rest"]) if own and own["rest"] else Heading(kind, "", line.text)


def sung_words(line: Line) -> str:
    """The words of the line that its marks say are sung. It is empty for a heading alone."""
    if not line.marked("lyric", *OF_SECTIONS) or line.marked("meaning"):
        return ""
    heading = heading_on(line, heading_of(line.text) or short_heading_of(line.text))
    return heading.rest if heading else "" if line.marked("skip") else line.text


def is_left_out(line: Line) -> bool:
    """Whether its marks keep it out of the song's header and lyric."""
    return bool(line.marked("meaning") or (line.marked("skip") and not line.marked(*OPENERS)))


def is_bare_heading(text: str) -> bool:
    heading = heading_of(text) or short_heading_of(text)
    return bool(heading and not heading.rest)


def _is_sung(line: Line, printed: Heading | None) -> bool:
    """Whether a line that opens a section is its first sung line, and not a heading such as `$REFRAIN`."""
    if printed:
        return bool(printed.rest)
    words = [word for word in line.text.split() if script_of(word)]
    is_set_off = line.bold or not line.text[0].isalpha() or line.text[-1] in ":]0123456789"
    return len(sound(line.text)) > _LONGEST_LABEL or len(words) > (3 if is_set_off else 1)
