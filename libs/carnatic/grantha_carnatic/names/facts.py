"""What the reference tables say of a raga or a composer, beyond its names."""

from functools import cache

from grantha_carnatic.names.tables import listed, rows_of
from grantha_contracts.composition import Composition, NamedRaga
from grantha_contracts.identity import Entity
from grantha_contracts.model import Model


class RagaFacts(Model):
    mela: int | None = None
    arohanam: str | None = None
    avarohanam: str | None = None
    source: str


class ComposerFacts(Model):
    born: int | None = None
    """For the early composers, the years are tradition's."""
    died: int | None = None
    languages: tuple[str, ...]
    signatures: tuple[str, ...]
    """The words with which they sign a song."""
    deity_id: str | None = None
    """The deity whom most of the composer's songs address, if there is one."""
    source: str


@cache
def raga_facts() -> dict[str, RagaFacts]:
    return {
        row["id"]: RagaFacts.model_validate(row)
        for table in ("melakartas", "janyas")
        for row in rows_of(table)
    }


@cache
def composer_facts() -> dict[str, ComposerFacts]:
    return {
        row["id"]: ComposerFacts.model_validate(
            row | {name: listed(row.get(name)) for name in ("languages", "signatures")}
        )
        for row in rows_of("composers")
    }


def with_facts(raga: NamedRaga, entity: Entity | None) -> NamedRaga:
    """Adds the mela and scale that the source leaves out. If it states another mela, no scale is added."""
    if not entity:
        return raga
    facts = raga_facts().get(entity.id) or RagaFacts(mela=entity.mela, source="a curator")
    filled: dict[str, object] = {} if raga.mela else {"mela": facts.mela}
    if raga.mela in (None, facts.mela) and not (raga.arohanam or raga.avarohanam):
        filled |= {"arohanam": facts.arohanam, "avarohanam": facts.avarohanam}
    filled = {name: value for name, value in filled.items() if value}
    return raga.but(**filled, looked_up=dict.fromkeys(filled, facts.source))


def as_stated(composition: Composition) -> Composition:
    """The record without what was looked up or derived, since a change in that needs no review."""
    ragas = tuple(raga.but(**dict.fromkeys(raga.looked_up), looked_up={}) for raga in composition.ragas)
    return composition.but(ragas=ragas, latin_title=None)
