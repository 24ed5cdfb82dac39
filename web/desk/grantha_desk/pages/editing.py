"""The editors of a review page, with the previews of one edit and of a lyric that is being rearranged."""

import hashlib
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Form, Request, Response
from pydantic import ConfigDict, Field
from pydantic_core import to_json

from grantha_application.requests.editing import basis_for
from grantha_application.reviewing import obstacles_to_publishing
from grantha_carnatic.editing import EditError, Landing, edited, landings, with_suggestions
from grantha_carnatic.editing.describing import STEPS, named
from grantha_carnatic.editing.effects import changed_by_edits
from grantha_carnatic.editing.notation import typed
from grantha_carnatic.editing.tags import listed
from grantha_carnatic.records.titles import with_uniform_title
from grantha_catalogue.queries.catalogue import Krithi
from grantha_contracts.composition import AttestedVariant, Composition
from grantha_contracts.standing import Edit
from grantha_desk.access import AsViewer
from grantha_desk.api.edits import MOST_CHANGES, ChangeRequest, changes_in, tried
from grantha_desk.api.evidence import get_source_evidence
from grantha_desk.api.reviews import as_seen
from grantha_desk.pages.rendering import render
from grantha_web.inputs import Body, Id, Line, Number, PathId
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem, problem_of

router = APIRouter()


class _OneEdit(ChangeRequest):
    model_config = ConfigDict(extra="ignore")

    seen_version: Number | None = None
    has_button: bool = False
    """Whether the preview comes with its own button, where no form stands around it."""


class _Unsaved(Body):
    seen_version: Number
    changes: Annotated[tuple[ChangeRequest, ...], Field(max_length=MOST_CHANGES)] = ()
    witness_id: Id | None = None
    script: Line = ""
    """With `witness_id`, the lyric to show."""


class UnsavedEdit(NamedTuple):
    description: str
    is_public: bool
    """Whether saving it changes the published record at once."""


@router.post("/review/{krithi_id}/preview")
def preview(
    request: Request,
    user: AsViewer,
    catalogue: TheCatalogue,
    krithi_id: PathId,
    edit: Annotated[_OneEdit, Form()],
) -> Response:
    krithi = catalogue.krithi(krithi_id)
    edits, before, after = tried(krithi, changes_in(catalogue, krithi, [edit]), user.signs())
    return render(
        request,
        "parts/preview.html",
        changed=changed_by_edits(before, after),
        steps=_unsaved(krithi, edits),
        edit=edit,
        has_button=edit.has_button,
        krithi=krithi,
    )


@router.post("/review/{krithi_id}/lyric")
def lyric(
    request: Request, user: AsViewer, catalogue: TheCatalogue, krithi_id: PathId, body: _Unsaved
) -> Response:
    """The editor, showing the record as it would be with the unsaved changes."""
    try:
        krithi = as_seen(catalogue, krithi_id, body.seen_version)
        edits, before, after = tried(krithi, changes_in(catalogue, krithi, body.changes), user.signs())
    except (EditError, Problem) as error:
        return problem_of(error).response()
    lyrics, fitted = after.lyric_variants, {_name(each) for each in before.lyric_variants if each.fits}
    return render(
        request,
        "parts/workbench.html",
        krithi=krithi,
        record=after,
        sigla_ids=[each.witness.id for each in get_source_evidence(catalogue, krithi.id).witnesses],
        lyric=max(lyrics, key=lambda each: _name(each) == (body.witness_id, body.script), default=None),
        steps=_unsaved(krithi, edits),
        changed=changed_by_edits(before, after),
        unfitted=[each for each in lyrics if not each.fits and _name(each) in fitted],
        fitted=[each for each in lyrics if each.fits and _name(each) not in fitted],
        obstacles=list(obstacles_to_publishing(after)),
    )


def for_the_editor(krithi: Krithi) -> dict[str, Any]:
    """The record that a review page shows and edits, with what its forms need."""
    standing, basis = krithi.standing, basis_for(krithi)
    edits, accepted = (standing.edits, standing.accepted) if standing else ((), None)
    record = edited(basis, edits) if basis else krithi.composition
    is_a_change = bool(accepted and basis != accepted)
    on_accepted = landings(accepted, edits) if accepted and is_a_change else []
    lore = standing.enrichment.lore if standing and standing.enrichment else None
    tags = with_suggestions(record, lore).tags if record else ()
    return {
        "record": record and with_uniform_title(record, krithi.standing.edition if krithi.standing else None),
        "is_a_change": is_a_change,
        "edits": landings(basis, edits) if basis else [Landing(each, ()) for each in edits],
        "waiting_edits": {at for at, each in enumerate(on_accepted) if each.why_not},
        "tags": tags,
        "typed_tags": listed(tags),
        "lyric_fingerprint": record and _fingerprint(record),
        "typed_row": typed,
        "named": named,
        "STEPS": STEPS,
    }


def _fingerprint(record: Composition) -> str:
    """Unsaved changes count sections and lines, so they hold only for the lyric on which they were made."""
    lyrics = [(_name(each), each.sections, each.unplaced) for each in record.lyric_variants]
    return hashlib.sha256(to_json([record.sections, lyrics])).hexdigest()[:12]


def _unsaved(krithi: Krithi, edits: tuple[Edit, ...]) -> list[UnsavedEdit]:
    standing = krithi.standing
    saved = {id(each) for each in standing.edits} if standing else set()
    public = standing.accepted if standing and standing.state == "published" else None
    fitting = {at for at, each in enumerate(landings(public, edits)) if each.places} if public else set()
    return [UnsavedEdit(named(each), at in fitting) for at, each in enumerate(edits) if id(each) not in saved]


def _name(variant: AttestedVariant) -> tuple[str | None, str]:
    return variant.attribution.witness_id, variant.script
