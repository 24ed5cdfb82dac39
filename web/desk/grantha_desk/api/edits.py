"""A curator's edits of one krithi, and their preview."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from grantha_application.requests.decisions import decision_on
from grantha_application.requests.editing import basis_for, editing
from grantha_carnatic.editing import NoChange, edited, with_changes
from grantha_carnatic.editing.effects import changed_by_edits
from grantha_catalogue.queries.catalogue import Catalogue, Krithi
from grantha_contracts.composition import Composition, Difference
from grantha_contracts.events.judgements import Signature
from grantha_contracts.record import Script, SectionType
from grantha_contracts.standing import Change, Edit, EditableField
from grantha_desk.access import AsCurator, AsViewer
from grantha_desk.api.reviews import Seen, as_seen, put_one
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk, accepts_seen
from grantha_web.inputs import Body, Id, Number, PathId, Prose
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem

router = admin_router("review")

MOST_CHANGES = 200


class _Details(Body):
    value: Prose | None = None
    section_order: Number | None = None
    script: Script | None = None
    witness_id: Id | None = None
    section_type: SectionType | None = None
    line: Number | None = None
    last_line: Number | None = None
    to_section: Number | None = None
    to_line: Number | None = None
    row: Number | None = None
    passage: Number | None = None
    revert: bool = False
    edit_number: Number | None = None


class ChangeRequest(_Details):
    field: EditableField


class EditRequest(_Details):
    """One change, or in `changes` several that are made in order, as one decision."""

    field: EditableField | None = None
    changes: Annotated[tuple[ChangeRequest, ...], Field(max_length=MOST_CHANGES)] = ()

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        has_details = self.field or self.model_fields_set.intersection(_Details.model_fields)
        if has_details if self.changes else not self.field:
            raise ValueError("give either `field` and its details, or `changes`")
        return self


class EditDecision(EditRequest, Seen):
    pass


class Tried(NamedTuple):
    """What some changes would do. Nothing is recorded."""

    edits: tuple[Edit, ...]
    before: Composition
    after: Composition


@router.post("/krithis/{krithi_id}/edits")
def edit(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, krithi_id: PathId, body: EditDecision
) -> Receipt:
    krithi = as_seen(catalogue, krithi_id, body.seen_version)
    changes = changes_in(catalogue, krithi, body.changes or [body])
    return put_one(desk, catalogue, decision_on(krithi, "edit", user.signs(body.reason), changes=changes))


@router.post("/krithis/{krithi_id}/edit-preview", dependencies=[accepts_seen])
def preview_edit(
    user: AsViewer, catalogue: TheCatalogue, krithi_id: PathId, body: EditRequest
) -> list[Difference]:
    """What the edit would change in the record that is under review. Nothing is changed."""
    krithi = catalogue.krithi(krithi_id)
    _, before, after = tried(krithi, changes_in(catalogue, krithi, body.changes or [body]), user.signs())
    return list(changed_by_edits(before, after))


def changes_in(catalogue: Catalogue, krithi: Krithi, asked: Sequence[Body]) -> list[Change]:
    names = set(ChangeRequest.model_fields)
    return [editing(catalogue, krithi, Change(**each.model_dump(include=names))) for each in asked]


def tried(krithi: Krithi, changes: list[Change], signature: Signature) -> Tried:
    """Changes that come to nothing are tried like any other, since the next one may build on them."""
    if not (krithi.standing and (basis := basis_for(krithi))):
        raise Problem(409, "It has no record to edit.")
    try:
        edits = with_changes(basis, krithi.standing.edits, changes, signature)
    except NoChange as nothing:
        edits = nothing.edits
    return Tried(edits, edited(basis, krithi.standing.edits), edited(basis, edits))
