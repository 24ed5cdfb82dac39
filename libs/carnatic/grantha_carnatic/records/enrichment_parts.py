"""Divides an enrichment by method, such as `temple by named`, so that each part can be accepted in a lot."""

from grantha_contracts.composition import Attribution
from grantha_contracts.events.voting import KrithiEnriched
from grantha_contracts.lore import Lore
from grantha_contracts.standing import EnrichmentReview

_SCRIPTS = "scripts "
Offer = KrithiEnriched | EnrichmentReview


def waiting_parts(offer: Offer, accepted: EnrichmentReview | None) -> list[str]:
    """The parts that would add something.

    One that replaces an accepted value must be reviewed alone, and so must scripts that fail their check.
    """
    variants = offer.lyric_variants
    lore, had = offer.lore or Lore(), (accepted and accepted.lore) or Lore()
    parts = [
        _part(kind, new.attribution)
        for kind, new, old in (("deity", lore.deity, had.deity), ("temple", lore.temple, had.temple))
        if new and not old
    ]
    parts += [
        _part("tags", tag.attribution)
        for tag in lore.tags
        if tag.name not in {each.name for each in had.tags}
    ]
    if _has_new_scripts(offer, accepted) and not any(each.ill_formed for each in variants):
        parts.append(f"{_SCRIPTS}{variants[0].attribution.method}")
    return list(dict.fromkeys(parts))


def with_part(accepted: EnrichmentReview, part: str, offer: Offer) -> EnrichmentReview:
    if part.startswith(_SCRIPTS):
        return accepted.but(
            lyric_variants=offer.lyric_variants, made_from=None, generation=offer.generation, is_bulk=True
        )
    had, new, kind = accepted.lore or Lore(), offer.lore or Lore(), part.partition(" ")[0]
    if kind != "tags":
        return accepted.but(lore=had.but(**{kind: getattr(new, kind)}))
    names = {tag.name for tag in had.tags}
    tags = (tag for tag in new.tags if _part(kind, tag.attribution) == part and tag.name not in names)
    return accepted.but(lore=had.but(tags=(*had.tags, *tags)))


def without_part(accepted: EnrichmentReview, part: str) -> EnrichmentReview:
    if part.startswith(_SCRIPTS):
        return accepted.but(lyric_variants=(), made_from=None)
    had, kind = accepted.lore or Lore(), part.partition(" ")[0]
    tags = tuple(tag for tag in had.tags if _part(kind, tag.attribution) != part)
    left = had.but(tags=tags) if kind == "tags" else had.but(**{kind: None})
    return accepted.but(lore=left if left != Lore() else None)


def is_whole(accepted: EnrichmentReview, offer: Offer) -> bool:
    had, new = accepted.lore or Lore(), offer.lore or Lore()
    is_waiting = waiting_parts(offer, accepted) or _has_new_scripts(offer, accepted)
    return not is_waiting and (had.deity, had.temple) == (new.deity, new.temple)


def _has_new_scripts(offer: Offer, accepted: EnrichmentReview | None) -> bool:
    """Accepted scripts follow their text by themselves. Those of a later generation need a person again."""
    if accepted and (accepted.lyric_variants or accepted.made_from):
        return bool(offer.lyric_variants) and accepted.generation < offer.generation
    return bool(offer.lyric_variants)


def _part(kind: str, attribution: Attribution) -> str:
    """A deity that the title names is far surer than one that the last line does, so they are two lots."""
    sureness = f" ({attribution.confidence})" if attribution.confidence and kind == "deity" else ""
    return f"{kind} by {attribution.method}{sureness}"
