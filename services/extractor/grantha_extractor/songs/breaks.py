"""Finds the stanzas of a lyric that lacks headings, by gaps and by labels at their ends, such as `||1||`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from grantha_carnatic.music.closing_labels import closing_label
from grantha_carnatic.music.labels import Heading, Kind
from grantha_carnatic.text.prosody import rhyme_of
from grantha_carnatic.text.scripts import script_of, sound
from grantha_contracts.record import ReadingWarning
from grantha_extractor.doubts.doubts import doubt
from grantha_extractor.roles import weights as sign
from grantha_extractor.sections.copies import echoes
from grantha_extractor.sections.outline import Block
from grantha_extractor.text.lines import Line

_ALIKE, _UNLIKE = 0.66, 0.45
"""Ratios of stanzas' sizes. Above the first they count as alike, and below the second as unlike."""


@dataclass(slots=True)
class _Piece:
    lines: list[Line]
    label: Heading | None = None

    @property
    def size(self) -> int:
        return sum(len(sound(line.text)) for line in self.lines)

    @property
    def is_closed(self) -> bool:
        return bool(self.label) or self.lines[-1].shows(sign.BARRED)


def with_breaks(blocks: Sequence[Block], doubts: list[ReadingWarning]) -> list[Block]:
    lines = [line for block in blocks for line in block.lines[1:]]
    is_spaced_out = len(lines) > 2 and sum(line.after_gap for line in lines) > 0.8 * len(lines)
    counted = [
        label.number
        for b in blocks
        for line in b.lines
        if (label := closing_label(line.text)) and label.number
    ]
    has_bare_numbers = counted[:2] == [1, 2]
    readers: dict[str | None, _Breaker] = {}
    broken: list[Block] = []
    for at, block in enumerate(blocks):
        by_script = _by_script(block.lines)
        later = {each.heading.kind for each in blocks[at + 1 : at + 3] if each.heading and each.lines}
        own = []
        for script, part in by_script.items():
            reader = readers.setdefault(script, _Breaker(doubts))
            pieces = list(_pieces(part, is_spaced_out, has_bare_numbers))
            own.append(reader.read(block.heading, pieces, later))
        is_whole = all(len(each) == 1 and each[0].heading is block.heading for each in own)
        if is_whole and not any(closing_label(line.text) for line in block.lines):
            broken.append(block)
        else:
            broken += [each for of_script in own for each in of_script]
    return broken


def _by_script(lines: Sequence[Line]) -> dict[str | None, list[Line]]:
    """Groups the lines by script. A line that states a field stays with the lines around it."""
    parts: dict[str | None, list[Line]] = {}
    script = next((script_of(line.text) for line in lines if line.role != "header"), None)
    for line in lines:
        script = script if line.role == "header" else script_of(line.text)
        parts.setdefault(script, []).append(line)
    return parts


def _pieces(lines: Sequence[Line], is_spaced_out: bool, has_bare_numbers: bool) -> Iterator[_Piece]:
    open_lines: list[Line] = []
    cue: Sequence[Line] = []
    last_sung = max((at for at, line in enumerate(lines) if line.role != "header"), default=0)
    for at, line in enumerate(lines):
        is_parted = at <= last_sung and (line.after_wide_gap if is_spaced_out else line.after_gap)
        if is_parted and any(each.role != "header" for each in open_lines) and not line.shows(sign.BRACKETED):
            yield _Piece(open_lines)
            open_lines = []
        label = closing_label(line.text)
        if label and label.rest and (label.style == "full" or has_bare_numbers):
            cue = lines[at + 1 : at + 2] if _is_last_cue(lines[at + 1 : at + 3]) else []
            yield _Piece([*open_lines, line._replace(text=label.rest), *cue], label._replace(rest=""))
            open_lines = []
        elif line not in cue:
            open_lines.append(line)
    if open_lines:
        yield _Piece(open_lines)


def _is_last_cue(lines: Sequence[Line]) -> bool:
    """Whether the first line below a stanza's label is a refrain's few words, which end that stanza."""
    is_short = lines and lines[0].text.count(" ") < 3 and not closing_label(lines[0].text)
    return bool(is_short and not lines[0].after_gap and all(each.after_gap for each in lines[1:]))


class _Breaker:
    """Reads the blocks of one script in order."""

    def __init__(self, doubts: list[ReadingWarning]) -> None:
        self._doubts = doubts
        self._kinds: list[Kind] = []
        self._pallavi: list[Line] = []
        self._endings: list[bool] = []

    @property
    def _closes_sections(self) -> bool:
        """Whether the sections so far each end in a bar or a cue, so that a gap without one parts nothing."""
        return len(self._endings) > 1 and all(self._endings)

    def read(self, heading: Heading | None, pieces: list[_Piece], later: set[Kind]) -> list[Block]:
        self._pallavi = self._pallavi or pieces[0].lines
        pieces = [piece for at, piece in enumerate(pieces) if not (at and self._is_refrain(piece))]
        if any(piece.label for piece in pieces):
            stanzas = self._by_labels(pieces, is_opening=not self._kinds)
        else:
            stanzas = self._by_gaps(heading, pieces, later)
        blocks = []
        for at, stanza in enumerate(stanzas):
            own = (
                heading if heading and not at else self._heading_of(stanza, heading, stanzas[at + 1 :], later)
            )
            blocks.append(Block("lyric", own, stanza.lines))
            if not own or own.kind != "MADHYAMAKALA":
                self._kinds.append(own.kind if own else "PALLAVI")
                self._endings.append(stanza.is_closed)
        return blocks

    def _is_refrain(self, piece: _Piece) -> bool:
        """Whether the piece is the pallavi, or its first lines, written out to be sung again."""
        if len(piece.lines) > len(self._pallavi) or (piece.label and piece.label.number):
            return False
        return all(
            echoes(it.text, sung.text, 88) for it, sung in zip(piece.lines, self._pallavi, strict=False)
        )

    def _by_labels(self, pieces: list[_Piece], *, is_opening: bool) -> list[_Piece]:
        """Makes stanzas that end at their labels. A gap counts only after an unlabelled opening pallavi."""
        stanzas: list[_Piece] = []
        first = next(piece.label for piece in pieces if piece.label)
        is_unlabelled_opening = is_opening and first.kind != "PALLAVI"
        for piece in pieces:
            last = stanzas[-1] if stanzas else None
            if (
                last
                and not last.is_closed
                and not (is_unlabelled_opening and len(stanzas) == 1)
                and piece.label
            ):
                stanzas[-1] = _Piece(last.lines + piece.lines, piece.label)
            else:
                stanzas.append(piece)
        return stanzas

    def _by_gaps(self, heading: Heading | None, pieces: list[_Piece], later: set[Kind]) -> list[_Piece]:
        whole = [_Piece([line for piece in pieces for line in piece.lines])]
        kind = heading.kind if heading else "PALLAVI"
        kind = self._kinds[-1] if kind == "MADHYAMAKALA" and self._kinds else kind
        if (
            len(pieces) == 1
            or (heading and heading.also)
            or kind not in ("PALLAVI", "ANUPALLAVI", "CHARANAM")
        ):
            return whole
        if kind != "CHARANAM":
            if later & {"ANUPALLAVI", "SAMASHTI_CHARANAM"} or (kind == "ANUPALLAVI" and "CHARANAM" in later):
                return whole
            self._doubts.append(doubt("by-gaps" if _is_usual(pieces) else "stanza-break", pieces[1].lines[0]))
            return pieces
        if heading and heading.number and "CHARANAM" in later:
            return whole
        if _ends_in_cue(pieces[-1]) and not any(
            piece.is_closed or len(piece.lines) > 2 for piece in pieces[:-1]
        ):
            return whole  # couplets of one section, which the pallavi follows only once
        if self._closes_sections and (pieces := _joined_until_closed(pieces)) and len(pieces) == 1:
            return whole
        likeness = _likeness(pieces)
        if likeness >= _ALIKE or (all(piece.is_closed for piece in pieces) and likeness >= _UNLIKE):
            return pieces
        if len(pieces) > 2 or likeness >= _UNLIKE:
            self._doubts.append(doubt("stanza-break", pieces[1].lines[0]))
        return pieces if len(pieces) > 2 else whole

    def _heading_of(
        self, stanza: _Piece, above: Heading | None, rest: list[_Piece], later: set[Kind]
    ) -> Heading | None:
        label = stanza.label
        if (
            label
            and label.kind != "CHARANAM"
            and label.kind not in self._kinds
            and "CHARANAM" not in self._kinds
        ):
            return label
        if label and label.kind == "CHARANAM":
            is_series = above and above.kind not in ("PALLAVI", "ANUPALLAVI", "MADHYAMAKALA")
            return label._replace(kind=above.kind) if above and is_series else label
        if not self._kinds:
            return None
        is_second = self._kinds == ["PALLAVI"] and not label
        return Heading(
            "ANUPALLAVI" if is_second and self._is_anupallavi(stanza, rest, later) else "CHARANAM", ""
        )

    def _is_anupallavi(self, stanza: _Piece, rest: list[_Piece], later: set[Kind]) -> bool:
        """An anupallavi comes before the first charanam, is shorter than one, and has the pallavi's rhyme."""
        if not rest:
            return "CHARANAM" in later
        if rest[0].label and rest[0].label.number:
            return rest[0].label.number == 1
        share = stanza.size / max(1, median(each.size for each in rest))
        rhymes = rhyme_of(stanza.lines[0].text) == rhyme_of(self._pallavi[0].text)
        return (
            share < _ALIKE
            or (rhymes and (share < 0.85 or len(rest) == 1))
            or (len(rest) == 1 and share < 0.85)
        )


def _is_usual(pieces: list[_Piece]) -> bool:
    """Whether the sizes suggest a pallavi and equal charanams, with or without a shorter stanza between."""
    if len(pieces) == 2:
        return _likeness(pieces) < _ALIKE
    is_rising = pieces[0].size <= pieces[1].size < _ALIKE * pieces[2].size
    return _likeness(pieces[1:]) >= _ALIKE or (
        _likeness(pieces[2:]) >= _ALIKE and (len(pieces) > 3 or is_rising)
    )


def _ends_in_cue(piece: _Piece) -> bool:
    return piece.is_closed and piece.lines[-1].text.rstrip(". ").endswith(")")


def _joined_until_closed(pieces: list[_Piece]) -> list[_Piece]:
    """Joins pieces until one ends in a bar or a label, unless their sizes show that each is a stanza."""
    if _likeness(pieces) >= _ALIKE:
        return pieces
    joined = pieces[:1]
    for piece in pieces[1:]:
        joined[-1:] = (
            [joined[-1], piece] if joined[-1].is_closed else [_Piece(joined[-1].lines + piece.lines)]
        )
    return joined


def _likeness(pieces: Sequence[_Piece]) -> float:
    """How alike the pieces are in sounds and in lines, from 0 to 1. The most unusual piece decides."""

    def least(sizes: list[int]) -> float:
        usual = median(sizes) if len(sizes) > 2 else sizes[0]
        return min(min(size, usual) / max(size, usual, 1) for size in sizes)

    return min(least([piece.size for piece in pieces]), least([len(piece.lines) for piece in pieces]) + 0.1)
