"""A curator's edits of one krithi, and their preview."""

from grantha_application.requests.decisions import decision_on
from grantha_application.requests.editing import editing
from grantha_carnatic.editing import basis_of, edited, with_changes
from grantha_carnatic.records.differences import differences
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_contracts.composition import Difference
from grantha_contracts.record import Script
from grantha_contracts.standing import Change, EditableField
from grantha_desk.access import AsCurator, AsViewer
from grantha_desk.api.reviews import Seen, as_seen, put_one
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk, accepts_seen
from grantha_web.inputs import Body, Id, Number, PathId, Prose
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem

router = admin_router("review")


class EditRequest(Body):
    field: EditableField
    value: Prose | None = None
    section_order: Number | None = None
    script: Script | None = None
    witness_id: Id | None = None
    revert: bool = False


class EditDecision(EditRequest, Seen):
    pass


@router.post("/krithis/{krithi_id}/edits")
def edit(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, krithi_id: PathId, body: EditDecision
) -> Receipt:
    krithi = as_seen(catalogue, krithi_id, body.seen_version)
    changes = [_change(catalogue, krithi, body)]
    return put_one(desk, catalogue, decision_on(krithi, "edit", user.signs(body.reason), changes=changes))


@router.post("/krithis/{krithi_id}/edit-preview", dependencies=[accepts_seen])
def preview_edit(
    user: AsViewer, catalogue: TheCatalogue, krithi_id: PathId, body: EditRequest
) -> list[Difference]:
    """What the edit would change. Nothing is changed."""
    krithi = catalogue.krithi(krithi_id)
    standing, change = krithi.standing, _change(catalogue, krithi, body)
    basis = standing and basis_of(standing, krithi.proposal.composition if krithi.proposal else None)
    if not (standing and basis):
        raise Problem(409, "It has no record to edit.")
    after = with_changes(basis, standing.edits, [change], user.signs())
    return list(differences(edited(basis, standing.edits), edited(basis, after)))


def _change(catalogue: Catalogue, krithi: Krithi, body: EditRequest) -> Change:
    return editing(catalogue, krithi, Change(**body.model_dump(include=set(EditRequest.model_fields))))
