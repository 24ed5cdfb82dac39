"""Lots, a sample, and rulings."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from grantha_catalogue.queries import samples
from grantha_catalogue.queries.listing import cards, tally
from grantha_desk.pages.rendering import render
from grantha_web.inputs import PathId
from grantha_web.models import TheCatalogue

router = APIRouter()


@router.get("/lots")
def lots(request: Request, catalogue: TheCatalogue) -> Response:
    return render(request, "lots.html", lots=samples.lots(catalogue), samples=samples.samples(catalogue))


@router.get("/lots/{sample_id}")
def sample(request: Request, catalogue: TheCatalogue, sample_id: PathId) -> Response:
    found = samples.sample(catalogue, sample_id)
    verdicts = {each.krithi_id: each for each in found.verdicts}
    return render(
        request, "sample.html", sample=found, verdicts=verdicts, cards=cards(catalogue, found.draw.drawn)
    )


@router.get("/lots/{sample_id}/next")
def next_unread(catalogue: TheCatalogue, sample_id: PathId) -> Response:
    found = samples.sample(catalogue, sample_id)
    if found.state != "open":
        return RedirectResponse(f"/lots/{found.id}", 303)
    return RedirectResponse(f"/review/{found.unread[0]}?queue={found.draw.queue}&sample={found.id}", 303)


@router.get("/rulings")
def rulings(request: Request, catalogue: TheCatalogue) -> Response:
    return render(
        request, "rulings.html", rulings=samples.rulings(catalogue), sources=tally(catalogue, "source")
    )
