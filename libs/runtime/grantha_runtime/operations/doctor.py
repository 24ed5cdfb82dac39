"""What is wrong with a store, each fault with its remedy. It mends none."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from grantha_contracts.envelope import parse_event
from grantha_contracts.events.fetching import Blob
from grantha_contracts.events.operations import InputsHandled
from grantha_contracts.topics import SERVICES
from grantha_runtime.delivery.loop import head_of
from grantha_runtime.errors import Misconfigured, Unavailable
from grantha_runtime.operations.backup import snapshot, what_cites
from grantha_runtime.service import AnyEvent
from grantha_runtime.storage.blobs import PROBE, BlobDamaged, cited_in
from grantha_runtime.storage.database import scalar
from grantha_runtime.storage.migrate import scripts_of
from grantha_runtime.storage.space import check_space
from grantha_runtime.store.loss import lost_log
from grantha_runtime.store.opening import Store

_OLDEST_POSTGRES = 140_000
RESTORE = "Restore a backup that has them with `grantha log import`."


class Doctor:
    """It reads the log once. Effects come before their causes, so the services may be running."""

    def __init__(self, store: Store, see: Callable[[AnyEvent], None]) -> None:
        self._store = store
        self._blobs: dict[Blob, str] = {}
        self._ids: set[str] = set()
        self._cited: set[str] = set()
        self._unreadable: list[str] = []
        for message in snapshot(store.log):
            self._ids.add(head_of(message.value).id)
            self._blobs |= dict.fromkeys(cited_in(message.value), what_cites(message))
            try:
                event = parse_event(message.value)
            except ValueError:
                self._unreadable.append(head_of(message.value).id)
                continue
            self._cited.update(event.data.handled if isinstance(event.data, InputsHandled) else ())
            see(event)

    def blobs(self) -> Iterator[str]:
        try:
            self._store.blobs.get(self._store.blobs.put(PROBE))
            for blob, what in self._blobs.items():
                try:
                    self._store.blobs.get(blob)
                except BlobDamaged as fault:
                    yield (
                        f"The {fault}. It is of {what}. Copy the blob from a backup, "
                        "or import that again as it was then: a later version has other bytes."
                    )
        except Unavailable as fault:
            yield f"Can't reach {fault}."

    def gaps(self) -> Iterator[str]:
        with suppress(Unavailable):  # the check of the blobs reports that
            if loss := lost_log(self._store):
                yield loss
        if lost := sorted(self._cited - self._ids):
            yield f"The log lacks {len(lost):,} handled events, such as {lost[0]}. {RESTORE}"

    def database(self) -> Iterator[str]:
        try:
            check_space(self._store.settings.home)
            self._store.check_attached()
        except Misconfigured as fault:
            yield str(fault)
        with self._store.connect() as db:
            if not scalar(db, "SELECT has_database_privilege(current_database(), 'CREATE')"):
                yield "This role can't make schemas, as a rebuild must. Grant it CREATE on the database."

    def versions(self) -> Iterator[str]:
        if unread := self._unreadable:
            yield (
                f"This release can't read {len(unread):,} events, such as {unread[0]}. "
                "Upgrade grantha if a later release wrote them; otherwise rebuild with --skip."
            )
        with self._store.connect() as db:
            if db.info.server_version < _OLDEST_POSTGRES:
                yield "PostgreSQL is older than 14. Upgrade it."
            for name in SERVICES:
                if scalar(db, "SELECT to_regclass(%s)", [f"{name}.schema_migrations"]):
                    applied = {each for (each,) in db.execute(f"SELECT name FROM {name}.schema_migrations")}
                    if applied - scripts_of(f"grantha_{name}").keys():
                        yield f"The {name}'s tables are from a later release. Upgrade grantha here."
