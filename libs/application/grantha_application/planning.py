"""What a decision would do, worked out before it is sent. The command and the desk share this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import psycopg

from grantha_application.rehearsing import rehearsing
from grantha_application.requests.restating import says_the_same, unsaid
from grantha_application.requests.undoing import taking_back
from grantha_application.services import service_class
from grantha_catalogue.queries import statements
from grantha_catalogue.queries.catalogue import Catalogue, NoEffect
from grantha_catalogue.queries.statements import STATEMENTS
from grantha_catalogue.reports.effect import Effect, Forecast, effect_of
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.events.review import DecisionRefused, DecisionSubmitted
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.payload import Payload
from grantha_contracts.topics import READERS, RECORDER
from grantha_curator.service import Direct, foreseen
from grantha_runtime.delivery import jobs
from grantha_runtime.delivery.rehearsal import NotRehearsable
from grantha_runtime.storage.database import use_schema
from grantha_runtime.store.opening import Store

_TOWARDS_THE_CANON = ("extractor", "resolver", "voter", "curator")


@dataclass(frozen=True)
class Plan:
    payloads: Sequence[Payload]
    """What to send. A decision on a krithi that the curator service would refuse is not among them."""
    refusals: Sequence[DecisionRefused] = ()
    left: Mapping[str, int] = field(default_factory=dict)
    foreseen: Effect | None = None
    """None if it was not asked for, or if the services are too busy to tell."""

    def effect(self, catalogue: Catalogue, correlation_id: str) -> Effect:
        """What it has done, once it is sent and the services are done with it."""
        return effect_of(catalogue, correlation_id, self.left, self.refusals)


def is_decision(payloads: Sequence[Payload]) -> bool:
    return all(isinstance(each, (*STATEMENTS, DecisionUndone, Direct)) for each in payloads)


def plan(
    store: Store,
    catalogue: Catalogue,
    payloads: Sequence[Any],
    left: Mapping[str, int] = {},
    *,
    foresee: bool = True,
) -> Plan:
    """`left` counts the krithis that the caller has left out, by the reason. It may raise NoEffect."""
    if all(isinstance(each, Direct) for each in payloads):
        return _for_the_curator(catalogue, payloads, left)
    is_repeated, payloads = _is_repeated(catalogue, payloads), taking_back(catalogue, payloads)
    left = {**left, **_held_up(catalogue, payloads)}
    events = rehearsed(store, catalogue, payloads) if foresee or is_repeated else None
    if is_repeated and events == []:
        is_undo = isinstance(payloads[0], DecisionUndone)
        why = "a later decision has replaced that one" if is_undo else "that is how it stands already"
        raise NoEffect(f"This would change nothing: {why}.")
    return Plan(payloads, (), left, None if events is None else Forecast(events).effect(catalogue, left))


def _for_the_curator(catalogue: Catalogue, decisions: Sequence[Direct], left: Mapping[str, int]) -> Plan:
    """The service's own code tells what it would do, and that takes no lock."""
    with catalogue.db.transaction():
        use_schema(catalogue.db, "curator")
        forecast = Forecast(foreseen(catalogue.db, decisions))
    effect = forecast.effect(catalogue, left)
    if any(isinstance(each, LotAccepted | LotUndone) for each in decisions):
        if isinstance(decisions[0], LotAccepted) and not forecast.statuses:
            raise NoEffect(f"No krithi of the lot can be accepted: {'; '.join(effect.left)}.")
        return Plan(decisions, (), left, effect)
    refused = {each.krithi_id for each in forecast.refusals}
    taken = [each for each in decisions if isinstance(each, DecisionSubmitted) and each.key not in refused]
    return Plan(taken, forecast.refusals, left, effect)


def _held_up(catalogue: Catalogue, payloads: Sequence[Payload]) -> dict[str, int]:
    """The extractor takes a document's work in order, so this waits behind a paused import of it."""
    documents = {
        it.key for it in payloads if isinstance(it, DocumentRetracted | DocumentMoved) and not it.is_urgent
    }
    held = documents and documents & jobs.parked_keys(catalogue.db, "extractor")
    return {"its document waits until a paused import is resumed or cancelled": len(held)} if held else {}


def _is_repeated(catalogue: Catalogue, payloads: Sequence[Payload]) -> bool:
    """Whether every statement says what is in force already. Being the latest may still give it an effect."""
    said = [each for each in payloads if isinstance(each, STATEMENTS)]
    return all(
        says_the_same(each, history[-1].said if history else unsaid(each))
        for each, history in zip(said, statements.histories(catalogue, said), strict=True)
    )


def rehearsed(store: Store, catalogue: Catalogue, payloads: Sequence[Payload]) -> list[Payload] | None:
    """The events that would follow, or None if other work is in the way."""
    readers = set[str]().union(*(READERS[each.TYPE] for each in payloads)) - {RECORDER}
    first = min((at for at, name in enumerate(_TOWARDS_THE_CANON) if name in readers), default=None)
    if first is None:
        return []
    kinds = [service_class(name) for name in _TOWARDS_THE_CANON[first:]]
    try:
        with rehearsing(store, catalogue.db, kinds, payloads, amid_work=True) as events:
            return [event.data for event in events[len(payloads) :]]
    except (NotRehearsable, psycopg.errors.LockNotAvailable, psycopg.errors.SerializationFailure):
        return None
