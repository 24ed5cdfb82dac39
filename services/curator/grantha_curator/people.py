"""What people have said of a krithi outside its journal: their requests, and their verdicts in samples."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from grantha_contracts.events.judgements import Signature
from grantha_contracts.events.review import DecisionSubmitted, LastDecision
from grantha_contracts.events.sampling import FaultNoted
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db, columns_of

_FAULTS = Latest("faults", FaultNoted)
_ASKED = """
    SELECT krithi_id, action, signature FROM asked WHERE krithi_id = ANY(%s)
    AND NOT EXISTS (SELECT FROM acceptances WHERE event_id = asked.event_id AND is_refused)"""


def record(db: Db, events: Sequence[AnyEvent]) -> None:
    asked = [
        (event.id, data.krithi_id, data.action, data.signature.model_dump_json().encode())
        for event in events
        if isinstance(data := event.data, DecisionSubmitted) and data.action != "edit"
    ]
    if asked:
        query = """INSERT INTO asked SELECT * FROM unnest(%b::text[], %b::text[], %b::text[], %b::bytea[])
                   ON CONFLICT DO NOTHING"""
        db.execute(query, columns_of(asked))
    _FAULTS.put(db, [(each.key, each.signature.version, each) for each in payloads(events, FaultNoted)])


def asked_of(db: Db, krithi_ids: Collection[str]) -> dict[str, list[LastDecision]]:
    """The decisions on each krithi that were not refused, edits aside, the earliest first."""
    found = defaultdict(list)
    for krithi_id, action, signature in db.execute(_ASKED, [list(krithi_ids)], binary=True):
        found[krithi_id].append(
            LastDecision(action=action, signature=Signature.model_validate_json(signature))
        )
    return {key: sorted(own, key=lambda each: each.signature.version) for key, own in found.items()}


def found_wrong(db: Db, krithi_ids: Collection[str]) -> set[str]:
    """Those whose last verdict in any sample of the sources' text is "wrong"."""
    return {key for key, each in _FAULTS.get(db, krithi_ids).items() if each.is_wrong}
