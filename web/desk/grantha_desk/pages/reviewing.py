"""The queue, a review, duplicates and names."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from grantha_application.reviewing import obstacles_to_publishing
from grantha_carnatic.names.keys import name_key
from grantha_catalogue.queries import lineage, samples
from grantha_catalogue.queries.catalogue import NotFound
from grantha_catalogue.queries.listing import cards, following, listed, page_of, tally
from grantha_catalogue.reports.causes import causes
from grantha_catalogue.search.finding import search
from grantha_contracts.identity import NameKind
from grantha_desk.api import evidence, identity, krithis, reviews
from grantha_desk.desk import TheDesk
from grantha_desk.pages.additions import addition_to
from grantha_desk.pages.editing import for_the_editor
from grantha_desk.pages.rendering import render
from grantha_desk.pages.side_by_side import columns_of
from grantha_web.browsing import counted
from grantha_web.inputs import Line, Offset, PathId
from grantha_web.models import TheCatalogue

router = APIRouter()

_MOST_SKIPPED = 60


class Pass(reviews.Queue):
    """A way through the queue: its filters, and what has been skipped so far."""

    skipped: Annotated[str, Field(max_length=37 * _MOST_SKIPPED, pattern=r"^[0-9a-f .-]*$")] = ""
    order: Literal["confidence", "impact"] = "impact"
    sample: Annotated[str, Field(pattern=r"^[0-9a-f-]{0,36}$")] = ""
    """The sample that is being read, in place of the queue."""


@router.get("/queue")
def queue(request: Request, catalogue: TheCatalogue, asked: Annotated[Pass, Query()]) -> Response:
    choices = {name: counted(catalogue, f"{asked.queue}/{name}") for name in reviews.FILTERS}
    page = reviews.list_reviews(catalogue, asked)
    return render(
        request,
        "queue.html",
        asked=asked,
        page=page,
        choices=choices,
        faults={
            each.krithi_id: each
            for each in samples.faults_in(catalogue, asked.queue, [each.id for each in page.items])
        },
        queues=tally(catalogue, "queue"),
        causes=causes(catalogue) if asked.facets() == ["queue:review"] else [],
    )


@router.get("/review/{krithi_id}/next")
def next_review(
    request: Request, catalogue: TheCatalogue, krithi_id: PathId, asked: Annotated[Pass, Query()]
) -> Response:
    found = following(catalogue, krithi_id, asked.facets(), asked.order, asked.skipped.split())
    return RedirectResponse(
        f"{f'/review/{found}' if found else '/queue'}?{request.url.query}".rstrip("?"), 303
    )


@router.get("/review/{krithi_id}")
def review(
    request: Request, catalogue: TheCatalogue, krithi_id: PathId, asked: Annotated[Pass, Query()]
) -> Response:
    krithi = krithis.get_krithi(catalogue, krithi_id)
    proposal, editor = krithi.proposal, for_the_editor(krithi)
    record = editor["record"]
    others = [each.krithi_id for each in proposal.possible_duplicates] if proposal else []
    return render(
        request,
        "review.html",
        krithi=krithi,
        **editor,
        asked=asked,
        skipped=" ".join([*asked.skipped.split(), krithi.id][-_MOST_SKIPPED:]),
        waiting=listed(catalogue, asked.facets(), limit=0).total,
        evidence=evidence.get_source_evidence(catalogue, krithi.id),
        columns=columns_of(proposal) if proposal else [],
        obstacles=list(obstacles_to_publishing(record)) if record else [],
        others=cards(catalogue, others),
        sample=samples.sample(catalogue, asked.sample) if asked.sample else None,
        sampled_id=krithi_id,
        addition=addition_to(krithi) if asked.sample and asked.queue == "review" else None,
        faults=samples.faults_of(catalogue, krithi.id),
        lineage=lineage.links(catalogue, krithi.id),
        last_decision=krithi.last_decision,
    )


@router.get("/review/{krithi_id}/others")
def others(request: Request, catalogue: TheCatalogue, krithi_id: PathId, words: Line = "") -> Response:
    hits = [hit for hit in search(catalogue, words, limit=8).items if hit.id != krithi_id]
    return render(request, "parts/others.html", hits=hits, words=words, krithi=catalogue.krithi(krithi_id))


@router.get("/witnesses/{witness_id}/explanation")
def explanation(request: Request, desk: TheDesk, catalogue: TheCatalogue, witness_id: PathId) -> Response:
    return render(
        request, "parts/explanation.html", lines=evidence.get_explanation(desk, catalogue, witness_id)
    )


@router.get("/duplicates")
def duplicates(request: Request, catalogue: TheCatalogue, offset: Offset = 0) -> Response:
    page = identity.list_duplicates(catalogue, offset, 20)
    records = {card.id: catalogue.krithi(card.id).composition for pair in page.items for card in pair.krithis}
    return render(request, "duplicates.html", page=page, records=records)


@router.get("/duplicates/{first}/{second}")
def compare(request: Request, catalogue: TheCatalogue, first: PathId, second: PathId) -> Response:
    rows = list(cards(catalogue, [first, second]).values())
    if len(rows) < 2:
        raise NotFound("These are no longer two krithis.")
    pair = {"krithis": rows, "reasons": ()}
    records = {row.id: catalogue.krithi(row.id).composition for row in rows}
    return render(request, "duplicates.html", page=page_of([pair], 0, 1), records=records)


@router.get("/names")
def names(
    request: Request, catalogue: TheCatalogue, name: Line = "", batch: Line = "", offset: Offset = 0
) -> Response:
    waiting = [
        each
        for each in identity.waiting_in(catalogue, None, batch)
        if not name or name_key(each.kind, name) == name_key(each.kind, each.name)
    ]
    held = tally(catalogue, "review/reason").get("names", 0)
    kinds = sorted({each.kind for each in waiting if each.status == "unknown" and not offset})
    unlike = {kind: identity.unlike_any(catalogue, kind, waiting).names for kind in kinds}
    page = page_of(waiting, offset, 25)
    return render(request, "names.html", page=page, name=name, batch=batch, held=held, unlike=unlike)


@router.get("/names/settled")
def defined_names(request: Request, catalogue: TheCatalogue, offset: Offset = 0) -> Response:
    return render(request, "defined_names.html", page=identity.list_defined_names(catalogue, offset))


@router.get("/names/{kind}/options")
def options(request: Request, catalogue: TheCatalogue, kind: NameKind) -> Response:
    return render(request, "parts/options.html", entities=catalogue.reference().entities(kind))
