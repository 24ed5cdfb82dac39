"""What has been decided, what came of it, and taking it back."""

from grantha_application.requests.undoing import undoing
from grantha_catalogue.queries.deciding import decided
from grantha_catalogue.queries.listing import Page
from grantha_catalogue.reports.decisions import PastRequest, past_requests
from grantha_catalogue.reports.effect import Effect, effect_of
from grantha_contracts.events.judgements import RulesChanged
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk
from grantha_web.inputs import Limit, Offset, PathId, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem

router = admin_router("review")


@router.get("/decisions")
def list_requests(catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50) -> Page[PastRequest]:
    """Every decision, the latest first."""
    return past_requests(catalogue, offset, limit)


@router.get("/decisions/{correlation_id}/effect")
def get_effect(catalogue: TheCatalogue, correlation_id: PathId) -> Effect:
    """What a decision has done so far. Ask for it if the decision's own answer came before it was done."""
    return effect_of(catalogue, decided.find(catalogue, correlation_id))


@router.post("/decisions/{correlation_id}/undo")
def undo(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, correlation_id: PathId, body: Signed
) -> Receipt:
    """Strike out a request whose receipt says `canBeUndone`, whatever has happened since."""
    payloads = undoing(catalogue, correlation_id, user.signs(body.reason))
    if not user.may("admin") and decided.is_of(catalogue, correlation_id, RulesChanged):
        raise Problem(403, "Only an admin changes the rules.")
    return desk.submit(payloads)
