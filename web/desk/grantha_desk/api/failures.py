"""Failed documents, and clearing them from the dashboard."""

from typing import Annotated

from pydantic import Field

from grantha_application.requests.failures import clearing
from grantha_catalogue.queries.failures import FailedDocument
from grantha_catalogue.queries.listing import Page, page_of
from grantha_catalogue.reports.dashboard import failed_documents
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk
from grantha_web.inputs import Limit, Line, Offset, Signed, Url
from grantha_web.models import TheCatalogue
from grantha_web.problems import wrong_field

router = admin_router("quality")


class Clearance(Signed):
    """Applies to the failed documents that match all of `documents`, `source` and `format` that are given."""

    documents: Annotated[list[Url], Field(max_length=1000)] = Field(default_factory=list)
    source: Line = ""
    format: Line = ""
    everything: bool = False
    """It is needed to do without a filter."""
    withdraw: bool = False
    """Put cleared failures back."""


@router.get("/failures")
def list_failures(
    catalogue: TheCatalogue,
    source: Line = "",
    format: Line = "",
    cleared: bool = False,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[FailedDocument]:
    return page_of(failed_documents(catalogue, source, format, cleared=cleared), offset, limit)


@router.post("/failures/clearances")
def clear_failures(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: Clearance) -> Receipt:
    """A cleared document comes back if it fails in another way, or fails again after it has been read."""
    if not (body.documents or body.source or body.format or body.everything):
        raise wrong_field("documents", "Name documents, a source or a format, or ask for everything.")
    chosen = body.documents, body.source, body.format
    return desk.submit(clearing(catalogue, user.signs(body.reason), *chosen, withdraw=body.withdraw))
