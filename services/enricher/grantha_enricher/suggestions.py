"""A krithi's deity, temple and tags: by the rules, and where they leave a blank, by a model's advice."""

from grantha_carnatic.names.facts import PACKAGED, KnownFacts
from grantha_contracts.composition import Composition, Tag
from grantha_contracts.lore import Lore
from grantha_enricher import advice
from grantha_enricher.deity import deity_of
from grantha_enricher.passages import passages_of
from grantha_enricher.tags import kshetra_tags, tags_of
from grantha_enricher.temple import Temples


def suggestions_for(
    composition: Composition, temples: Temples, reply: str | None = None, facts: KnownFacts = PACKAGED
) -> Lore | None:
    passages = passages_of(composition, facts)
    advised = advice.understood(reply, composition, temples) if reply else Lore()
    deity = deity_of(composition, passages, facts) or (None if composition.deity else advised.deity)
    temple = temples.temple_of(composition, passages, deity) or advised.temple
    found = [*tags_of(composition, passages)]
    if temple and temple.id:
        found += kshetra_tags(temple, temples.by_id[temple.id])
    tags: dict[str, Tag] = {}
    for tag in (*found, *advised.tags):
        tags.setdefault(tag.name, tag)
    return Lore(deity=deity, temple=temple, tags=tuple(tags.values())) if deity or temple or tags else None


def has_blanks(lore: Lore | None) -> bool:
    return not (lore and lore.deity and lore.temple and len(lore.tags) >= 2)
