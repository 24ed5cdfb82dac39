"""Which line to ask a person about: the one whose answer would settle the most songs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grantha_extractor.doubts.confidence import cost_of
from grantha_extractor.doubts.settling import OF_BOUNDS, OF_LETTERS, settles
from grantha_extractor.proofs.explanation import Explained, ExplainedLine
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.signs import signs_in

_NO_SONG = "These lines are like verse, but are in no song. Does one start here?"
_LEAST_VERSE = 4
_OF_VERSE = (sign.VERSE, sign.BARRED, sign.CLOSING_LABEL)
_OF_BOUNDS, _UNLIKELY, _AGAIN = 8, 0.2, 0.4
"""Where songs start comes first, because all else in them depends on it."""


class Question(NamedTuple):
    at: tuple[int, int]
    text: str
    asks: str
    songs: int
    """How many songs have such a doubt."""


class _Doubt(NamedTuple):
    song: int
    line: ExplainedLine
    asks: str
    share: float
    """Its share of all that is doubted in its song."""


def is_in_doubt(song: Explained) -> bool:
    return bool(song.record and song.record.confidence_level == "LOW")


def questions_about(songs: Sequence[Explained]) -> list[Question]:
    """The best first. Lines that raise the same doubt and look alike make one question.

    A question counts for less with each such line that a person has marked, since that didn't settle it.
    """
    alike: defaultdict[tuple[str, frozenset[str]], list[_Doubt]] = defaultdict(list)
    for at, song in enumerate(songs):
        for doubt in _doubts(at, song):
            alike[doubt.asks, signs_in(doubt.line.text)].append(doubt)
    marked = (line for song in songs for line in song.lines if any(it.by == "person" for it in line.marks))
    answered = Counter(signs_in(line.text) for line in marked)
    worth = {
        kind: sum({it.song: it.share for it in doubts}.values()) * _AGAIN ** answered[kind[1]]
        for kind, doubts in alike.items()
    }
    ranked = (alike[kind] for kind in sorted(alike, key=lambda kind: -worth[kind]))
    return [Question(it[0].line.at, it[0].line.text, it[0].asks, len({d.song for d in it})) for it in ranked]


def _doubts(at: int, song: Explained) -> Iterator[_Doubt]:
    if not song.record:
        verse = [line for line in song.lines if sign.VERSE in signs_in(line.text) and not line.marks]
        if len(verse) >= _LEAST_VERSE and not any(mark.role == "no-song" for mark in song.lines[0].marks):
            yield _Doubt(at, verse[0], _NO_SONG, _UNLIKELY)
        return
    costs = {each: cost_of(each, 400) for each in song.record.warnings if each.code not in OF_LETTERS}
    whole = max(0.3, sum(costs.values())) / (1 if is_in_doubt(song) else _UNLIKELY)
    for line in song.lines:
        for warning in (it for it in line.doubts if costs.get(it) and not settles(line.marks, it.code)):
            is_plain = warning.code == "not-lyric" and not signs_in(line.text).isdisjoint(_OF_VERSE)
            is_open = warning.code in OF_BOUNDS and not any(mark.role == "song" for mark in line.marks)
            weight = _OF_BOUNDS if is_open else _UNLIKELY if is_plain else 1
            yield _Doubt(at, line, warning.message, weight * costs[warning] / whole)
