"""A replay, for real or in a scratch copy of the log."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from grantha_catalogue.impact import Impact, Picture
from grantha_cli.deployment import Deployment
from grantha_contracts.events.operations import ReplayRequested
from grantha_runtime.archive import append_all, snapshot
from grantha_runtime.restore import restore
from grantha_runtime.service import Service
from grantha_runtime.store import open_store


def replay(deployed: Deployment, request: ReplayRequested) -> Impact:
    with deployed.catalogue() as catalogue:
        before = Picture.of(catalogue)
    correlation_id = deployed.carry_out([request])
    with deployed.catalogue() as catalogue:
        impact = before.against(Picture.of(catalogue))
    return impact.but(failures=(*impact.failures, *deployed.dead_letters(correlation_id)))


def rehearse(deployed: Deployment, request: ReplayRequested, skip: Sequence[str] = ()) -> Impact:
    """What `replay` would do with this process's code. It writes nothing here and calls nothing outside."""
    services = [_offline(kind) for kind in deployed.services()]
    with tempfile.TemporaryDirectory(prefix="grantha-dry-run-") as folder:
        settings = deployed.store.settings.embedded_in(Path(folder))
        with open_store(settings, blobs_beneath=deployed.store.blobs) as scratch:
            append_all(scratch.log, snapshot(deployed.store.log))
            restore(scratch, services, skip)
            with scratch.connect() as db:
                db.execute("DELETE FROM owed WHERE service = 'fetcher'")
            copy = Deployment(scratch, lambda: [kind for kind in services if kind.name != "fetcher"])
            copy.carry_out([])  # work that was under way is no effect of the replay
            return replay(copy, request)


def _offline(kind: type[Service]) -> type[Service]:
    return type(kind.__name__, (kind,), {"asks_model": False})
