"""Reading stored documents again with today's readers."""

from collections.abc import Sequence

from fastapi import Response

from grantha_catalogue._queries.catalogue import NotFound
from grantha_catalogue._reports.impact import Impact
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.model import Model
from grantha_desk._access import AsCurator, User
from grantha_desk._api.inputs import PathId, Signed, admin_router
from grantha_desk._desk import Desk, Receipt, TheCatalogue, TheDesk
from grantha_desk._problems import Problem

router = admin_router("imports")


class ReplayRequest(Signed):
    dry_run: bool = False
    force: bool = False
    """Skip the trial, however many witnesses it would withdraw."""


class ReplayResult(Model):
    impact: Impact | None
    """What the trial found; null if it was forced."""
    receipt: Receipt | None
    """Null for a dry run."""


@router.post("/imports/{batch_id}/reingest")
def replay_batch(
    user: AsCurator,
    desk: TheDesk,
    catalogue: TheCatalogue,
    batch_id: PathId,
    body: ReplayRequest,
    response: Response,
) -> ReplayResult:
    rows = catalogue.rows(
        "SELECT DISTINCT document_id FROM imports WHERE correlation_id = %s ORDER BY 1", [batch_id]
    )
    return _reingest(user, desk, [row.document_id for row in rows], body, response)


@router.post("/documents/{document_id}/reingest")
def replay_document(
    user: AsCurator,
    desk: TheDesk,
    catalogue: TheCatalogue,
    document_id: PathId,
    body: ReplayRequest,
    response: Response,
) -> ReplayResult:
    rows = catalogue.rows("SELECT id FROM source_documents WHERE id = %s", [document_id])
    return _reingest(user, desk, [row.id for row in rows], body, response)


def _reingest(
    user: User, desk: Desk, documents: Sequence[str], body: ReplayRequest, response: Response
) -> ReplayResult:
    if not documents:
        raise NotFound("No document has that id, or belongs to a batch with it.")
    request = ReplayRequested(
        service="extractor", document_ids=tuple(documents), signature=user.signs(body.reason)
    )
    impact = desk.rehearse(request) if body.dry_run or not body.force else None
    if body.dry_run:
        return ReplayResult(impact=impact, receipt=None)
    if impact and impact.withdraws_more_than(share := desk.store.settings.replay_withdrawal_share):
        losses = [f"{each.source_name} loses {each.withdrawn} of {each.witnesses}" for each in impact.sources]
        raise Problem(
            409, f"This withdraws more than {share:.0%} of a source's witnesses.", losses, confirm="force"
        )
    return ReplayResult(impact=impact, receipt=desk.submit([request], response))
