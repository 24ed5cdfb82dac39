"""Pages of cards: the queues, and the catalogue by raga, tala, composer, deity or temple."""

from collections.abc import Sequence
from typing import Generic, Literal, TypeVar

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import counts, select
from grantha_contracts.model import Model
from grantha_runtime.storage.database import scalar

HAVING = "facets @> %s::text[]"
T = TypeVar("T")
Order = Literal["title", "confidence", "impact"]

_SORT_KEY: dict[Order, str] = {"title": "title_key", "confidence": "sureness", "impact": "-impact"}


class Page(Model, Generic[T]):
    items: list[T]
    total: int
    """In all the pages."""
    offset: int
    limit: int


class Listed(Model):
    id: str
    version: int
    """Of its standing. A decision names it as `seenVersion`."""
    state: str
    title: str | None
    composer: str | None
    raga: str | None
    tala: str | None
    score: float | None
    grade: str | None
    confidence: str | None
    """Of the vote."""
    sources: list[str]
    reasons: list[str]
    """Why it waits for review."""


COLUMNS = ", ".join(Listed.model_fields)


def page_of(items: Sequence[T], offset: int, limit: int) -> Page[T]:
    return Page(items=list(items[offset : offset + limit]), total=len(items), offset=offset, limit=limit)


def listed(
    catalogue: Catalogue, facets: Sequence[str], order: Order = "title", offset: int = 0, limit: int = 50
) -> Page[Listed]:
    """The krithis that have every one of the facets. Only a queue has an order other than by title."""
    query = f"SELECT {COLUMNS} FROM {catalogue.prefix}cards WHERE {_having(order)}"
    query += f" ORDER BY {_SORT_KEY[order]}, id OFFSET %s LIMIT %s"
    items = select(catalogue.db, Listed, query, [list(facets), offset, limit], prepare=False)
    return Page(items=items, total=count(catalogue, facets), offset=offset, limit=limit)


def cards(catalogue: Catalogue, krithi_ids: Sequence[str]) -> dict[str, Listed]:
    """In id order. One that is no longer live is left out."""
    query = f"SELECT {COLUMNS} FROM {catalogue.prefix}cards WHERE id = ANY(%s) ORDER BY id"
    return {card.id: card for card in select(catalogue.db, Listed, query, [list(krithi_ids)])}


def following(
    catalogue: Catalogue, krithi_id: str, facets: Sequence[str], order: Order, skipped: Sequence[str] = ()
) -> str | None:
    """The next krithi of a queue, and after its last the first."""
    key = _SORT_KEY[order]
    among = f"SELECT id FROM {catalogue.prefix}cards WHERE {_having(order)} AND id <> ALL(%s)"
    later = f"({key}, id) > (SELECT {key}, id FROM {catalogue.prefix}cards WHERE id = %s)"
    values = [list(facets), [krithi_id, *skipped]]
    found: str | None = scalar(
        catalogue.db, f"{among} AND {later} ORDER BY {key}, id LIMIT 1", [*values, krithi_id]
    ) or scalar(catalogue.db, f"{among} ORDER BY {key}, id LIMIT 1", values)
    return found


def count(catalogue: Catalogue, facets: Sequence[str]) -> int:
    if len(facets) > 1:
        query = f"SELECT count(*) FROM {catalogue.prefix}cards WHERE {HAVING}"
        return sum(found for (found,) in catalogue.db.execute(query, [list(facets)], prepare=False))
    if not facets:
        return sum(tally(catalogue, "state").values())
    return (
        scalar(catalogue.db, f"SELECT krithis FROM {catalogue.prefix}tallies WHERE facet = %s", facets) or 0
    )


def tally(catalogue: Catalogue, name: str) -> dict[str, int]:
    """How many krithis have each value of a facet, the commonest first."""
    return counts(
        catalogue.db,
        f"""SELECT substr(facet, length(%(name)s) + 2), krithis FROM {catalogue.prefix}tallies
           WHERE facet >= %(name)s || ':' AND facet < %(name)s || ';'
           ORDER BY krithis DESC, facet""",
        {"name": name},
    )


def _having(order: Order) -> str:
    return HAVING + ("" if order == "title" else " AND is_waiting")
