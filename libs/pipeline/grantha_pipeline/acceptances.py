"""Which stored approvals were given in bulk. A service that asks needs a table `acceptances`.

A decision says itself whether it is one of many. Those from before that field don't, so their approvals claim
that a person read the record. The log shows the truth: the request accepted other krithis too.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from grantha_contracts.events.review import DecisionRefused, DecisionSubmitted
from grantha_contracts.standing import Approval
from grantha_runtime.service import AnyEvent
from grantha_runtime.storage.database import Db, columns_of

K = TypeVar("K")

# An edit signs an approval anew, so the acceptance behind one is the last up to its signature.
# A merge passes an approval to another krithi, where only its signature tells where it came from.
_IN_BULK = """
    SELECT number FROM unnest(%s::text[], %s::bigint[]) WITH ORDINALITY AS asked (id, signed, number),
    LATERAL (
        SELECT request FROM acceptances
        WHERE (krithi_id = id AND version <= signed OR version = signed) AND NOT is_refused
        ORDER BY version DESC LIMIT 1) AS last
    WHERE (SELECT count(*) FROM (SELECT FROM acceptances WHERE request = last.request LIMIT 2) AS two) = 2"""


def record_acceptances(db: Db, events: Sequence[AnyEvent]) -> None:
    """A decision that has a sequence gets no `request`: nothing need be inferred about it."""
    accepted = {
        event.id: (event.id, data.krithi_id, data.signature.version, _request(event))
        for event in events
        if isinstance(data := event.data, DecisionSubmitted) and data.action == "accept"
    }
    if accepted:
        db.execute(
            """INSERT INTO acceptances SELECT * FROM unnest(%s::text[], %s::text[], %s::bigint[], %s::text[])
               ON CONFLICT (event_id) DO UPDATE
               SET krithi_id = excluded.krithi_id, version = excluded.version, request = excluded.request""",
            columns_of(accepted.values()),
        )
    if refused := {e.causationid for e in events if isinstance(e.data, DecisionRefused) and e.causationid}:
        db.execute(
            """INSERT INTO acceptances (event_id, is_refused) SELECT unnest(%s::text[]), true
               ON CONFLICT (event_id) DO UPDATE SET is_refused = true""",
            [sorted(refused)],
        )


def reinterpreted(db: Db, events: Sequence[AnyEvent]) -> set[str]:
    """The krithis for which `in_bulk` may answer otherwise, now that these events are recorded."""
    requests = {e.correlationid for e in events if isinstance(e.data, DecisionSubmitted | DecisionRefused)}
    query = "SELECT krithi_id FROM acceptances WHERE request = ANY(%s)"
    return {each for (each,) in db.execute(query, [list(requests)])} if requests else set()


def in_bulk(db: Db, approvals: Mapping[K, tuple[str, Approval | None]]) -> dict[K, Approval]:
    """Of these approvals, each with its krithi's id, the ones that wrongly claim a reading, corrected."""
    claims = [
        (key, approval, (krithi_id, approval.signature.version))
        for key, (krithi_id, approval) in approvals.items()
        if approval and approval.signature and approval.assurance == "read" and not approval.sample_id
    ]
    rows = db.execute(_IN_BULK, columns_of(asked for *_, asked in claims)) if claims else ()
    return {key: approval.but(is_bulk=True) for key, approval, _ in (claims[at - 1] for (at,) in rows)}


def _request(event: AnyEvent) -> str | None:
    return None if event.data.signature.sequence else event.correlationid
