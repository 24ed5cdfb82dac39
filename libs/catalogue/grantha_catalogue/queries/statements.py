"""Curators' decisions, each with the one that it replaced, so that it can be undone."""

from typing import NamedTuple

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.rows import texts
from grantha_contracts.events.audits import FailureCleared, FindingDismissed
from grantha_contracts.events.facts import FactStated
from grantha_contracts.events.judgements import (
    NameDefined,
    RulesChanged,
    RulingMade,
    VoteOverridden,
    WitnessesJudged,
)
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.events.review import Undoable
from grantha_contracts.payload import Payload
from grantha_contracts.topics import PAYLOADS

STATEMENTS = (
    NameDefined,
    FactStated,
    WitnessesJudged,
    VoteOverridden,
    RulingMade,
    RulesChanged,
    FindingDismissed,
    FailureCleared,
    DocumentRetracted,
)
"""Decisions of which only the last on each key counts, such as what a name means."""
_OF_A_REQUEST = """
    SELECT type, body::text,
           (SELECT body::text FROM statements
            WHERE (key, type) = (own.key, own.type) AND version < own.version
            ORDER BY version DESC LIMIT 1),
           NOT EXISTS (SELECT FROM statements
                       WHERE (key, type) = (own.key, own.type) AND version > own.version)
    FROM statements AS own WHERE correlation_id = %s ORDER BY key"""
_DECIDED = """
    SELECT d.key, s.version, s.correlation_id = d.correlation_id AND s.body -> 'decision' <> 'null'
    FROM decisions AS d JOIN standings AS s USING (key)
    WHERE d.correlation_id = %s AND d.type LIKE 'grantha.decision.submitted.%%'
      AND NOT EXISTS (SELECT FROM refusals WHERE (correlation_id, krithi_id) = (d.correlation_id, d.key))"""


class Statement(NamedTuple):
    said: Payload
    before: Payload | None
    stands: bool


class DecidedKrithi(NamedTuple):
    id: str
    version: int
    stands: bool


def of_request(catalogue: Catalogue, correlation_id: str) -> list[Statement]:
    return [
        Statement(
            PAYLOADS[kind].model_validate_json(said),
            before and PAYLOADS[kind].model_validate_json(before),
            stands,
        )
        for kind, said, before, stands in catalogue.db.execute(_OF_A_REQUEST, [correlation_id])
    ]


def decided_krithis(catalogue: Catalogue, correlation_id: str) -> list[DecidedKrithi]:
    return [DecidedKrithi(*row) for row in catalogue.db.execute(_DECIDED, [correlation_id])]


def last_decision(catalogue: Catalogue, krithi_id: str) -> Undoable | None:
    query = "SELECT body ->> 'decision' FROM standings WHERE key = %s AND body -> 'decision' <> 'null'"
    return next(map(Undoable.model_validate_json, texts(catalogue.db, query, [krithi_id])), None)


def defined_names(catalogue: Catalogue) -> list[NameDefined]:
    """The names that curators have defined and not withdrawn, the latest first."""
    bodies = texts(catalogue.db, "SELECT body::text FROM name_definitions ORDER BY version DESC, key")
    return [each for each in map(NameDefined.model_validate_json, bodies) if not each.is_withdrawn]


def dismissals(catalogue: Catalogue, audit: str) -> dict[str, FindingDismissed]:
    """The dismissals that are in force for an audit, by the fingerprint of the finding."""
    query = """SELECT DISTINCT ON (key) body::text FROM statements WHERE type = %s AND body ->> 'audit' = %s
               ORDER BY key, version DESC"""
    said = map(
        FindingDismissed.model_validate_json, texts(catalogue.db, query, [FindingDismissed.TYPE, audit])
    )
    return {each.fingerprint: each for each in said if not each.is_withdrawn}
