"""Notation laid out by the beat: a line for each avartanam, with each swara in the beat where it starts."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from grantha_carnatic.text.solfa import sign_of
from grantha_contracts.notation import ANGA, AVARTANAM, Notation, NotationRow

_MOST_BEATS = 64


class Note(NamedTuple):
    sign: str
    """As the source writes it: a capital or `;` is two units."""
    is_halved: bool
    syllable: str


class GridLine(NamedTuple):
    row: NotationRow
    beats: list[list[Note]]
    opens_row: bool
    is_pickup: bool
    flags: list[str]
    remark: str | None = None
    """The row's remark, which only its last line carries."""

    def in_angas(self, angas: Sequence[int]) -> list[list[list[Note]]]:
        """The beats grouped by anga. Any beats past the end of the cycle form one more group."""
        cuts = [0, *accumulate(angas), len(self.beats)]
        return [beats for start, end in pairwise(cuts) if (beats := self.beats[start:end])]


def lines_of(notation: Notation) -> Iterator[GridLine]:
    """If a row ends in the middle of a cycle, the next row may start at that beat."""
    cycle, clock = sum(notation.angas) * notation.beat, 0.0
    for at, row in enumerate(notation.rows):
        flags = [flag.message for flag in notation.flags if flag.row == at]
        clock = 0 if row.heading or not _runs_on(notation, at, clock, cycle) else clock
        beats: list[list[Note]] = []
        opens = True
        for place, (swara, units, syllable) in enumerate(
            zip(row.swaras, row.units, row.syllables, strict=True)
        ):
            if swara not in (ANGA, AVARTANAM):
                beat = min(int(clock // notation.beat), _MOST_BEATS)
                beats += [[] for _ in range(beat + 1 - len(beats))]
                beats[beat].append(_note(swara, units, syllable))
                clock += units
            elif beats and ((swara == AVARTANAM and clock != cycle / 2) or clock == cycle):
                is_last = not any(row.units[place:])
                yield GridLine(row, beats, opens, False, flags * is_last, row.remark if is_last else None)
                beats, opens, clock = [], False, 0
        if beats:
            yield GridLine(row, beats, opens, bool(row.pickup), flags, row.remark)
        clock = 0 if row.pickup else clock


def _runs_on(notation: Notation, at: int, clock: float, cycle: int) -> bool:
    row = notation.rows[at]
    first = row.swaras.index(AVARTANAM) if AVARTANAM in row.swaras else None
    return 0 < clock < cycle and sum(row.units[:first]) < cycle


def _note(swara: str, units: float, syllable: str) -> Note:
    return Note(sign_of(swara, units), units < 1, syllable)
