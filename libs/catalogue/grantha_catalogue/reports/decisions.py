"""The list of what people have decided, each decision in a few words."""

from datetime import datetime
from typing import Any

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding import decided
from grantha_catalogue.queries.listing import Page
from grantha_catalogue.reports.decision_words import words_for
from grantha_contracts.events.judgements import (
    RulesChanged,
)
from grantha_contracts.events.sampling import LotUndone
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.model import Model


class PastRequest(Model):
    correlation_id: str
    at: datetime
    author: str
    reason: str | None
    words: str
    """What was decided, such as `accept 211 krithis`."""
    krithi_id: str | None
    """The krithi, if it is about just one."""
    is_of_rules: bool
    """If so, only an admin may undo it."""
    is_undone: bool
    can_be_undone: bool


def past_requests(catalogue: Catalogue, offset: int, limit: int) -> Page[PastRequest]:
    """The latest first."""
    rows = decided.requests(catalogue, offset, limit)
    undone = decided.undone_among(catalogue, rows)
    items = [_described(catalogue, row, row.id in undone) for row in rows]
    return Page(items=items, total=decided.count(catalogue), offset=offset, limit=limit)


def _described(catalogue: Catalogue, row: decided.RequestRow, is_undone: bool) -> PastRequest:
    first: Any = row.first
    return PastRequest(
        correlation_id=row.id,
        at=row.at,
        author=first.signature.author,
        reason=first.signature.reason,
        words=words_for(catalogue, row),
        krithi_id=getattr(first, "krithi_id", None) if row.subjects == 1 else None,
        is_of_rules=isinstance(first, RulesChanged)
        or (isinstance(first, DecisionUndone) and decided.is_of(catalogue, row.id, RulesChanged)),
        is_undone=is_undone,
        can_be_undone=not (is_undone or isinstance(first, LotUndone)),
    )
