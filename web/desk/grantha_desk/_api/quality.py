"""The dashboard, the audits and the state of the pipeline."""

from fastapi import Response

from grantha_catalogue._queries import operations
from grantha_catalogue._queries.listing import Page, page_of
from grantha_catalogue._reports import audits
from grantha_catalogue._reports.dashboard import Dashboard, Failures, dashboard, failures
from grantha_contracts.events.audits import Finding
from grantha_contracts.model import Model
from grantha_desk._access import AsCurator
from grantha_desk._api.routing import admin_router
from grantha_desk._desk import Receipt, TheDesk
from grantha_runtime import _jobs as jobs, _ledger as ledger
from grantha_web._inputs import Id, Limit, Offset
from grantha_web._models import TheCatalogue

router = admin_router("quality")


class QueueStats(Model):
    backlog: dict[str, int]
    """Events that each service has yet to handle, its jobs among them."""
    jobs: dict[str, int]
    """Documents that wait to be fetched or read, by service."""
    paused: int
    dead_letters: int
    failures: list[Failures]


@router.get("/quality/dashboard")
def get_dashboard(desk: TheDesk, catalogue: TheCatalogue) -> Dashboard:
    return dashboard(catalogue, desk.reference(catalogue))


@router.get("/quality/audits")
def list_audits(
    catalogue: TheCatalogue,
    audit: audits.Audit | None = None,
    latest: bool = False,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[operations.Result]:
    """Every result that is kept, newest first, or only each audit's `latest`."""
    return page_of(operations.results(catalogue, audit, latest=latest), offset, limit)


@router.post("/quality/audits")
def run_audits(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, response: Response) -> Receipt:
    return desk.submit(audits.run(catalogue, desk.store.blobs, user.signs()), response)


@router.get("/quality/audits/{audit}/findings")
def list_findings(
    desk: TheDesk,
    catalogue: TheCatalogue,
    audit: audits.Audit,
    run: Id | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[Finding]:
    """Of the latest run, or of the one with this `runId`."""
    kept = next(
        (each.findings for each in operations.results(catalogue, audit) if run in (None, each.run_id)), None
    )
    return page_of(audits.findings_in(desk.store.blobs, kept), offset, limit)


@router.get("/extraction-queue/stats")
def get_queue_stats(catalogue: TheCatalogue) -> QueueStats:
    return QueueStats(
        backlog=ledger.backlog(catalogue.db),
        jobs=jobs.counts(catalogue.db, parked=False),
        paused=sum(jobs.counts(catalogue.db, parked=True).values()),
        dead_letters=sum(operations.dead_letters_by_service(catalogue).values()),
        failures=failures(catalogue),
    )
