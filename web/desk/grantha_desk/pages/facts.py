"""The facts of composers, ragas and talas."""

from typing import get_args

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from grantha_carnatic.names.naming import BadName, known
from grantha_carnatic.names.stating import as_typed
from grantha_catalogue.queries.facts import facts_of
from grantha_catalogue.queries.listing import tally
from grantha_contracts.events.facts import FactKind
from grantha_desk.api import facts
from grantha_desk.pages.rendering import render
from grantha_web.inputs import Line, Name, Offset
from grantha_web.models import TheCatalogue

router = APIRouter()


@router.get("/facts")
def stated(
    request: Request,
    catalogue: TheCatalogue,
    kind: FactKind = "composer",
    name: Line = "",
    offset: Offset = 0,
) -> Response:
    """With a `name`, this leads to the page of what it means."""
    reference, fault = catalogue.reference(), None
    if name:
        try:
            return RedirectResponse(f"/facts/{kind}/{known(reference, kind, name).id}", 303)
        except BadName as why:
            fault = str(why)
    return render(
        request,
        "stated_facts.html",
        kinds=get_args(FactKind),
        sought=(kind, name),
        fault=fault,
        page=facts.list_stated_facts(catalogue, offset),
        entity_of=reference.entity,
        as_typed=as_typed,
    )


@router.get("/facts/{kind}/{entity_id}")
def of_one(request: Request, catalogue: TheCatalogue, kind: FactKind, entity_id: Name) -> Response:
    entity = facts.entity_with(catalogue, kind, entity_id)
    krithis = tally(catalogue, kind).get(entity.id, 0)
    return render(request, "facts.html", entity=entity, facts=facts_of(catalogue, entity), krithis=krithis)
