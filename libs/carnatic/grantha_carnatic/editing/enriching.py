"""Adds accepted enrichments to a record."""

from grantha_carnatic.editing.applying import edited
from grantha_contracts.composition import Composition
from grantha_contracts.lore import Lore
from grantha_contracts.standing import Standing


def as_accepted(basis: Composition, standing: Standing) -> Composition:
    """The record with its edits and accepted enrichments. An ill-formed script needs someone to read it."""
    composition = with_suggestions(
        edited(basis, standing.edits), standing.enrichment.lore if standing.enrichment else None
    )
    orders = [section.order for section in composition.sections]
    is_unread = bool(standing.enrichment and standing.enrichment.is_bulk)
    generated = tuple(
        variant
        for variant in (standing.enrichment.lyric_variants if standing.enrichment else ())
        if [text.section_order for text in variant.sections] == orders
        and not (is_unread and variant.ill_formed)
    )
    return composition.but(lyric_variants=composition.lyric_variants + generated)


def with_suggestions(composition: Composition, lore: Lore | None) -> Composition:
    """Adds the suggested deity, temple and tags, but never to a field that someone has set or cleared."""
    if not lore:
        return composition
    provenance = dict(composition.provenance)
    values: dict[str, object] = {} if "tags" in provenance else {"tags": lore.tags}
    if (deity := lore.deity) and ("deity" not in provenance or composition.deity_id == deity.id):
        values |= {"deity": deity.name, "deity_id": deity.id, "deity_parent_id": deity.parent_id}
        provenance.setdefault("deity", deity.attribution)
    if (temple := lore.temple) and (
        "temple" not in provenance or composition.temple in temple.attribution.evidence
    ):
        values |= {"temple": composition.temple or temple.name, "temple_id": temple.id}
        values["temple_coordinates"] = temple.coordinates
        provenance.setdefault("temple", temple.attribution)
        if temple.place and "templeLocation" not in provenance:
            values["temple_location"], provenance["templeLocation"] = temple.place, temple.attribution
    return composition.but(**values, provenance=provenance)
