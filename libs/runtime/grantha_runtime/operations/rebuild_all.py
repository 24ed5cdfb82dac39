"""Rebuilding every service from the log alone: state, inboxes, unfinished work and offsets."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from grantha_contracts.topics import PRODUCER_OF, READERS, SERVICES, TOPICS, is_for, topics_read_by
from grantha_runtime.delivery import ledger
from grantha_runtime.operations.history import History
from grantha_runtime.operations.refill import start_afresh
from grantha_runtime.service import AnyEvent, Service, in_parts
from grantha_runtime.storage.database import Db, use_schema
from grantha_runtime.storage.format import attach
from grantha_runtime.store.agreement import note_marks
from grantha_runtime.store.identity import join_log
from grantha_runtime.store.opening import Store


class _Receipts:
    def __init__(self, history: History) -> None:
        self.handled: dict[str, set[str]] = defaultdict(set)
        self.dead: dict[str, set[str]] = defaultdict(set)
        for _, event in history:
            self.handled[event.data.service].update(event.data.handled)
            self.dead[event.data.service].update(event.data.dead_lettered)

    def cover(self, service: str, event: AnyEvent) -> bool:
        return event.id in self.handled[service] or event.id in self.dead[service]


def rebuild_all(store: Store, kinds: Sequence[type[Service]], skip: Collection[str] = ()) -> int:
    """All or nothing, within `store.services_stopped()`. Decides nothing, and returns the events read.

    An input with no receipt is owed again, and its service's offset goes back to it. That is also
    how an unfinished job returns: its receipt is only written when it ends.
    """
    services = [kind(store.settings, store.blobs) for kind in kinds]
    with store.connect() as db:
        store.check_own_log(db)
        # What a surviving database has decided must not be decided again. An embedded store of the
        # first release may have an outbox too.
        for name in SERVICES:
            ledger.relay(db, store.log, name)
        receipts = _Receipts(History(store.log, ["receipts"], skip))
        set_aside = set(skip).union(*receipts.dead.values())  # a dead letter may be no event at all
        history = History(store.log, [topic.name for topic in TOPICS if topic.name != "receipts"], set_aside)
        first_owed: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
        count = 0
        with db.transaction():
            _reset(db, services, receipts)
            for part in in_parts(history, store.settings.batch_size):
                count += len(part)
                for service in services:
                    _fold(db, service, [event for _, event in part], receipts)
                owed = [
                    (reader, message, event)
                    for message, event in part
                    for reader in READERS[event.type]
                    if not receipts.cover(reader, event)
                ]
                ledger.owe(db, [(reader, event.id, event.correlationid) for reader, _, event in owed])
                for reader, message, _ in owed:
                    first_owed[reader].setdefault((message.topic, message.partition), message.offset)
            # Moved before the commit: if that fails, the old inboxes still screen what is read again.
            for service in services:
                use_schema(db, service.name)
                service.record_history(db, [])  # for what it derives once all events are in
                topics = topics_read_by(service.name)
                ends = {place: end for place, end in history.positions.items() if place[0] in topics}
                store.log.seek(service.name, ends | first_owed[service.name])
            note_marks(db, history.positions)
            join_log(db, store.log)
            attach(db, store.log.name)
    return count


def _reset(db: Db, services: Sequence[Service], receipts: _Receipts) -> None:
    use_schema(db, "runtime")
    db.execute("TRUNCATE inbox, owed, jobs, attachment, marks, last_request")
    for service in services:
        start_afresh(db, service.name, service.package)
        ledger.admit(db, service.name, receipts.handled[service.name] | receipts.dead[service.name])


def _fold(db: Db, service: Service, events: Sequence[AnyEvent], receipts: _Receipts) -> None:
    name = service.name
    known = [
        event
        for event in events
        if PRODUCER_OF[event.type] == name
        or (event.id in receipts.handled[name] and is_for(name, event.data))
    ]
    if known:
        use_schema(db, name)
        service.record(db, known)
