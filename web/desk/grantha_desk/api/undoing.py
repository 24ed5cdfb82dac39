"""Taking a decision back."""

from grantha_application.requests.undoing import undoing
from grantha_contracts.events.judgements import RulesChanged
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk
from grantha_web.inputs import PathId, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem

router = admin_router("review")


@router.post("/decisions/{correlation_id}/undo")
def undo(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, correlation_id: PathId, body: Signed
) -> Receipt:
    """Undo a request whose receipt says `canBeUndone`, unless what it decided has changed since."""
    payloads = undoing(catalogue, correlation_id, user.signs(body.reason))
    if any(isinstance(each, RulesChanged) for each in payloads) and not user.may("admin"):
        raise Problem(403, "Only an admin changes the rules.")
    return desk.submit(payloads)
