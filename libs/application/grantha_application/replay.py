"""A replay or a retraction, for real or as a dry run."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from grantha_application.deployment import Deployment
from grantha_application.rehearsing import rehearsing
from grantha_application.requests.undoing import taking_back
from grantha_application.services import offline
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.reports.impact import Impact, Picture
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.payload import AboutKrithi, Payload
from grantha_contracts.topics import RECORDER
from grantha_runtime.delivery import ledger
from grantha_runtime.operations.backup import append_all, snapshot
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.service import Service, payloads as of_kind
from grantha_runtime.storage.database import use_schema
from grantha_runtime.store.opening import Store, open_store
from grantha_runtime.telemetry.logs import logger

_MOST_REHEARSED = 50
"""The most documents for a dry run on the live tables. More would lock their rows for too long."""


def replay(
    deployed: Deployment, request: Payload | Sequence[Payload], correlation_id: str | None = None
) -> Impact:
    with deployed.catalogue() as catalogue:
        before = Picture.of(catalogue)
    payloads = [request] if isinstance(request, Payload) else request
    correlation_id = deployed.carry_out(payloads, correlation_id=correlation_id)
    with deployed.catalogue() as catalogue:
        impact = before.against(Picture.of(catalogue)).but(canon=before.canon_since(catalogue))
    return impact.but(failures=(*impact.failures, *deployed.dead_letters(correlation_id)))


def dry_run(deployed: Deployment, request: Payload | Sequence[Payload], skip: Sequence[str] = ()) -> Impact:
    """What `replay` would do with this process's code. It changes nothing here and calls nothing outside."""
    with deployed.catalogue() as catalogue:
        payloads = taking_back(catalogue, [request] if isinstance(request, Payload) else request)
    if _is_small(payloads):
        try:
            return _rehearsed(deployed.store, deployed.services(), payloads)
        except Exception as error:  # the slower dry run on a copy reports a fault as the services would
            logger().info("the dry run needs a copy of the log", cause=repr(error))
    return _on_a_copy(deployed, [*map(offline, deployed.services())], payloads, skip)


def _is_small(payloads: Sequence[Payload]) -> bool:
    named = [each.document_ids if isinstance(each, ReplayRequested) else [each.key] for each in payloads]
    return None not in named and sum(len(each or ()) for each in named) <= _MOST_REHEARSED


def _rehearsed(store: Store, kinds: Sequence[type[Service]], payloads: Sequence[Payload]) -> Impact:
    *deciding, recording = kinds
    with (
        closing(recording(store.settings, store.blobs)) as projector,
        store.connect() as db,
        rehearsing(store, db, deciding, payloads) as events,
    ):
        use_schema(db, RECORDER)
        catalogue, touched = Catalogue(db), {each.krithi_id for each in of_kind(events, AboutKrithi)}
        before = Picture.of(catalogue, touched)
        projector.record(db, events)
        return before.against(Picture.of(catalogue, touched)).but(canon=before.canon_since(catalogue))


def _on_a_copy(
    deployed: Deployment, services: Sequence[type[Service]], request: Sequence[Payload], skip: Sequence[str]
) -> Impact:
    with tempfile.TemporaryDirectory(prefix="grantha-dry-run-") as folder:
        settings = deployed.store.settings.embedded_in(Path(folder))
        with open_store(settings, blobs_beneath=deployed.store.blobs) as scratch:
            append_all(scratch.log, snapshot(deployed.store.log))
            rebuild_all(scratch, services, skip)
            with scratch.connect() as db:
                ledger.forgive(db, "fetcher")
            copy = Deployment(
                scratch, lambda: [kind for kind in services if kind.name != "fetcher"], is_scratch=True
            )
            copy.carry_out([])  # work that was under way is no effect of the replay
            return replay(copy, request)
