"""A krithi's past: its votes, the decisions on it, its revisions, and what changed between two of them."""

from datetime import datetime
from typing import Any

from psycopg.rows import dict_row

from grantha_carnatic._differences import between, differences
from grantha_carnatic._edits import edited
from grantha_catalogue._queries.catalogue import Catalogue
from grantha_contracts.composition import Composition, Difference
from grantha_contracts.events.judgements import Signature
from grantha_contracts.model import Model
from grantha_contracts.proposal import Vote
from grantha_contracts.standing import Approval, Change, Standing
from grantha_runtime._database import scalar

_VOTES = """
    SELECT version, at, body #>> '{proposal,rulesVersion}' AS rules_version, body #> '{proposal,vote}' AS vote
    FROM vote_history WHERE key = %s ORDER BY version DESC"""
_DECISIONS = """
    SELECT coalesce(d.body ->> 'action', 'override') AS action, d.body -> 'signature' AS signature,
           coalesce(d.body -> 'changes', '[]') AS changes, d.body -> 'sections' AS sections,
           coalesce(r.body -> 'reasons', '[]') AS refused
    FROM decisions AS d LEFT JOIN decisions AS r ON r.key = d.key AND r.cause_id = d.event_id
    WHERE d.key = %s AND d.body ? 'signature' ORDER BY d.version DESC"""
_STANDING = """
    SELECT h.body -> 'standing' AS standing, (
        SELECT body #> '{proposal,composition}' FROM proposal_history
        WHERE key = h.key AND version = (h.body #>> '{standing,proposalVersion}')::int LIMIT 1) AS proposed
    FROM review_history AS h WHERE key = %s AND version = %s"""


class PastVote(Model):
    version: int
    at: datetime
    rules_version: str
    vote: Vote


class PastDecision(Model):
    action: str
    signature: Signature
    changes: tuple[Change, ...]
    sections: tuple[str, ...] | None
    """Of an override; null if it takes one back."""
    refused: tuple[str, ...]
    """Why it had no effect."""


class Revision(Model):
    revision: int
    kind: str
    at: datetime
    approval: Approval | None
    reason: str | None
    redirects_to: str | None
    differences: tuple[Difference, ...] = ()
    """From the publication before it."""


def votes(catalogue: Catalogue, krithi_id: str) -> list[PastVote]:
    return [PastVote(**row) for row in _dicts(catalogue, _VOTES, krithi_id)]


def decisions(catalogue: Catalogue, krithi_id: str) -> list[PastDecision]:
    return [PastDecision(**row) for row in _dicts(catalogue, _DECISIONS, krithi_id)]


def revisions(catalogue: Catalogue, krithi_id: str) -> list[Revision]:
    """The latest first, as with votes and decisions."""
    found, last = [], None
    for row in _dicts(catalogue, "SELECT * FROM revisions WHERE krithi_id = %s ORDER BY revision", krithi_id):
        record = row["composition"] and Composition.model_validate(row["composition"])
        found.append(Revision(**row, differences=differences(last, record) if last and record else ()))
        last = record or last
    return found[::-1]


def changed_since(catalogue: Catalogue, krithi_id: str, version: int) -> tuple[Difference, ...]:
    """From the standing of that version to today's: its state, its review, and the proposal as edited."""
    latest = scalar(catalogue.db, "SELECT version FROM standings WHERE key = %s", [krithi_id])
    seen = [row for each in (version, latest) for row in _dicts(catalogue, _STANDING, krithi_id, each)]
    if len(seen) != 2:
        return ()
    was, now = (Standing.model_validate(row["standing"]) for row in seen)
    changed = between(_gist(was), _gist(now))
    if all(row["proposed"] for row in seen):
        before, after = (Composition.model_validate(row["proposed"]) for row in seen)
        changed += differences(edited(before, was.edits), edited(after, now.edits))
    return changed


def _gist(standing: Standing) -> dict[str, Any]:
    return {
        "state": standing.state,
        "review": list(standing.review.reasons) if standing.review else None,
        "generated text judged by": standing.enrichment and standing.enrichment.signature.author,
    }


def _dicts(catalogue: Catalogue, query: str, *values: object) -> list[dict[str, Any]]:
    return catalogue.db.cursor(row_factory=dict_row).execute(query, values).fetchall()
