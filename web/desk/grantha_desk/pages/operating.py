"""The dashboard, imports, sources and audits."""

from typing import Annotated, get_args

from fastapi import APIRouter, Query, Request, Response

from grantha_carnatic.documents.sources import INDEXES
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.batches import Batches, Outcome
from grantha_catalogue.queries.catalogue import NotFound
from grantha_catalogue.queries.listing import cards, tally
from grantha_catalogue.queries.names import waiting_names
from grantha_catalogue.reports.audits import AUDITS, Audit
from grantha_desk.access import AsCurator
from grantha_desk.api import failures, imports, quality, replays, sources
from grantha_desk.desk import TheDesk
from grantha_desk.pages.rendering import render
from grantha_runtime.delivery import ledger
from grantha_web.inputs import Id, Line, Name, Offset, PathId
from grantha_web.models import TheCatalogue

router = APIRouter()

_DRY_RUN = replays.ReplayRequest(dry_run=True)


@router.get("/")
def dashboard(request: Request, catalogue: TheCatalogue) -> Response:
    figures = quality.get_dashboard(catalogue)
    return render(request, "dashboard.html", figures=figures, backlog=ledger.backlog(catalogue.db))


@router.get("/imports")
def list_imports(request: Request, catalogue: TheCatalogue, offset: Offset = 0) -> Response:
    known = [source.name for source in catalogue.rules().sources]
    return render(
        request, "imports.html", page=imports.list_imports(catalogue, offset), known=known, indexes=INDEXES
    )


@router.get("/pipeline")
def pipeline(
    request: Request,
    catalogue: TheCatalogue,
    source: Line = "",
    format: Line = "",
    cleared: bool = False,
    offset: Offset = 0,
) -> Response:
    page = failures.list_failures(catalogue, source, format, cleared, offset)
    return render(
        request,
        "pipeline.html",
        page=page,
        filters={"source": source, "format": format},
        cleared=cleared,
        stats=quality.get_queue_stats(catalogue),
    )


@router.get("/transcribe")
def transcribe(request: Request) -> Response:
    return render(request, "transcribe.html", typed={}, document=None)


@router.get("/transcribe/{document_id}")
def correct(request: Request, desk: TheDesk, catalogue: TheCatalogue, document_id: PathId) -> Response:
    typed = imports.get_transcription(desk, catalogue, document_id).model_dump(exclude_none=True)
    return render(request, "transcribe.html", typed=typed, document=document_id)


@router.get("/imports/{batch_id}")
def batch(
    request: Request,
    catalogue: TheCatalogue,
    batch_id: PathId,
    outcome: Annotated[list[Outcome], Query(default_factory=list)],
    offset: Offset = 0,
    krithis_offset: Offset = 0,
) -> Response:
    is_on_its_way = ledger.backlog(catalogue.db, batch_id)
    try:
        found = imports.get_import(catalogue, batch_id)
    except NotFound:
        if is_on_its_way:
            return render(request, "batch.html", batch=None)
        raise
    return render(
        request,
        "batch.html",
        batch=found,
        page=Batches(catalogue).page(found, outcome, 50, offset),
        krithis=Batches(catalogue).krithis(batch_id, 50, krithis_offset) if found.has_ended else None,
        waiting=sum(Batches(catalogue).waiting(batch_id).values()) if found.has_ended else 0,
        names=len(waiting_names(catalogue, None, found.id)) if found.has_ended else 0,
        indexed=documents.indexed_sources(catalogue, batch_id),
    )


@router.post("/imports/{batch_id}/dry-run")
def try_batch(
    request: Request, user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, batch_id: PathId
) -> Response:
    tried = replays.replay_batch(user, desk, catalogue, batch_id, _DRY_RUN)
    return render(request, "parts/impact.html", impact=tried.impact, route=f"imports/{batch_id}")


@router.post("/documents/{document_id}/dry-run")
def try_document(
    request: Request, user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, document_id: PathId
) -> Response:
    tried = replays.replay_document(user, desk, catalogue, document_id, _DRY_RUN)
    return render(request, "parts/impact.html", impact=tried.impact, route=f"documents/{document_id}")


@router.get("/gaps")
def gaps(
    request: Request, desk: TheDesk, catalogue: TheCatalogue, source: Name, offset: Offset = 0
) -> Response:
    return render(
        request, "gaps.html", source=source, page=imports.list_gaps(desk, catalogue, source, offset)
    )


@router.get("/sources")
def list_sources(request: Request, catalogue: TheCatalogue) -> Response:
    return render(
        request,
        "sources.html",
        force=sources.get_rules(catalogue),
        krithis=tally(catalogue, "source"),
        composers={each.id: each.name for each in catalogue.reference().entities("composer")},
        fields=get_args(sources.RankedField),
        indexed=documents.indexed_sources(catalogue),
        on_the_web=documents.sources_on_the_web(catalogue),
    )


@router.get("/audits")
def audits(
    request: Request,
    desk: TheDesk,
    catalogue: TheCatalogue,
    audit: Audit = AUDITS[0],
    run: Id | None = None,
    offset: Offset = 0,
    dismissed: bool = False,
) -> Response:
    page = quality.list_findings(desk, catalogue, audit, run, offset, dismissed=dismissed)
    return render(
        request,
        "audits.html",
        cards=cards(catalogue, [each.krithi_id for each in page.items]),
        dismissed=dismissed,
        run_id=run,
        names=AUDITS,
        audit=audit,
        open={name: quality.list_findings(desk, catalogue, name).total for name in AUDITS},
        runs=quality.list_audits(catalogue, audit, limit=14).items,
        page=page,
    )
