"""The published canon, which needs no token."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import RedirectResponse

from grantha_catalogue._queries.catalogue import Catalogue, NotFound
from grantha_catalogue._queries.listing import Page
from grantha_contracts.composition import Composition
from grantha_contracts.model import Model
from grantha_desk._api.inputs import PROBLEMS, PathId
from grantha_desk._api.krithis import Browsing, found
from grantha_desk._desk import TheCatalogue, TheDesk
from grantha_desk._problems import Problem

router = APIRouter(prefix="/v1/krithis", tags=["canon"], responses=PROBLEMS)


class PublishedKrithi(Model):
    id: str
    revision: int
    published_at: datetime
    composition: Composition


@router.get("")
def list_canon(
    desk: TheDesk, catalogue: TheCatalogue, browsing: Annotated[Browsing, Query()]
) -> Page[PublishedKrithi]:
    """By title, or by how well they answer `q`."""
    page = found(desk, catalogue, browsing, "published", in_canon=True)
    items = [krithi for hit in page.items for krithi in _published(catalogue, hit.id)]
    return Page(items=items, total=page.total, offset=page.offset, limit=page.limit)


@router.get("/{krithi_id}", response_model=PublishedKrithi)
def get_published(catalogue: TheCatalogue, krithi_id: PathId) -> PublishedKrithi | RedirectResponse:
    """A merged id redirects with 308, and a withdrawn one answers 410."""
    for krithi in _published(catalogue, krithi_id):
        return krithi
    query = "SELECT redirects_to, reason FROM revisions WHERE krithi_id = %s ORDER BY revision DESC LIMIT 1"
    for into, reason in catalogue.rows(query, [krithi_id]):
        if into:
            return RedirectResponse(f"{router.prefix}/{into}", 308)
        raise Problem(410, f"It has left the canon: {reason}.")
    raise NotFound(f"The canon has no krithi {krithi_id}.")


def _published(catalogue: Catalogue, krithi_id: str) -> list[PublishedKrithi]:
    query = (
        "SELECT krithi_id AS id, revision, at AS published_at, composition FROM canon WHERE krithi_id = %s"
    )
    return [PublishedKrithi(**row._asdict()) for row in catalogue.rows(query, [krithi_id])]
