"""A document as it reads with marks that are not saved yet, and its stored copy."""

from fastapi import Response

from grantha_application.proofreading.opening import version_of
from grantha_application.proofreading.sheets import ProofSheet, sheet_of
from grantha_application.proofreading.surveying import DocumentSurvey, read_on
from grantha_desk import facsimiles
from grantha_desk.api.evidence import PageNumber
from grantha_desk.api.marks import Unsaved, as_amended
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import TheDesk
from grantha_web.inputs import Number, PathId
from grantha_web.models import TheCatalogue

router = admin_router("marks")


class SheetRequest(Unsaved):
    around: Number = 0
    """The number of a line that is to be on the sheet."""


class SurveyRequest(Unsaved):
    read_to: Number = 0


@router.post("/documents/{document_id}/proof")
def get_proof(desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, body: SheetRequest) -> ProofSheet:
    """Some of its lines, numbered and with their roles. It changes nothing."""
    with as_amended(desk, catalogue, document_id, body) as (document, marking):
        return sheet_of(document, marking, body.around)


@router.post("/documents/{document_id}/survey")
def get_survey(
    desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, body: SurveyRequest
) -> DocumentSurvey:
    """How many songs it has, how many are in doubt, and which lines to mark next. It changes nothing."""
    with as_amended(desk, catalogue, document_id, body) as (document, marking):
        turn = read_on(document, marking, body.read_to)
    return turn.survey()


@router.get("/documents/{document_id}/pages/{page}", response_class=Response)
def get_document_page(
    desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, page: PageNumber
) -> Response:
    """A page of the latest version of a PDF or scan, as PNG."""
    data = desk.store.blobs.get(version_of(catalogue, document_id).blob)
    return Response(facsimiles.page_image(data, page), media_type="image/png")


@router.get("/documents/{document_id}/snapshot", response_class=Response)
def get_document_snapshot(desk: TheDesk, catalogue: TheCatalogue, document_id: PathId) -> Response:
    """The latest version of a page or text. It can run and load nothing. Any other file is a download."""
    fetch = version_of(catalogue, document_id)
    data = desk.store.blobs.get(fetch.blob)
    return facsimiles.stored_copy(data, fetch.blob.checksum, fetch.content_type, may_be_scrolled=True)
