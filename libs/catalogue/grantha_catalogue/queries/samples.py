"""Lots, the samples drawn from them, and the rulings in force."""

from collections.abc import Collection
from typing import Literal

from pydantic import computed_field

from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.listing import HAVING, tally
from grantha_catalogue.queries.rows import counts, select, texts
from grantha_contracts.events.judgements import RulingMade, Signature
from grantha_contracts.events.sampling import Draw, SampleVerdict
from grantha_contracts.model import Model

QueueName = Literal["review", "generated"]
SampleState = Literal["open", "passed", "refused", "accepted", "undone"]

_SAMPLES = """
    SELECT d.key AS id, d.body -> 'draw' AS draw, d.body -> 'signature' AS signature,
           (SELECT coalesce(jsonb_agg(body), '[]') FROM (
                SELECT DISTINCT ON (body ->> 'krithiId') body FROM sample_history
                WHERE key = d.key AND body ? 'isRight' ORDER BY body ->> 'krithiId', version DESC) AS latest
           ) AS verdicts,
           (SELECT split_part(type, '.', 3) FROM sample_history
            WHERE key = d.key AND type LIKE 'grantha.lot.%%' ORDER BY version DESC LIMIT 1) AS decision
    FROM sample_history AS d WHERE type LIKE 'grantha.sample.drawn.%%'"""
_FOUND_WRONG = """
    SELECT id AS krithi_id, %(queue)s AS queue, sample_id, lot, signature FROM (
        SELECT DISTINCT ON (id) v.body ->> 'krithiId' AS id, v.body -> 'isRight' AS is_right, v.version,
               v.key AS sample_id, d.body #>> '{draw,lot}' AS lot, v.body -> 'signature' AS signature
        FROM sample_history AS v
        JOIN sample_history AS d ON d.key = v.key AND d.type LIKE 'grantha.sample.drawn.%%'
        WHERE v.body ->> 'krithiId' = ANY(%(ids)s) AND d.body #>> '{draw,queue}' = %(queue)s
        ORDER BY id, v.version DESC) AS last
    WHERE is_right = 'false' AND NOT EXISTS (
        SELECT FROM decisions AS own
        WHERE key = id AND own.version > last.version AND body ->> 'action' = %(action)s
          AND NOT EXISTS (SELECT FROM decisions WHERE cause_id = own.event_id))"""
_MEMBERS: dict[QueueName, str] = {
    "review": "SELECT id, (body #>> '{standing,proposalVersion}')::int FROM cards JOIN standings ON key = id",
    "generated": "SELECT id, e.version FROM cards JOIN enrichments AS e ON key = id",
}


class Lot(Model):
    queue: QueueName
    name: str
    krithis: int


class FoundFault(Model):
    """A verdict of "wrong" that still stands."""

    krithi_id: str
    queue: QueueName
    sample_id: str
    lot: str
    signature: Signature
    """Its `reason` describes the fault."""


class Sample(Model):
    id: str
    draw: Draw
    signature: Signature
    verdicts: tuple[SampleVerdict, ...]
    decision: Literal["accepted", "undone"] | None

    @property
    def faults(self) -> list[SampleVerdict]:
        return [each for each in self.verdicts if not each.is_right]

    @property
    def unread(self) -> list[str]:
        read = {each.krithi_id for each in self.verdicts}
        return [each for each in self.draw.drawn if each not in read]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state(self) -> SampleState:
        if self.decision:
            return self.decision
        return "refused" if len(self.faults) > self.draw.allowed else "open" if self.unread else "passed"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def bound(self) -> str:
        if len(self.draw.drawn) == len(self.draw.members):
            return "every one is read"
        return f"under {self.draw.share:.0%} wrong, with {self.draw.confidence:.0%} confidence"


def lots(catalogue: Catalogue) -> list[Lot]:
    """The largest first, and the sources' text before enrichments."""
    return [
        Lot(queue=queue, name=name, krithis=krithis)
        for queue in _MEMBERS
        for name, krithis in tally(catalogue, f"{queue}/lot").items()
    ]


def members(catalogue: Catalogue, lot: Lot) -> dict[str, int]:
    query = f"{_MEMBERS[lot.queue]} WHERE {HAVING} ORDER BY id"
    return counts(catalogue.db, query, [[f"{lot.queue}/lot:{lot.name}"]])


def samples(catalogue: Catalogue, lot: str | None = None) -> list[Sample]:
    """The latest first."""
    query = f"SELECT * FROM ({_SAMPLES} ORDER BY version DESC) AS s WHERE %s OR draw ->> 'lot' = %s"
    return select(catalogue.db, Sample, query, [lot is None, lot])


def sample(catalogue: Catalogue, sample_id: str) -> Sample:
    """The sample with this id, or with an id that starts so."""
    found = select(
        catalogue.db,
        Sample,
        f"{_SAMPLES} AND starts_with(key, %s) LIMIT 2",
        [sample_id.strip().replace("\0", "")],
    )
    if len(found) != 1:
        raise NotFound(
            f"{'Several samples have' if found else 'No sample has'} an id that starts with {sample_id!r}."
        )
    return found[0]


def found_wrong(catalogue: Catalogue, queue: QueueName, krithi_ids: Collection[str]) -> list[str]:
    return [each.krithi_id for each in faults_in(catalogue, queue, krithi_ids)]


def faults_in_texts(catalogue: Catalogue) -> list[FoundFault]:
    """Every "wrong" verdict on the sources' text that still stands."""
    query = "SELECT DISTINCT body ->> 'krithiId' FROM sample_history WHERE body -> 'isRight' = 'false'"
    return faults_in(catalogue, "review", texts(catalogue.db, query))


def faults_of(catalogue: Catalogue, krithi_id: str) -> list[FoundFault]:
    """What samples have found wrong with a krithi's record, and with its enrichment."""
    return [each for queue in _MEMBERS for each in faults_in(catalogue, queue, [krithi_id])]


def faults_in(catalogue: Catalogue, queue: QueueName, krithi_ids: Collection[str]) -> list[FoundFault]:
    """Each krithi's last verdict in any sample, if it is "wrong" and no one has accepted it alone since."""
    action = "accept" if queue == "review" else "accept-enrichment"
    values = {"queue": queue, "ids": list(krithi_ids), "action": action}
    return select(catalogue.db, FoundFault, _FOUND_WRONG, values)


def rulings(catalogue: Catalogue) -> list[RulingMade]:
    """The rulings that have not been withdrawn."""
    query = "SELECT body::text FROM rulings WHERE body -> 'means' <> 'null' ORDER BY key"
    return [RulingMade.model_validate_json(body) for body in texts(catalogue.db, query)]
