"""Setting one field of many krithis at once."""

from grantha_application.requests.setting import SharedField, setting
from grantha_desk.access import AsCurator
from grantha_desk.api.krithis import AdminBrowsing
from grantha_desk.api.reviews import BulkReceipt
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import TheDesk
from grantha_web.browsing import facets_of
from grantha_web.inputs import Body, Line, Number, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem, wrong_field

router = admin_router("review")


class Filter(Body, AdminBrowsing):
    """As `GET /v1/admin/krithis` takes it, but without `q`."""

    model_config = Body.model_config


class Setting(Signed):
    filter: Filter
    field: SharedField
    value: Line | None
    """An empty one clears the field."""
    seen_total: Number | None = None
    """How many krithis you saw pass the filter. If another number does now, the answer is 409."""


@router.post("/edits")
def set_field(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: Setting) -> BulkReceipt:
    """Edit one field of every krithi that passes the filter. It is one decision, and is undone as one."""
    if body.filter.q:
        raise wrong_field("filter", "A search finds near matches too, so it can't choose what to edit.")
    facets = facets_of(catalogue, body.filter, body.filter.state)
    decisions = setting(catalogue, facets, body.field, body.value, user.signs(body.reason), body.seen_total)
    receipt, refusals = desk.decide(decisions)
    if len(refusals) == len(decisions):
        raise Problem(422, "No krithi would change.", [*dict.fromkeys(it.reasons[0] for it in refusals)][:5])
    refused = {each.krithi_id: each.reasons for each in refusals}
    return BulkReceipt(**dict(receipt), decided=len(decisions) - len(refused), refused=refused)
