"""The facts of composers, ragas and talas."""

from grantha_application.requests.facts import stating, withdrawing
from grantha_carnatic.names.naming import BadName
from grantha_catalogue.queries import facts
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.listing import Page, page_of
from grantha_contracts.events.facts import FactKind, FactName, FactStated
from grantha_contracts.identity import Entity
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk
from grantha_web.inputs import Limit, Line, Name, Offset, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import wrong_field

router = admin_router("identity")


class FactRequest(Signed):
    fact: FactName
    value: Line | None = None
    """As a person types it, such as `1767` or `4 + 2 + 2`. An empty text says that it is not known."""
    withdraw: bool = False
    """Let the reference tables apply again."""


@router.get("/facts")
def list_stated_facts(catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50) -> Page[FactStated]:
    """The facts that curators have stated, the latest first."""
    return page_of(facts.stated_facts(catalogue), offset, limit)


@router.get("/reference/{kind}/{entity_id}/facts")
def list_facts(catalogue: TheCatalogue, kind: FactKind, entity_id: Name) -> list[facts.ListedFact]:
    return facts.facts_of(catalogue, entity_with(catalogue, kind, entity_id))


@router.post("/reference/{kind}/{entity_id}/facts")
def state_fact(
    user: AsCurator,
    desk: TheDesk,
    catalogue: TheCatalogue,
    kind: FactKind,
    entity_id: Name,
    body: FactRequest,
) -> Receipt:
    """State one fact in place of the reference tables, or withdraw that statement."""
    entity, signature = entity_with(catalogue, kind, entity_id), user.signs(body.reason)
    if body.withdraw:
        return desk.submit([withdrawing(catalogue, entity, body.fact, signature)])
    if body.value is None:
        raise wrong_field("value", "Give the value, or an empty one if the fact is not known.")
    try:
        said = stating(catalogue, entity, body.fact, body.value, signature)
    except BadName as why:
        raise wrong_field("value", f"{str(why)[0].upper()}{str(why)[1:]}.") from why
    return desk.submit([said])


def entity_with(catalogue: Catalogue, kind: FactKind, entity_id: str) -> Entity:
    if entity := catalogue.reference().entity(kind, entity_id):
        return entity
    raise NotFound(f"No {kind} has the id {entity_id}.")
