"""A krithi's witnesses side by side, with the words in which they differ marked."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grantha_contracts.composition import AttestedVariant, WitnessRef
from grantha_contracts.proposal import Proposal


class MarkedText(NamedTuple):
    text: str
    differs: bool = False


class Column(NamedTuple):
    witness: WitnessRef
    variant: AttestedVariant
    sections: dict[int, list[MarkedText]]


def columns_of(proposal: Proposal) -> list[Column]:
    """Each witness's first script, which is the one that is collated."""
    columns = []
    for witness in proposal.composition.witnesses:
        own = (
            each for each in proposal.composition.lyric_variants if each.attribution.witness_id == witness.id
        )
        if variant := next(own, None):
            texts = {
                part.section_order: marked(part.text, _readings(proposal, witness.id, part.section_order))
                for part in variant.sections
            }
            columns.append(Column(witness, variant, texts))
    return columns


def marked(text: str, readings: Iterable[str]) -> list[MarkedText]:
    """The readings are in the text's order, so a word that recurs is looked for after the last mark."""
    pieces, start = [], 0
    for reading in readings:
        letters = re.sub(r"[\s…]", "", reading)
        if letters and (found := re.compile(r"\s*".join(map(re.escape, letters))).search(text, start)):
            pieces += [MarkedText(text[start : found.start()]), MarkedText(found[0], True)]
            start = found.end()
    return [*pieces, MarkedText(text[start:])]


def _readings(proposal: Proposal, witness_id: str, order: int) -> list[str]:
    entries = (entry for entry in proposal.apparatus if entry.section_order == order)
    return [
        each.text
        for entry in entries
        for each in (entry.lemma, *entry.variants)
        if witness_id in each.witness_ids
    ]
