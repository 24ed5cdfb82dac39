"""The requests in which people decided something, to list them and to undo them."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from grantha_carnatic.records.striking import struck_out
from grantha_catalogue.queries import statements
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.rows import select, texts
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.events.sampling import LotUndone
from grantha_contracts.payload import Payload
from grantha_contracts.topics import PAYLOADS
from grantha_runtime.storage.database import scalar

_TAKEN = """(
    SELECT * FROM decisions AS own WHERE type LIKE 'grantha.decision.submitted.%%'
       AND NOT EXISTS (SELECT FROM decisions WHERE key = own.key AND cause_id = own.event_id))"""
_ASKED = f"""(
    SELECT event_id, key, version, type, at, correlation_id, body FROM {_TAKEN} AS taken
    UNION ALL SELECT event_id, key, version, type, at, correlation_id, body FROM statements
    UNION ALL SELECT event_id, key, version, type, at, correlation_id, body FROM undoings
    UNION ALL SELECT event_id, key, version, type, at, correlation_id, body FROM sample_history
              WHERE type LIKE 'grantha.lot.%%')"""
_REQUESTS = f"""
    SELECT id, version, at, subjects, type, body::text,
           (SELECT title FROM cards WHERE cards.id = key) AS title
    FROM (SELECT correlation_id AS id, max(version) AS version, min(at) AS at,
                 count(*) FILTER (WHERE type NOT LIKE 'grantha.decision.undone.%%') AS subjects
          FROM {_ASKED} AS asked WHERE {{}} GROUP BY 1 ORDER BY 2 DESC, 1 OFFSET %s LIMIT %s) AS request,
    LATERAL (SELECT key, type, body FROM {_ASKED} AS asked WHERE correlation_id = id
             ORDER BY body -> 'isRestatement' = 'true' IS TRUE DESC, body ? 'since', key LIMIT 1) AS first
    ORDER BY version DESC, id"""
_UNDOS = f"""
    SELECT key, version, (body ->> 'undoes')::bigint FROM {_TAKEN} AS taken
    WHERE body -> 'undoes' <> 'null' AND version > %s AND key = coalesce(%s, key) ORDER BY version DESC"""


class RequestRow(NamedTuple):
    id: str
    version: int
    at: datetime
    subjects: int
    """How many krithis, names, documents or pairs of witnesses it is about."""
    type: str
    body: str
    title: str | None

    @property
    def first(self) -> Payload:
        return PAYLOADS[self.type].model_validate_json(self.body)


def requests(catalogue: Catalogue, offset: int, limit: int) -> list[RequestRow]:
    """The latest first."""
    return select(catalogue.db, RequestRow, _REQUESTS.format("true"), [offset, limit])


def request(catalogue: Catalogue, correlation_id: str | None, version: int | None) -> RequestRow | None:
    """The request with this id, or with this version."""
    query = _REQUESTS.format("(correlation_id = %s OR version = %s)")
    return next(iter(select(catalogue.db, RequestRow, query, [correlation_id, version, 0, 1])), None)


def count(catalogue: Catalogue) -> int:
    return int(scalar(catalogue.db, f"SELECT count(DISTINCT correlation_id) FROM {_ASKED} AS asked"))


def find(catalogue: Catalogue, start: str) -> str:
    """The id of the one request whose id starts so."""
    query = (
        f"SELECT DISTINCT correlation_id FROM {_ASKED} AS asked WHERE starts_with(correlation_id, %s) LIMIT 2"
    )
    found = texts(catalogue.db, query, [start.strip().lower().encode(errors="replace").decode().strip("\0")])
    if len(found) != 1:
        raise NotFound(f"{'Several decisions have' if found else 'No decision has'} an id that starts so.")
    return found[0]


def version_of(catalogue: Catalogue, correlation_id: str) -> int:
    query = f"SELECT min(version) FROM {_ASKED} AS asked WHERE correlation_id = %s"
    return int(scalar(catalogue.db, query, [correlation_id]))


def is_of(catalogue: Catalogue, correlation_id: str, kind: type[Payload]) -> bool:
    """Whether the request, or one that it undid, made a statement of this kind."""
    said = statements.of_requests(catalogue, statements.with_those_undone(catalogue, correlation_id))
    return any(isinstance(each, kind) for each in said)


def on_krithis(catalogue: Catalogue, correlation_id: str) -> list[DecisionSubmitted]:
    """Those of a request's decisions that were not refused."""
    query = f"SELECT body::text FROM {_TAKEN} AS taken WHERE correlation_id = %s ORDER BY key"
    return [*map(DecisionSubmitted.model_validate_json, texts(catalogue.db, query, [correlation_id]))]


def lot_of(catalogue: Catalogue, correlation_id: str) -> str | None:
    """The id of the sample whose lot the request accepted."""
    query = "SELECT key FROM sample_history WHERE correlation_id = %s AND type LIKE 'grantha.lot.accepted.%%'"
    return next(iter(texts(catalogue.db, query, [correlation_id])), None)


def is_a_lots_undoing(catalogue: Catalogue, correlation_id: str) -> bool:
    query = "SELECT true FROM sample_history WHERE correlation_id = %s AND type = %s"
    return bool(scalar(catalogue.db, query, [correlation_id, LotUndone.TYPE]))


def undone_on_krithis(
    catalogue: Catalogue, since: int = 0, krithi_id: str | None = None
) -> set[tuple[str, int]]:
    """The decisions from that version on that are struck out, each as its krithi and its version."""
    undos = catalogue.db.execute(_UNDOS, [since, krithi_id])
    return struck_out(((key, version), [(key, undoes)]) for key, version, undoes in undos)


def undone_among(catalogue: Catalogue, page: list[RequestRow]) -> set[str]:
    """The ids of those of the requests of which nothing is in force."""
    undone = statements.undone_requests(catalogue)
    query = """SELECT correlation_id FROM sample_history WHERE type LIKE 'grantha.lot.accepted.%%'
               AND key IN (SELECT key FROM sample_history WHERE type LIKE 'grantha.lot.undone.%%')"""
    undone.update(texts(catalogue.db, query, []))
    struck = undone_on_krithis(catalogue, min((each.version for each in page), default=0))
    counts = Counter(version for _, version in struck)
    on_krithis = (each for each in page if each.type == DecisionSubmitted.TYPE)
    return undone | {each.id for each in on_krithis if counts[each.version] >= each.subjects}
