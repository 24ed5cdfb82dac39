"""The events by which a curator states a fact of a composer, a raga or a tala, or takes that back."""

from grantha_carnatic.names.stating import check_has, value_typed
from grantha_catalogue.queries.catalogue import Catalogue, Conflict
from grantha_catalogue.queries.facts import stated_of
from grantha_contracts.events.facts import FactName, FactStated
from grantha_contracts.events.judgements import Signature
from grantha_contracts.identity import Entity


def stating(
    catalogue: Catalogue, entity: Entity, fact: FactName, text: str, signature: Signature
) -> FactStated:
    """A blank `text` says that the fact is not known. Raises BadName or Conflict."""
    facts = catalogue.facts()
    value = value_typed(catalogue.reference(), facts, entity, fact, text)
    if value == facts.of(entity).value_of(fact):
        raise Conflict(f"That would change nothing: it is what {entity.name} has under “{fact}” already.")
    return FactStated(kind=entity.kind, entity_id=entity.id, fact=fact, value=value, signature=signature)


def withdrawing(catalogue: Catalogue, entity: Entity, fact: FactName, signature: Signature) -> FactStated:
    """The reference tables then apply again."""
    check_has(entity, fact)
    if not (stated := stated_of(catalogue, entity).get(fact)):
        raise Conflict(f"No curator has stated “{fact}” for {entity.name}, so there is nothing to withdraw.")
    return stated.but(is_withdrawn=True, signature=signature)
