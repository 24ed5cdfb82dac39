"""Curators' decisions, with all that they replaced, so that any of them can be undone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from grantha_carnatic.records.striking import struck_out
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
from grantha_contracts.events.marking import DocumentDescribed, LineMarked, SourceTaught
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.events.spelling import WordRuled
from grantha_contracts.payload import Payload
from grantha_contracts.topics import PAYLOADS
from grantha_runtime.storage.database import columns_of

STATEMENTS = (
    NameDefined,
    FactStated,
    WordRuled,
    WitnessesJudged,
    VoteOverridden,
    RulingMade,
    RulesChanged,
    FindingDismissed,
    FailureCleared,
    DocumentRetracted,
    DocumentMoved,
    LineMarked,
    DocumentDescribed,
    SourceTaught,
)
"""Decisions of which only the last on each key counts, such as what a name means."""
_HISTORIES = """
    SELECT key, type, correlation_id, body::text
    FROM unnest(%s::text[], %s::text[]) AS asked (key, type) JOIN statements USING (key, type)
    ORDER BY version"""


class PastStatement(NamedTuple):
    request_id: str
    said: Any


def of_requests(catalogue: Catalogue, correlation_ids: Sequence[str]) -> list[Payload]:
    """One statement on each subject that they are about."""
    query = """SELECT DISTINCT ON (key, type) type, body::text FROM statements WHERE correlation_id = ANY(%s)
               ORDER BY key, type"""
    rows = catalogue.db.execute(query, [list(correlation_ids)])
    return [PAYLOADS[kind].model_validate_json(body) for kind, body in rows]


def histories(catalogue: Catalogue, statements: Sequence[Payload]) -> list[list[PastStatement]]:
    """For each statement, all that has been said on its subject, the earliest first."""
    subjects = [(each.key.replace("\0", "\ufffd"), each.TYPE) for each in statements]
    found: dict[tuple[str, str], list[PastStatement]] = {each: [] for each in subjects}
    if found:
        for key, kind, request_id, body in catalogue.db.execute(_HISTORIES, columns_of(found)):
            found[key, kind].append(PastStatement(request_id, PAYLOADS[kind].model_validate_json(body)))
    return [found[each] for each in subjects]


def restatements(catalogue: Catalogue) -> dict[str, tuple[str, ...]]:
    """The requests that undid others, the latest first, each with the requests that it undid."""
    query = """SELECT correlation_id, body -> 'requestIds' FROM undoings
               WHERE body -> 'isRestatement' = 'true' ORDER BY version DESC"""
    return {key: tuple(undone) for key, undone in catalogue.db.execute(query)}


def with_those_undone(catalogue: Catalogue, correlation_id: str) -> list[str]:
    """The request and, if it is an undo, what it undid. An undo may have had nothing of its own to state."""
    undid, requests = restatements(catalogue), [correlation_id]
    for each in requests:
        requests.extend(undid.get(each, ()))
    return requests


def undone_requests(catalogue: Catalogue) -> set[str]:
    return struck_out(restatements(catalogue).items())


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
