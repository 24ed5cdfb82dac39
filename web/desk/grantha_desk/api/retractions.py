"""Taking documents back, and moving them to their right source."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from grantha_application.requests.moving import LeftDocument, moves
from grantha_application.requests.retracting import retraction
from grantha_catalogue.queries import documents
from grantha_catalogue.queries.listing import Page, page_of
from grantha_contracts.payload import Payload
from grantha_desk.access import AsCurator
from grantha_desk.api.replays import ReplayResult
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import TheDesk
from grantha_web.inputs import Id, Limit, Line, Name, Offset, Signed, Url
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem, wrong_field
from grantha_web.wording import readable

router = admin_router("imports")

_MOST_NAMED = 20


class Retraction(Signed):
    """Applies to the documents that match all of `source`, `batch` and `documents` that are given."""

    source: Name | None = None
    batch: Id | None = None
    documents: Annotated[list[Url], Field(max_length=1000)] = Field(default_factory=list)
    move_to: Line = ""
    earlier_versions: bool = False
    """Only the songs that each document's latest version lacks."""
    undo: bool = False
    dry_run: bool = False
    partly: bool = True
    """For a move: whether to go ahead when some of the documents can't move."""


class RetractionResult(ReplayResult):
    left: tuple[LeftDocument, ...] = ()
    """For a move: the documents that stay where they are."""


@router.get("/retractions")
def list_retractions(
    catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50
) -> Page[documents.RetractedDocument]:
    return page_of(documents.retracted_whole_or_in_part(catalogue), offset, limit)


@router.post("/retractions")
def retract(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: Retraction) -> RetractionResult:
    if not (body.reason or body.dry_run or body.undo):
        raise wrong_field("reason", "Say why, for the record.")
    if "://" in body.move_to or (body.move_to and body.undo):
        raise wrong_field("moveTo", "Give a source's name, such as karnatik.com, and don't undo with it.")
    if body.move_to and body.earlier_versions:
        raise wrong_field("earlierVersions", "A document moves with all its versions.")
    chosen, signature = (body.source, body.batch, body.documents), user.signs(body.reason)
    said: Sequence[Payload]
    if body.move_to:
        said, left = moves(catalogue, desk.store.blobs, *chosen, body.move_to, signature)
    else:
        said, left = (
            retraction(catalogue, *chosen, signature, undo=body.undo, earlier_versions=body.earlier_versions),
            [],
        )
    if body.dry_run:
        return RetractionResult(impact=desk.dry_run(said), receipt=None, left=tuple(left))
    if left and not body.partly:
        reasons = [f"{readable(each.url)} stays: {each.why}." for each in left[:_MOST_NAMED]]
        reasons += [f"{len(left) - _MOST_NAMED} more stay. A dry run lists them."] * (len(left) > _MOST_NAMED)
        detail = f"Only {len(said)} of the {len(said) + len(left)} documents can be moved."
        raise Problem(409, detail, reasons, confirm="partly")
    return RetractionResult(impact=None, receipt=desk.submit(said), left=tuple(left))
