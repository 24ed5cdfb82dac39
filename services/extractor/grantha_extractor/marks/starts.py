"""Where songs start, given the marks and the starts that the reader found without them."""

from bisect import bisect_right
from collections.abc import Sequence

from grantha_extractor.marks.traits import is_sung, signs_on
from grantha_extractor.roles import weights as sign
from grantha_extractor.text.lines import Line
from grantha_extractor.text.marked import FIELDS, OPENERS, sung_words

_LONGEST_HEAD, _NEAR = 40, 6
_STATES = (sign.FIELD, sign.KNOWN_NAME, sign.TITLE_AND_FIELD)


def song_starts(lines: Sequence[Line], drafted: Sequence[int], is_bounded: bool) -> list[int]:
    """The index of the first line of each song, and of each passage that is marked as no song."""
    marked = [at for at, line in enumerate(lines) if line.marks and line.marked("song", "no-song")]
    starts = set(marked)
    for at in drafted:
        nth = bisect_right(marked, at)
        since = lines[marked[nth - 1] + 1 : at] if nth and at - marked[nth - 1] < _LONGEST_HEAD else None
        ahead = lines[at : min([*marked[nth : nth + 1], at + _LONGEST_HEAD])]
        is_same_start = since is not None and sum(map(is_sung, since)) < 2
        if is_same_start and (guess := lines[marked[nth - 1]].marked("no-song")) and guess.by == "habit":
            is_same_start = not may_start(ahead, is_bounded=True)
        if not is_same_start and may_start(ahead, is_bounded):
            starts.add(_from_marked_fields(lines, at))
    return sorted(starts)


def may_start(lines: Sequence[Line], is_bounded: bool) -> bool:
    """Whether the marks allow a song that the reader would start with these lines."""
    sung = next((at for at, line in enumerate(lines) if line.role == "lyric"), len(lines))
    head = lines[: sung + 1]
    opener = next((mark for line in head if (mark := line.marked("same-section", *OPENERS))), None)
    if any(line.marked("same-song") for line in head):
        return False
    if opener and opener.role != "pallavi" and opener.by != "habit" and not any(map(_is_of_a_header, head)):
        return False
    has_pallavi = any(sign.PALLAVI in signs_on(line) or line.marked("pallavi") for line in head)
    if (has_pallavi or lines[0].shows(sign.SERIAL)) and any(map(_is_of_a_header, head)):
        return True
    is_false_title = lines[0].role == "title" and sung_words(lines[0]) and not lines[0].marked("pallavi")
    return not (is_bounded or is_false_title)


def _is_of_a_header(line: Line) -> bool:
    return bool(line.marked(*FIELDS) or not (line.marks or signs_on(line).isdisjoint(_STATES)))


def _from_marked_fields(lines: Sequence[Line], start: int) -> int:
    """A title, a raga or a tala that is marked just above a song is that song's."""
    for at in range(start - 1, max(-1, start - _NEAR), -1):
        if lines[at].shows(sign.UNMAPPED):  # a column of the record before
            break
        if lines[at].marked("title") or (lines[at].marked("raga", "tala") and lines[at].role == "furniture"):
            start = at
        elif lines[at].role == "lyric" and is_sung(lines[at]):
            break
    return start
