"""The home page, searching and browsing."""

from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Query, Request, Response

from grantha_carnatic.music.melas import melakartas
from grantha_catalogue.queries import canon
from grantha_catalogue.queries.history import as_published
from grantha_catalogue.queries.listing import tally
from grantha_contracts.identity import NameKind
from grantha_site.pages.rendering import render
from grantha_web.browsing import Browsing, counted, found
from grantha_web.models import TheCanon

router = APIRouter()

Shelf = Literal["composer", "raga", "tala", "deity", "temple", "tag"]
_ON_THE_HOME_PAGE = 8


@router.get("/home")
def home(request: Request, catalogue: TheCanon) -> Response:
    shelves = {name: counted(catalogue, name) for name in get_args(Shelf)}
    recent = [
        krithi for entry in canon.recent(catalogue, _ON_THE_HOME_PAGE) if (krithi := as_published(entry))
    ]
    total = tally(catalogue, "state").get("published", 0)
    return render(request, "home.html", shelves=shelves, recent=recent, total=total, most=_ON_THE_HOME_PAGE)


@router.get("/songs")
def songs(request: Request, catalogue: TheCanon, asked: Annotated[Browsing, Query()]) -> Response:
    reference = catalogue.reference()
    chosen: dict[str, Any] = asked.model_dump(exclude={"q", "offset", "limit"}, exclude_defaults=True)
    entities = {
        kind: entity
        for kind in get_args(NameKind)
        if (entity := reference.entity(kind, chosen.get(kind, "")))
    }
    known = catalogue.facts()
    raga = known.corrected(entities["raga"]) if "raga" in entities else None
    facts = {kind: known.of(entity) for kind, entity in entities.items() if kind != "deity"}
    return render(
        request,
        "songs.html",
        asked=asked,
        chosen=chosen,
        names=chosen | {kind: entity.name for kind, entity in entities.items()},
        raga=raga,
        scale=facts.get("raga"),
        melakarta=melakartas()[raga.mela - 1] if raga and raga.mela else None,
        composer=facts.get("composer"),
        tala=facts.get("tala"),
        page=found(catalogue, asked),
    )


@router.get("/by/{shelf}")
def shelves(request: Request, catalogue: TheCanon, shelf: Shelf) -> Response:
    values = sorted(counted(catalogue, shelf), key=lambda each: each.name.casefold())
    ragas = (
        map(catalogue.facts().corrected, catalogue.reference().entities("raga")) if shelf == "raga" else ()
    )
    return render(
        request, "shelf.html", shelf=shelf, values=values, melas={each.id: each.mela for each in ragas}
    )
