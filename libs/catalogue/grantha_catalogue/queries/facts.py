"""The facts of a composer, a raga or a tala, each with its source."""

from grantha_carnatic.names.facts import PACKAGED
from grantha_carnatic.names.stating import FACTS, as_typed, facts_of_kind, is_fixed
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import texts
from grantha_contracts.events.facts import FactName, FactStated, FactValue
from grantha_contracts.events.judgements import Signature
from grantha_contracts.identity import Entity
from grantha_contracts.model import Model


class ListedFact(Model):
    fact: FactName
    value: FactValue
    text: str
    """The value as a curator types it."""
    source: str | None
    """Null if the tables lack the fact, and no curator has stated it."""
    signature: Signature | None
    """If a curator has stated it, that decision's."""
    in_the_tables: str
    """What the reference tables have, which applies again if the statement is withdrawn."""
    hint: str
    is_fixed: bool


def stated_facts(catalogue: Catalogue) -> list[FactStated]:
    """The statements in force, the latest first."""
    query = "SELECT body::text FROM stated_facts WHERE body -> 'isWithdrawn' = 'false' ORDER BY version DESC"
    return [*map(FactStated.model_validate_json, texts(catalogue.db, query))]


def stated_of(catalogue: Catalogue, entity: Entity) -> dict[FactName, FactStated]:
    about = entity.kind, entity.id
    return {each.fact: each for each in stated_facts(catalogue) if (each.kind, each.entity_id) == about}


def facts_of(catalogue: Catalogue, entity: Entity) -> list[ListedFact]:
    now, packaged, stated = catalogue.facts().of(entity), PACKAGED.of(entity), stated_of(catalogue, entity)
    return [
        ListedFact(
            fact=fact,
            value=now.value_of(fact),
            text=as_typed(fact, now.value_of(fact)),
            source=now.source_of(fact) if fact in stated or now.value_of(fact) else None,
            signature=stated[fact].signature if fact in stated else None,
            in_the_tables=as_typed(fact, packaged.value_of(fact)),
            hint=FACTS[fact].hint,
            is_fixed=is_fixed(entity, fact),
        )
        for fact in facts_of_kind(entity.kind)
    ]
