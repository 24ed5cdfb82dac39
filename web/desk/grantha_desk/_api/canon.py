"""The published canon, which needs no token."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import RedirectResponse

from grantha_catalogue._queries.catalogue import NotFound
from grantha_catalogue._queries.history import PublishedKrithi, published, revisions
from grantha_catalogue._queries.listing import Page
from grantha_desk._api.inputs import PROBLEMS, PathId
from grantha_desk._api.krithis import Browsing, found
from grantha_desk._desk import TheCatalogue, TheDesk
from grantha_desk._problems import Problem

router = APIRouter(prefix="/v1/krithis", tags=["canon"], responses=PROBLEMS)


@router.get("")
def list_canon(
    desk: TheDesk, catalogue: TheCatalogue, browsing: Annotated[Browsing, Query()]
) -> Page[PublishedKrithi]:
    """By title, or by how well they answer `q`."""
    page = found(desk, catalogue, browsing, "published", in_canon=True)
    items = [krithi for hit in page.items if (krithi := published(catalogue, hit.id))]
    return Page(items=items, total=page.total, offset=page.offset, limit=page.limit)


@router.get("/{krithi_id}", response_model=PublishedKrithi)
def get_published(catalogue: TheCatalogue, krithi_id: PathId) -> PublishedKrithi | RedirectResponse:
    """A merged id redirects with 308, and a withdrawn one answers 410."""
    if krithi := published(catalogue, krithi_id):
        return krithi
    for last in revisions(catalogue, krithi_id)[:1]:
        if last.redirects_to:
            return RedirectResponse(f"{router.prefix}/{last.redirects_to}", 308)
        raise Problem(410, f"It has left the canon: {last.reason}.")
    raise NotFound(f"The canon has no krithi {krithi_id}.")
