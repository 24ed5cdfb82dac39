"""The marks and habits that are in force, and the documents that a change of them concerns."""

from collections.abc import Sequence

from grantha_carnatic.documents.sources import source_of
from grantha_contracts.events.marking import DocumentDescribed, LineMarked, SourceTaught, marking_of
from grantha_contracts.marks import Habit, Marking
from grantha_contracts.rules import Rules
from grantha_extractor import state
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db

_MARKS = Latest("marks", LineMarked)
_DESCRIPTIONS = Latest("descriptions", DocumentDescribed)
_HABITS = Latest("habits", SourceTaught)


def record(db: Db, events: Sequence[AnyEvent]) -> None:
    _MARKS.put(db, [(it.key, it.signature.version, it) for it in payloads(events, LineMarked)])
    _DESCRIPTIONS.put(db, [(it.key, it.signature.version, it) for it in payloads(events, DocumentDescribed)])
    _HABITS.put(db, [(it.key, it.signature.version, it) for it in payloads(events, SourceTaught)])


def of_document(db: Db, document_id: str) -> Marking:
    return marking_of(_MARKS.under(db, f"{document_id}/"), _DESCRIPTIONS.under(db, f"{document_id}/"))


def habits_by_source(db: Db) -> dict[str, tuple[Habit, ...]]:
    return {each.source_name: each.habits for _, each in _HABITS.items(db) if not each.is_withdrawn}


def to_read_again(db: Db, events: Sequence[AnyEvent], rules: Rules) -> dict[str, AnyEvent]:
    """Each fetched document whose marks or habits the events change, with the last event that does."""
    causes = {}
    for event in events:
        if isinstance(event.data, LineMarked | DocumentDescribed):
            causes[event.data.document_id] = event
        elif isinstance(event.data, SourceTaught):
            causes |= dict.fromkeys(_documents_of(db, event.data.source_name, rules), event)
    return {each: causes[each] for each in state.document_ids(db, [*causes])}


def _documents_of(db: Db, source_name: str, rules: Rules) -> list[str]:
    """Those that are filed under the source, and those that would be if a song were found in them."""
    unfiled = (
        each.document_id
        for each in state.unfiled(db)
        if source_of(rules, each.url, state.source_named(db, each)).name == source_name
    )
    return [*state.filed_documents(db, source_name), *unfiled]
