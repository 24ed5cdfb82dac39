"""Imports, harvests and their batches. No route reads a path that a client names."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import Form, Query, Response, UploadFile
from pydantic import Field

from grantha_application.requests import batches as orders, harvests, transcriptions
from grantha_application.requests.imports import Intake, Submission
from grantha_catalogue.exports import batch_report
from grantha_catalogue.queries.batches import Batch, Batches, Item, Outcome
from grantha_catalogue.queries.listing import Page, page_of
from grantha_catalogue.reports.gaps import Gap, gaps
from grantha_contracts.events.batches import BatchPaused
from grantha_contracts.transcription import Transcription
from grantha_desk.access import AsCurator
from grantha_desk.api.reviews import BulkReceipt
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Desk, Receipt, TheDesk
from grantha_web.inputs import Body, Limit, Line, Name, Number, Offset, PathId, Signed, Url
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem

router = admin_router("imports")


class Links(Body):
    urls: Annotated[list[Url], Field(min_length=1, max_length=5000)]
    source: Line | None = None
    pages: Line | None = None


class Harvest(Body):
    name: Url
    """A known source, or the URL of an index or a sitemap."""
    source: Line | None = None
    match: Line | None = None
    limit: Number | None = None


class Reharvest(Body):
    names: Annotated[list[Url], Field(min_length=1, max_length=100)]
    """Sources, or the URLs of documents."""


class Order(Signed):
    action: orders.BatchAction
    force: bool = False
    """Finalize though krithis still wait for review."""


class Verdict(Signed):
    action: Literal["accept", "reject"]
    include_low: bool = False


class BatchReceipt(BulkReceipt):
    left: dict[str, int]
    """How many krithis stay in review, by the reason."""


@router.post("/imports")
def import_urls(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: Links) -> Receipt:
    def batch() -> Submission:
        intake = Intake(desk.store.blobs.put, body.source, body.pages, catalogue=catalogue)
        for url in dict.fromkeys(body.urls):
            intake.add_url(url)
        return intake.submission(user.signs())

    return _open(desk, batch)


@router.post("/imports/files")
def import_files(
    user: AsCurator,
    desk: TheDesk,
    catalogue: TheCatalogue,
    files: list[UploadFile],
    source: Annotated[Line, Form()] = "",
    pages: Annotated[Line, Form()] = "",
    hold: Annotated[bool, Form()] = False,
) -> Receipt:
    """Documents and manifests. A manifest's rows must be URLs.

    With `hold` the batch starts paused, so that its files can be looked at and marked before it is resumed.
    """

    def batch() -> Submission:
        intake = Intake(desk.store.blobs.put, source, pages, catalogue=catalogue)
        for file in files:
            intake.add_upload(file.filename or "", file.file.read())
        if hold and intake.requests:  # first, since the log keeps no order between two topics
            desk.submit([BatchPaused(batch_id=intake.batch_id, signature=user.signs())], intake.batch_id)
        return intake.submission(user.signs())

    return _open(desk, batch)


@router.post("/transcriptions")
def transcribe(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: Transcription) -> Receipt:
    """Add a krithi typed from a book. Sending nearly the same text again corrects that witness."""
    return _open(desk, lambda: transcriptions.transcribe(catalogue, desk.store.blobs, body, user.signs()))


@router.get("/transcriptions/{document_id}")
def get_transcription(desk: TheDesk, catalogue: TheCatalogue, document_id: PathId) -> Transcription:
    return transcriptions.typed_at(catalogue, desk.store.blobs, document_id)[1]


@router.post("/transcriptions/{document_id}")
def correct_transcription(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, document_id: PathId, body: Transcription
) -> Receipt:
    """Correct any field of a krithi that was typed in. The witness keeps its id."""
    url, _ = transcriptions.typed_at(catalogue, blobs := desk.store.blobs, document_id)
    return _open(desk, lambda: transcriptions.transcribe(catalogue, blobs, body, user.signs(), url))


@router.post("/harvests")
def harvest(user: AsCurator, desk: TheDesk, body: Harvest) -> Receipt:
    return _open(desk, lambda: harvests.harvest(signature=user.signs(), **dict(body)))


@router.post("/reharvests")
def reharvest(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: Reharvest) -> Receipt:
    return _open(desk, lambda: harvests.reharvest(catalogue, body.names, user.signs()))


@router.get("/gaps")
def list_gaps(
    desk: TheDesk, catalogue: TheCatalogue, source: Name, offset: Offset = 0, limit: Limit = 50
) -> Page[Gap]:
    """What the source's index names and the canon lacks."""
    return page_of(gaps(catalogue, desk.store.blobs, source), offset, limit)


@router.get("/imports")
def list_imports(catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 20) -> Page[Batch]:
    batches = Batches(catalogue)
    return Page(items=batches.recent(limit, offset), total=batches.count(), offset=offset, limit=limit)


@router.get("/imports/{batch_id}")
def get_import(catalogue: TheCatalogue, batch_id: PathId) -> Batch:
    return Batches(catalogue).get(batch_id)


@router.get("/imports/{batch_id}/items")
def list_items(
    catalogue: TheCatalogue,
    batch_id: PathId,
    outcome: Annotated[list[Outcome], Query(default_factory=list)],
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[Item]:
    """The batch's documents and entries. Those that need attention come first."""
    return Batches(catalogue).page(get_import(catalogue, batch_id), outcome, limit, offset)


@router.get("/imports/{batch_id}/report", response_class=Response)
def get_report(catalogue: TheCatalogue, batch_id: PathId, format: Literal["csv", "json"] = "csv") -> Response:
    batches = Batches(catalogue)
    name = f"batch-{batches.get(batch_id).id[:8]}.{format}"
    saving = {"Content-Disposition": f'attachment; filename="{name}"'}
    if format == "json":
        return Response(batch_report.report_json(batches, batch_id), 200, saving, "application/json")
    # Excel reads UTF-8 only after a byte order mark.
    return Response(batch_report.report_csv(batches, batch_id).encode("utf-8-sig"), 200, saving, "text/csv")


@router.post("/imports/{batch_id}/orders", name="steer")  # its released operation id
def give_order(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, batch_id: PathId, body: Order
) -> Receipt:
    try:
        events = orders.order(Batches(catalogue), batch_id, body.action, user.signs(body.reason), body.force)
    except orders.StillInReview as why:
        then = "If you finalize it all the same, they stay in the queue, but can't be decided as a batch."
        raise Problem(409, str(why), [then], confirm="force") from why
    return desk.submit(events, batch_id, is_slow=True)


@router.post("/imports/{batch_id}/decisions")
def decide_batch(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, batch_id: PathId, body: Verdict
) -> BatchReceipt:
    """Accept or reject all of its krithis that wait for review."""
    signature = user.signs(body.reason)
    decisions, left = orders.decide_all(
        Batches(catalogue), batch_id, body.action, signature, body.include_low
    )
    receipt, refusals = desk.decide(decisions, left)
    refused = {each.krithi_id: each.reasons for each in refusals}
    return BatchReceipt(**dict(receipt), decided=len(decisions) - len(refused), refused=refused, left=left)


def _open(desk: Desk, batch: Callable[[], Submission]) -> Receipt:
    try:
        batch_id, payloads = batch()
    except ValueError as error:
        raise Problem(422, f"It can't be imported: {error}.") from error
    return desk.submit(payloads, batch_id, is_slow=True)
