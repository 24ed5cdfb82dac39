"""Flags the texts that differ from what a curator has corrected or chosen in another text."""

from collections.abc import Container
from functools import lru_cache

from grantha_carnatic.editing.places import Place, place_in
from grantha_carnatic.text.keys import without_cues
from grantha_carnatic.text.letters import Orthography, same_as_written
from grantha_contracts.composition import AttestedVariant, Composition


def with_disagreements(composition: Composition, places: Container[Place]) -> Composition:
    """Sets `disagrees_at` on each lyric that differs from a curator's correction of another lyric."""
    variants = composition.lyric_variants
    corrected = [
        (number, part)
        for number, variant in enumerate(variants)
        for part in variant.sections
        if place_in(variant, part.section_order) in places
    ]
    if not corrected or len(variants) == 1:
        return composition
    spellings = [Orthography.of(each) for each in variants]

    def marked(variant: AttestedVariant, own: Orthography | None) -> AttestedVariant:
        texts = {each.section_order: each.text for each in variant.sections}
        differing = {
            part.section_order
            for number, part in corrected
            if (text := texts.get(part.section_order)) and not _agree(text, own, part.text, spellings[number])
        }
        return variant.but(disagrees_at=tuple(sorted(differing)))

    return composition.but(lyric_variants=tuple(map(marked, variants, spellings)))


@lru_cache(maxsize=1 << 13)
def _agree(mine: str, own: Orthography | None, its: str, other: Orthography | None) -> bool:
    mine, its = without_cues(mine), without_cues(its)
    return mine.split() == its.split() or same_as_written(mine, own, its, other, or_casual=True)
