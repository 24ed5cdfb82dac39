"""The list of what people have decided, each decision in a few words."""

from datetime import datetime
from typing import Any

from pydantic.alias_generators import to_snake

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding import decided
from grantha_catalogue.queries.listing import Page
from grantha_contracts.events.judgements import (
    NameDefined,
    RulesChanged,
    RulingMade,
    VoteOverridden,
    WitnessesJudged,
)
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.model import Model


class PastRequest(Model):
    correlation_id: str
    at: datetime
    author: str
    reason: str | None
    words: str
    """What was decided, such as `edit the tala of 211 krithis`."""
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
        words=_words(first, row),
        krithi_id=getattr(first, "krithi_id", None) if row.subjects == 1 else None,
        is_of_rules=isinstance(first, RulesChanged)
        or (isinstance(first, DecisionUndone) and decided.is_of(catalogue, row.id, RulesChanged)),
        is_undone=is_undone,
        can_be_undone=not (is_undone or isinstance(first, LotUndone)),
    )


def _words(first: Any, row: decided.RequestRow) -> str:
    krithis = f"{row.subjects} krithis" if row.subjects > 1 else f"“{row.title}”" if row.title else "a krithi"
    documents = f"{row.subjects} documents" if row.subjects > 1 else "a document"
    more = f", and {row.subjects - 1} more" if row.subjects > 1 else ""
    match first:
        case DecisionSubmitted(action="edit"):
            fields = dict.fromkeys(to_snake(each.field).replace("_", " ") for each in first.changes)
            verb = "revert" if all(each.revert for each in first.changes) else "edit"
            return f"{verb} the {', '.join(fields)} of {krithis}"
        case DecisionSubmitted(action="undo"):
            return f"undo a decision on {krithis}"
        case DecisionSubmitted():
            return f"{first.action.replace('-', ' the ')}{' of' * ('-' in first.action)} {krithis}"
        case VoteOverridden():
            return f"{'override' if first.sections else 'withdraw the override of'} the vote on {krithis}"
        case WitnessesJudged(judgement="same"):
            return "merge krithis"
        case WitnessesJudged():
            return "split a krithi" if first.staying_id else _APART[first.judgement]
        case NameDefined():
            meaning = "is no longer defined" if first.is_withdrawn else f"means {first.entity.name}"
            return f"the {first.entity.kind} “{first.name}” {meaning}{more}"
        case RulingMade():
            means = first.means.lower() if first.means else "itself"
            return f"in {first.source_name}, {first.heading.lower()} means {means}".replace("_", " ")
        case RulesChanged():
            return "change the sources or the rules"
        case DocumentRetracted():
            return f"{'restore' if first.is_withdrawn and not first.parts else 'retract'} {documents}"
        case DocumentMoved():
            return f"move {documents} to {first.source_name}"
        case LotAccepted():
            return f"accept the lot “{first.draw.lot}”"
        case LotUndone():
            return "undo a lot"
        case DecisionUndone():
            return f"undo decision {', '.join(each[:8] for each in first.request_ids)}"
    return " ".join(first.TYPE.split(".")[1:-1]) + more


_APART = {"different": "judge krithis different works", "unsure": "undo a merge"}
