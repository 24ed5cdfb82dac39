"""Which of a krithi's texts a reader sees first."""

from collections.abc import Iterable

from grantha_contracts.composition import AttestedVariant


def in_reading_order(variants: Iterable[AttestedVariant]) -> list[AttestedVariant]:
    """The edited text, the sources' best, the other generated scripts, and then the rest."""
    return sorted(
        variants,
        key=lambda each: (not each.fits, not is_edited_text(each), not each.primary, not each.generated),
    )


def is_edited_text(variant: AttestedVariant) -> bool:
    return variant.generated and variant.script == "latin"


def printed_source(variants: Iterable[AttestedVariant], made: AttestedVariant) -> AttestedVariant | None:
    """The source's own text behind a generated one."""
    witness_id = made.attribution.witness_id
    own = (each for each in variants if not each.generated and each.attribution.witness_id == witness_id)
    return next(own, None) if made.generated else None
