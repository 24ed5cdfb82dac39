"""A witness's lyrics, and all that points into them, renumbered by the voted structure."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from grantha_contracts.composition import AttestedMeaning, AttestedVariant, Attribution
from grantha_contracts.identity import ResolvedWitness
from grantha_contracts.proposal import Dissent
from grantha_contracts.record import LyricVariant, Section, SectionText, Witness
from grantha_voter.alignment import Piece, SungSection, align, stanzas
from grantha_voter.dissents import dissents
from grantha_voter.vote import Structure, structure_of


@dataclass(frozen=True)
class Placement:
    witness: ResolvedWitness
    pieces: Sequence[Piece]
    """Those of its lead variant."""
    variants: Sequence[AttestedVariant]
    """The lead variant first."""
    dissents: Sequence[Dissent]

    def locate(self, section: int | None, line: int | None = None) -> tuple[int | None, int | None]:
        """A section and line of the witness, as a voted section and a line of it."""
        return _locate(self.pieces, section, line)

    def meanings(self) -> list[AttestedMeaning]:
        return [
            AttestedMeaning(
                text=meaning.text,
                language=meaning.language,
                credit=meaning.credit,
                section_order=self.locate(meaning.section_order)[0],
                attribution=Attribution(witness_id=self.witness.id),
            )
            for meaning in self.witness.record.meanings
        ]


class Frame:
    """The voted structure, filled with the text of its exemplar: the best witness that is most like it."""

    def __init__(self, structure: Structure, ranked: Sequence[ResolvedWitness]) -> None:
        self.exemplar = max(ranked, key=lambda witness: _fitness(witness, structure))
        own = self.exemplar.record.sections
        self._voted_order = {own[mine].order: its + 1 for mine, its in _pair(self.exemplar, structure)}
        self._lead = stanzas(own, next(iter(_lead_first(self.exemplar)), None))
        texts = {self._voted_order.get(stanza.order): stanza.text for stanza in self._lead}
        labels = {(self._voted_order.get(section.order), section.type): section.label for section in own}
        self.sections = tuple(
            Section(type=kind, order=order, label=labels.get((order, kind)))
            for order, kind in enumerate(structure, 1)
        )
        self._stanzas = [
            SungSection(each.order, each.type, texts.get(each.order, "")) for each in self.sections
        ]

    def place(self, witness: ResolvedWitness) -> Placement:
        sections, variants = witness.record.sections, _lead_first(witness)
        owns = [stanzas(sections, variant) for variant in variants] or [stanzas(sections, None)]
        placed = [self._align(witness, own) for own in owns]
        is_frame = witness is self.exemplar and owns[0] == self._stanzas and _is_unmoved(placed[0])
        return Placement(
            witness,
            placed[0],
            [self._attest(witness, *each) for each in zip(variants, placed, strict=False)],
            dissents(witness, owns[0], self._stanzas, placed[0]) if owns[0] and not is_frame else [],
        )

    def _align(self, witness: Witness, own: Sequence[SungSection]) -> list[Piece]:
        if witness is self.exemplar and _sung(own) == _sung(self._lead):
            return [Piece(each.order, self._voted_order.get(each.order), each.text) for each in own]
        return align(own, self._stanzas)

    def _attest(self, witness: Witness, variant: LyricVariant, pieces: Sequence[Piece]) -> AttestedVariant:
        pieces = [piece for piece in pieces if piece.text]
        marks = [
            _locate(pieces, part.section_order, part.madhyamakala_line)
            for part in variant.sections
            if part.madhyamakala_line is not None
        ]
        fast_from = dict(reversed(marks))
        sections = tuple(
            SectionText(section_order=order, text="\n".join(texts), madhyamakala_line=fast_from.get(order))
            for order in range(1, len(self.sections) + 1)
            if (texts := [piece.text for piece in pieces if piece.voted_order == order])
        )
        unplaced = tuple(piece.text for piece in pieces if piece.voted_order is None)
        lead_script = _lead_first(witness)[0].script
        return AttestedVariant(
            language=variant.language,
            script=variant.script,
            sections=sections,
            attribution=Attribution(witness_id=witness.id),
            fits=len(sections) == len(self.sections) and not unplaced,
            unplaced=unplaced,
            school=witness.record.school,
            variant_readings=tuple(
                reading.but(section_order=_locate(pieces, reading.section_order, None)[0])
                for reading in witness.record.variant_readings
                if (reading.script or lead_script) == variant.script
            ),
        )


def _lead_first(witness: Witness) -> list[LyricVariant]:
    """The lead variant speaks for its witness: it is the fullest, and Latin if it can be."""
    return sorted(
        witness.record.lyric_variants,
        key=lambda variant: (-sum(bool(part.text) for part in variant.sections), variant.script != "latin"),
    )


def _is_unmoved(pieces: Sequence[Piece]) -> bool:
    return all(piece.own_order == piece.voted_order for piece in pieces)


def _sung(own: Sequence[SungSection]) -> list[int]:
    return [stanza.order for stanza in own if stanza.text]


def _fitness(witness: Witness, structure: Structure) -> tuple[float, int]:
    own = structure_of(witness)
    likeness = 1 if own == structure else SequenceMatcher(None, own, structure).ratio()
    return likeness, max((len(variant.sections) for variant in witness.record.lyric_variants), default=0)


def _pair(exemplar: Witness, structure: Structure) -> list[tuple[int, int]]:
    """Pairs sections by their headings. They differ only if a curator set a structure that no witness has."""
    own = structure_of(exemplar)
    if len(own) == len(structure):
        return [(index, index) for index in range(len(own))]
    return [
        pair
        for _, start, end, its_start, its_end in SequenceMatcher(None, own, structure).get_opcodes()
        for pair in zip(range(start, end), range(its_start, its_end), strict=False)
    ]


def _locate(pieces: Sequence[Piece], section: int | None, line: int | None) -> tuple[int | None, int | None]:
    begun = [
        index
        for index, piece in enumerate(pieces)
        if piece.own_order == section and piece.first_line <= (line or 0)
    ]
    if not begun:
        return None, None
    index = begun[-1] if line else begun[0]
    piece = pieces[index]
    if line is None or piece.voted_order is None:
        return piece.voted_order, None
    before = sum(
        other.text.count("\n") + 1 for other in pieces[:index] if other.voted_order == piece.voted_order
    )
    return piece.voted_order, before + line - piece.first_line
