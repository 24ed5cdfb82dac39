"""A replay or a retraction, for real or in a scratch copy of the log."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from grantha_catalogue._reports.impact import Impact, Picture
from grantha_cli._deployment import Deployment
from grantha_contracts.payload import Payload
from grantha_runtime import _ledger as ledger
from grantha_runtime._backup import append_all, snapshot
from grantha_runtime._rebuild_all import rebuild_all
from grantha_runtime._service import Service
from grantha_runtime._store import open_store


def replay(deployed: Deployment, request: Payload | Sequence[Payload]) -> Impact:
    with deployed.catalogue() as catalogue:
        before = Picture.of(catalogue)
    correlation_id = deployed.carry_out([request] if isinstance(request, Payload) else request)
    with deployed.catalogue() as catalogue:
        impact = before.against(Picture.of(catalogue)).but(canon=before.canon_since(catalogue))
    return impact.but(failures=(*impact.failures, *deployed.dead_letters(correlation_id)))


def dry_run(deployed: Deployment, request: Payload | Sequence[Payload], skip: Sequence[str] = ()) -> Impact:
    """What `replay` would do with this process's code. It writes nothing here and calls nothing outside."""
    services = [_offline(kind) for kind in deployed.services()]
    with tempfile.TemporaryDirectory(prefix="grantha-dry-run-") as folder:
        settings = deployed.store.settings.embedded_in(Path(folder))
        with open_store(settings, blobs_beneath=deployed.store.blobs) as scratch:
            append_all(scratch.log, snapshot(deployed.store.log))
            rebuild_all(scratch, services, skip)
            with scratch.connect() as db:
                ledger.forgive(db, "fetcher")
            copy = Deployment(scratch, lambda: [kind for kind in services if kind.name != "fetcher"])
            copy.carry_out([])  # work that was under way is no effect of the replay
            return replay(copy, request)


def _offline(kind: type[Service]) -> type[Service]:
    return type(kind.__name__, (kind,), {"asks_model": False})
