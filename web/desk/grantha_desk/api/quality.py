"""The dashboard, the audits and the state of the pipeline."""

from grantha_application.auditing import with_remedies
from grantha_catalogue.queries import operations, statements
from grantha_catalogue.queries.listing import Page, page_of
from grantha_catalogue.reports import audits
from grantha_catalogue.reports.dashboard import Dashboard, Failures, dashboard, failures
from grantha_contracts.events.audits import Finding, FindingDismissed
from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk, accepts_seen
from grantha_runtime.delivery import jobs, ledger
from grantha_web.inputs import Id, Limit, Offset, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import Problem

router = admin_router("quality")


class QueueStats(Model):
    backlog: dict[str, int]
    """Events that each service has yet to handle, its jobs among them."""
    jobs: dict[str, int]
    """Documents that wait to be fetched or read, by service."""
    paused: int
    dead_letters: int
    failures: list[Failures]


class ListedFinding(Finding):
    id: str
    dismissal: Signature | None


class Dismissal(Signed):
    finding_id: Id
    withdraw: bool = False


@router.get("/quality/dashboard", dependencies=[accepts_seen])
def get_dashboard(catalogue: TheCatalogue) -> Dashboard:
    return dashboard(catalogue)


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
def run_audits(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue) -> Receipt:
    return desk.submit(audits.run(catalogue, desk.store.blobs, user.signs()))


@router.get("/quality/audits/{audit}/findings")
def list_findings(
    desk: TheDesk,
    catalogue: TheCatalogue,
    audit: audits.Audit,
    run: Id | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
    dismissed: bool = False,
) -> Page[ListedFinding]:
    """The latest run's findings that still hold. With `run`, all that the run with that `runId` found."""
    dismissals = statements.dismissals(catalogue, audit)
    found = []
    if result := next(
        (each for each in operations.results(catalogue, audit) if run in (None, each.run_id)), None
    ):
        blobs = desk.store.blobs
        found = (
            audits.findings_in(blobs, result.findings)
            if run
            else audits.open_findings(catalogue, blobs, result)
        )
    listed = [
        ListedFinding(**dict(each), id=each.fingerprint, dismissal=said.signature if said else None)
        for each in with_remedies(catalogue, found)
        if bool(said := dismissals.get(each.fingerprint)) == dismissed or run
    ]
    return page_of(listed, offset, limit)


@router.post("/quality/audits/{audit}/dismissals")
def dismiss_finding(
    user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, audit: audits.Audit, body: Dismissal
) -> Receipt:
    """Dismiss a finding. It comes back if the finding changes."""
    among = list_findings(desk, catalogue, audit, limit=10**9, dismissed=body.withdraw).items
    if body.finding_id not in {each.id for each in among}:
        raise Problem(409, "That finding has changed since you saw it. Load the page again.")
    said = FindingDismissed(
        audit=audit,
        fingerprint=body.finding_id,
        is_withdrawn=body.withdraw,
        signature=user.signs(body.reason),
    )
    return desk.submit([said])


@router.get("/extraction-queue/stats")
def get_queue_stats(catalogue: TheCatalogue) -> QueueStats:
    return QueueStats(
        backlog=ledger.backlog(catalogue.db),
        jobs=jobs.counts(catalogue.db, parked=False),
        paused=sum(jobs.counts(catalogue.db, parked=True).values()),
        dead_letters=sum(operations.dead_letters_by_service(catalogue).values()),
        failures=failures(catalogue),
    )
