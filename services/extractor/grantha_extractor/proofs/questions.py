"""Which line to ask a person about: the one whose answer would settle the most songs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grantha_extractor.doubts.confidence import cost_of
from grantha_extractor.proofs.explanation import Explained, ExplainedLine
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.signs import signs_in

_NO_SONG = "These lines are like verse, but are in no song. Does one start here?"
_OF_LETTERS = ("malformed-text", "misspelt", "syllables", "characters-lost")
_LEAST_VERSE = 4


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
    """The best first. Lines that raise the same doubt and look alike make one question."""
    alike: defaultdict[tuple[str, frozenset[str]], list[_Doubt]] = defaultdict(list)
    for at, song in enumerate(songs):
        for doubt in _doubts(at, song):
            if not any(mark.by == "person" and mark.role != "cut" for mark in doubt.line.marks):
                alike[doubt.asks, signs_in(doubt.line.text)].append(doubt)
    ranked = sorted(alike.values(), key=lambda doubts: -sum({it.song: it.share for it in doubts}.values()))
    return [Question(it[0].line.at, it[0].line.text, it[0].asks, len({d.song for d in it})) for it in ranked]


def _doubts(at: int, song: Explained) -> Iterator[_Doubt]:
    if not song.record:
        verse = [line for line in song.lines if sign.VERSE in signs_in(line.text) and not line.marks]
        if len(verse) >= _LEAST_VERSE and not any(mark.role == "no-song" for mark in song.lines[0].marks):
            yield _Doubt(at, verse[0], _NO_SONG, 1)
        return
    costs = {each: cost_of(each, 400) for each in song.record.warnings if each.code not in _OF_LETTERS}
    for line in song.lines:
        for warning in (each for each in line.doubts if costs.get(each)):
            yield _Doubt(at, line, warning.message, costs[warning] / max(0.3, sum(costs.values())))
