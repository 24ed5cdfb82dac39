"""The page on which documents are taken back, moved and restored."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grantha_catalogue.queries.restorable import retracted_groups
from grantha_desk.access import AsCurator
from grantha_desk.api import retractions
from grantha_desk.desk import TheDesk
from grantha_desk.pages.rendering import render
from grantha_web.inputs import Id, Name, Offset
from grantha_web.models import TheCatalogue

router = APIRouter()


@router.get("/retractions")
def page(
    request: Request,
    catalogue: TheCatalogue,
    source: Name | None = None,
    batch: Id | None = None,
    document: Id | None = None,
    offset: Offset = 0,
) -> Response:
    chosen = {"source": source, "batch": batch, "documents": document}
    return render(
        request,
        "retractions.html",
        chosen={name: value for name, value in chosen.items() if value},
        page=retractions.list_retractions(catalogue, offset),
        groups=retracted_groups(catalogue),
    )


@router.post("/retractions/dry-run")
def try_out(
    request: Request,
    user: AsCurator,
    desk: TheDesk,
    catalogue: TheCatalogue,
    asked: Annotated[retractions.Retraction, Form()],
) -> Response:
    tried = retractions.retract(user, desk, catalogue, asked.but(dry_run=True))
    return render(request, "parts/retraction.html", impact=tried.impact, left=tried.left, route=None)
