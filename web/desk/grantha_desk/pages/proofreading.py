"""A document's own page, on which its lines are marked, and the ways that lead to it."""

from typing import Annotated, get_args

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from grantha_application.proofreading.amending import why_unmarkable
from grantha_application.proofreading.explaining import first_line_of
from grantha_application.proofreading.opening import StillReading
from grantha_application.proofreading.sheets import sheet_of
from grantha_application.proofreading.teaching import is_teachable
from grantha_catalogue.queries import documents, witnesses
from grantha_catalogue.queries.batches import Batches
from grantha_catalogue.queries.catalogue import NoEffect, NotFound
from grantha_catalogue.queries.deciding.marks import taught
from grantha_contracts.marks import MarkRole
from grantha_desk.access import AsCurator
from grantha_desk.api import marks, proofs
from grantha_desk.api.krithis import get_krithi
from grantha_desk.desk import TheDesk
from grantha_desk.facsimiles import is_a_download
from grantha_desk.pages.rendering import render
from grantha_web.inputs import Number, Offset, PathId
from grantha_web.models import TheCatalogue

router = APIRouter()

_PATIENCE = 3


@router.get("/documents/{document_id}")
def page(
    request: Request, desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, line: Number = 0
) -> Response:
    if not (asked := documents.uploads_under(catalogue, only=document_id)):
        raise NotFound("There is no such document.")
    try:
        with desk.proofroom.open(catalogue, document_id, patience=_PATIENCE) as document:
            sheet = sheet_of(document, document.marking, line)
    except (NoEffect, NotFound, StillReading) as why:
        is_passing = isinstance(why, StillReading)
        return render(request, "unread_document.html", url=asked[0].url, why=str(why), is_passing=is_passing)
    return render(
        request,
        "document.html",
        document=document,
        sheet=sheet,
        line=line,
        is_a_download=is_a_download(desk.store.blobs.get(document.fetch.blob)),
        roles=[each for each in get_args(MarkRole) if each not in ("cut", "text")],
        why_unmarkable=why_unmarkable(catalogue, document),
        is_teachable=is_teachable(document.source_name),
        is_taught=document.source_name in taught(catalogue),
        batch=Batches(catalogue).latest_of(document_id),
    )


@router.post("/documents/{document_id}/proof")
def proof(
    request: Request, desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, body: proofs.SheetRequest
) -> Response:
    sheet = proofs.get_proof(desk, catalogue, document_id, body)
    return render(request, "parts/proof.html", sheet=sheet)


@router.post("/documents/{document_id}/survey")
def survey(
    request: Request, desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, body: proofs.SurveyRequest
) -> Response:
    found = proofs.get_survey(desk, catalogue, document_id, body)
    return render(request, "parts/survey.html", survey=found, is_amended=bool(body.steps))


@router.get("/witnesses/{witness_id}/lines")
def lines_of_witness(desk: TheDesk, catalogue: TheCatalogue, witness_id: PathId) -> Response:
    line = first_line_of(desk.proofroom, catalogue, witness_id)
    return RedirectResponse(f"/documents/{witnesses.document_of(catalogue, witness_id)}?line={line}", 303)


@router.get("/krithis/{krithi_id}/lines")
def lines_of_krithi(catalogue: TheCatalogue, krithi_id: PathId) -> Response:
    """Those of the witness that gives its base text."""
    krithi = get_krithi(catalogue, krithi_id)
    if not (record := krithi.proposal.composition if krithi.proposal else krithi.composition):
        raise NotFound("No document attests this krithi.")
    base = (each.attribution.witness_id for each in record.lyric_variants if each.primary)
    return RedirectResponse(f"/witnesses/{next(filter(None, base), record.witnesses[0].id)}/lines", 303)


@router.get("/imports/{batch_id}/lines")
def lines_of_batch(catalogue: TheCatalogue, batch_id: PathId) -> Response:
    ids = Batches(catalogue).document_ids(batch_id)
    return RedirectResponse(f"/documents/{ids[0]}" if len(ids) == 1 else f"/imports/{batch_id}", 303)


@router.get("/marks")
def marked(request: Request, catalogue: TheCatalogue, offset: Offset = 0) -> Response:
    habits = marks.list_habits(catalogue, limit=200).items
    return render(request, "marks.html", page=marks.list_marked_documents(catalogue, offset), habits=habits)


@router.post("/habits/dry-run")
def try_teaching(
    request: Request,
    user: AsCurator,
    desk: TheDesk,
    catalogue: TheCatalogue,
    asked: Annotated[marks.Teaching, Form()],
) -> Response:
    tried = marks.teach_source(user, desk, catalogue, asked.but(dry_run=True))
    return render(request, "parts/teaching.html", asked=asked, tried=tried, impact=tried.impact, route=None)
