"""One krithi's journal in memory, with the entries that have yet to be sent."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from grantha_carnatic.records.striking import struck_out
from grantha_contracts.composition import Composition
from grantha_contracts.events.review import Action, LastDecision
from grantha_contracts.journal import Entry

_ACTION_OF: dict[str, Action] = {"accept-loss": "accept", "accept-merge": "accept"}


@dataclass
class Journal:
    krithi_id: str
    entries: list[Entry] = field(default_factory=list)
    """In the order in which they were made."""
    records: dict[str, Composition] = field(default_factory=dict)
    sent: int = 0
    """How many of the entries are in the log."""

    @cached_property
    def in_force(self) -> list[Entry]:
        """All but those that are struck out. An `undo` that is itself struck out strikes nothing."""
        struck = struck_out((it.id, it.targets) for it in reversed(self.entries) if it.kind == "undo")
        kept = (entry for entry in self.entries if entry.id not in struck)
        return sorted(kept, key=lambda entry: (entry.number, position_of(entry)))

    @property
    def last_decision(self) -> LastDecision | None:
        decided = [(it.signature, it.kind) for it in self.in_force if it.signature and it.kind != "undo"]
        if not decided:
            return None
        signature, kind = max(decided, key=lambda each: each[0].version)
        return LastDecision.model_validate({"action": _ACTION_OF.get(kind, kind), "signature": signature})

    def of_kind(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.in_force if entry.kind in kinds]

    def add(self, entry: Entry, record: Composition | None = None) -> Entry:
        entry = entry.but(id=f"{self.krithi_id}#{len(self.entries)}")
        if record:
            known = (key for key, each in self.records.items() if each == record)
            entry = entry.but(record_id=next(known, entry.id))
            self.records.setdefault(entry.record_id or "", record)
        self.entries.append(entry)
        vars(self).pop("in_force", None)
        return entry

    def record_of(self, entry: Entry) -> Composition | None:
        return self.records.get(entry.record_id or "")

    def copy(self) -> "Journal":
        return Journal(self.krithi_id, list(self.entries), dict(self.records), self.sent)

    def send(self, accepted: Composition | None) -> tuple[tuple[Entry, ...], dict[str, Composition | None]]:
        """The unsent entries and their new records, as an event carries them."""
        entered, self.sent = tuple(self.entries[self.sent :]), len(self.entries)
        new = {entry.id: self.records[entry.id] for entry in entered if entry.record_id == entry.id}
        return entered, {key: None if record == accepted else record for key, record in new.items()}


def striking(entries: Iterable[Entry]) -> Entry:
    return Entry(kind="undo", targets=tuple(entry.id for entry in entries))


def position_of(entry: Entry) -> int:
    return int(entry.id.rpartition("#")[2])
