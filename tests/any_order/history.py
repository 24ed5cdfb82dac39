"""What was done to one store, in a form that can be done again to another, with some decisions left out."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from unittest.mock import patch

from grantha_catalogue.queries.catalogue import Conflict, NotFound
from grantha_contracts.events.judgements import VoteOverridden
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.resolution import KrithisMerged, KrithiSplit
from grantha_contracts.events.review import DecisionSubmitted, StandingEvent
from grantha_contracts.events.voting import ProposalWithdrawn, StructureVoted
from grantha_curator.decisions import CannotDecide, NewEntry
from tests.any_order.world import Reader, works_in
from tests.support.builders import signature


@dataclass
class Step:
    request_id: str
    ask: Callable | None
    """Gives the request for any store. None for decisions on krithis, which `entries` repeat."""
    is_faulty: bool
    is_decision: bool
    entries: list = field(default_factory=list)
    changed: set = field(default_factory=set)
    """The works whose proposals it changed."""
    regrouped: set = field(default_factory=set)
    """The works whose witnesses it joined or parted."""
    founded: set = field(default_factory=set)
    """The works that it gave a new id."""
    decided: set = field(default_factory=set)
    """The works on which it is a decision that names a krithi by its id."""
    is_undone: bool = False


class History:
    def __init__(self):
        self.steps, self._records, self._edits, self._works = [], {}, {}, {}

    def note(self, events, ask, *, is_decision):
        step = Step(events[0].correlationid, ask, Reader.is_faulty, is_decision)
        for data in (event.data for event in events):
            if isinstance(data, StructureVoted):
                self._works.setdefault(data.key, set()).update(works_in(data.proposal.composition))
            if isinstance(data, StandingEvent):
                self._records |= {key: it or data.standing.accepted for key, it in data.records.items()}
                for entry in (each for each in data.entered if each.signature):
                    self._edits |= {f"{entry.id}/{at}": (it, entry) for at, it in enumerate(entry.edits)}
                    step.entries.append((data.krithi_id, entry))
                    step.decided |= self._works.get(data.krithi_id, set())
        for data in (event.data for event in events):
            if isinstance(data, StructureVoted | ProposalWithdrawn):
                step.changed |= self._works.get(data.key, set())
            if isinstance(data, KrithisMerged | KrithiSplit):
                step.regrouped |= self._works.get(data.key, set())
            if isinstance(data, VoteOverridden):
                step.decided |= self._works.get(data.krithi_id, set())
            if isinstance(data, StructureVoted) and data.version == 1:
                step.founded |= self._works[data.key]
        self.steps.append(step)
        return step

    def repeat_in(self, twin):
        """A decision on a krithi is repeated as it was made: an acceptance is of the record that was seen."""
        is_faulty = Reader.is_faulty
        for step in (each for each in self.steps if not each.is_undone):
            Reader.is_faulty = step.is_faulty
            if step.ask:
                with suppress(Conflict, NotFound):
                    planned = twin.plan(payloads := step.ask(twin), foresee=False)
                    twin.send(planned.payloads if planned else payloads)
            for krithi_id, entry in step.entries if not step.ask else ():
                asked = DecisionSubmitted(
                    krithi_id=krithi_id, action="undo", seen_version=0, undoes=1, signature=signature()
                )
                with (
                    patch("grantha_curator.reviews.entry_for", lambda _, now, it=entry: self._made(it, now)),
                    patch("grantha_curator.reviews.Reviews._refuse_if_unpublishable"),
                ):
                    twin.send([asked])
                twin.send([ReplayRequested(service="curator", signature=signature())] * bool(entry.record_id))
        Reader.is_faulty = is_faulty

    def _made(self, entry, now):
        """The entry, with the other store's names for the entries that it refers to."""
        if entry.kind == "accept-merge" and not now.decided.merge:
            raise CannotDecide("there is no such merge")
        dropped, keys = [], list(entry.dropped_edits)
        while keys:
            edit, made_by = self._edits[keys.pop()]
            dropped.append(edit.signature)
            if any(step.is_undone and step.request_id == made_by.request_id for step in self.steps):
                keys += made_by.dropped_edits
        own = entry.but(
            number=0,
            record_id=None,
            dropped_edits=tuple(key for key, edit in now.decided.edits.items() if edit.signature in dropped),
            targets=(now.decided.merge.id,) if entry.kind == "accept-merge" else (),
        )
        return NewEntry(own, self._records.get(entry.record_id))
