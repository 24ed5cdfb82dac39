"""A decision in a few words, enough to tell it from the others in a list."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from pydantic.alias_generators import to_snake

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.editing.describing import STEPS
from grantha_carnatic.editing.places import opening
from grantha_carnatic.names.stating import as_typed
from grantha_catalogue.queries import holdings, listing, statements, witnesses
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.deciding import decided
from grantha_catalogue.queries.deciding.decided import RequestRow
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
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.events.sampling import LotAccepted, LotUndone
from grantha_contracts.events.spelling import WordRuled
from grantha_contracts.events.undoing import DecisionUndone
from grantha_contracts.rules import Rules
from grantha_contracts.standing import Change

_JUDGED = {"same": "merge", "different": "judge different:", "unsure": "undo the merge of"}


def words_for(catalogue: Catalogue, row: RequestRow) -> str:
    first: Any = row.first
    krithis = f"{row.subjects} krithis" if row.subjects > 1 else f"“{row.title}”" if row.title else "a krithi"
    more = f", and {row.subjects - 1} more" if row.subjects > 1 else ""
    match first:
        case DecisionSubmitted(action="edit"):
            return f"edit {krithis}: {', '.join(map(_of_a_change, first.changes))}"
        case DecisionSubmitted(action="undo"):
            undone = decided.request(catalogue, None, first.undoes)
            words = words_for(catalogue, undone) if undone else "the last decision"
            return (
                f"undo: {words}"
                if undone and undone.subjects == row.subjects and undone.type == row.type
                else f"undo for {krithis}: {words}"
            )
        case DecisionSubmitted():
            return f"{first.action.replace('-enrichment', ' the enrichment of')} {krithis}"
        case VoteOverridden():
            return f"{'override' if first.sections else 'withdraw the override of'} the vote on {krithis}"
        case WitnessesJudged():
            cards = listing.cards(catalogue, witnesses.krithis_of(catalogue, first.witness_ids)).values()
            titles = " and ".join(dict.fromkeys(f"“{each.title}”" for each in cards)) or "krithis"
            return f"{'split' if first.staying_id else _JUDGED[first.judgement]} {titles}"
        case NameDefined():
            meaning = "is no longer defined" if first.is_withdrawn else f"means {first.entity.name}"
            return f"the {first.entity.kind} “{first.name}” {meaning}{more}"
        case FactStated():
            value = (
                "as in the tables" if first.is_withdrawn else as_typed(first.fact, first.value) or "not known"
            )
            return f"the {first.kind} {first.entity_id}: {first.fact} {value}"
        case WordRuled():
            spelt = "is right" if first.spelling == first.word else f"is spelt “{first.spelling}”"
            return f"the word “{first.word}” {'is no longer ruled on' if first.is_withdrawn else spelt}{more}"
        case RulingMade():
            means = first.means.lower() if first.means else "itself"
            return f"in {first.source_name}, {first.heading.lower()} means {means}".replace("_", " ")
        case RulesChanged():
            (history,) = statements.histories(catalogue, [first])
            earlier = [each.said.rules for each in history if each.said.signature.version < row.version]
            return (
                f"change {', '.join(_of_rules([packaged_rules(), *earlier][-1], first.rules)) or 'the rules'}"
            )
        case DocumentRetracted():
            verb = "restore" if first.is_withdrawn and not first.parts else "retract"
            return f"{verb} {_document(catalogue, first.document_id)}{more}"
        case DocumentMoved():
            return f"move to {first.source_name}: {_document(catalogue, first.document_id)}{more}"
        case LineMarked() | DocumentDescribed():
            return _of_marks(catalogue, statements.of_requests(catalogue, [row.id]))
        case SourceTaught(is_withdrawn=True):
            return f"forget the habits of {first.source_name}"
        case SourceTaught():
            return f"teach {first.source_name} {len(first.habits)} habit{'s' * (len(first.habits) != 1)}"
        case LotAccepted():
            return f"accept the lot “{first.draw.lot}”"
        case LotUndone():
            return f"undo a lot of {len(first.krithi_ids)} krithis"
        case DecisionUndone(request_ids=(undone_id,)) if undone := decided.request(
            catalogue, undone_id, None
        ):
            return f"undo: {words_for(catalogue, undone)}"
    return " ".join(first.TYPE.split(".")[1:-1]) + more


def _of_a_change(change: Change) -> str:
    name = to_snake(change.field).replace("_", " ")
    name += f" (section {change.section_order})" if change.section_order else ""
    if change.revert:
        return f"revert “{name}”"
    return name if change.field in STEPS else f"{name} “{opening(change.value or '')}”"


def _of_marks(catalogue: Catalogue, said: Sequence[Any]) -> str:
    """Such as `in book.txt: mark “1. Ninnu” as song, and 2 more`."""
    first = min(said, key=lambda each: (each.is_withdrawn, isinstance(each, DocumentDescribed)))
    if isinstance(first, DocumentDescribed):
        words = f"state no {first.field}" if first.is_withdrawn else f"the {first.field} is {first.value}"
    else:
        verb = "unmark" if first.is_withdrawn else "mark"
        words = f"{verb} “{opening(first.mark.line.words)}” as {first.mark.role}"
    more = f", and {len(said) - 1} more" if len(said) > 1 else ""
    return f"in {_document(catalogue, first.document_id)}: {words}{more}"


def _of_rules(before: Rules, after: Rules) -> Iterator[str]:
    for name in dict.fromkeys(each.name for each in (*before.sources, *after.sources)):
        for (field, old), (_, new) in zip(before.source(name), after.source(name), strict=True):
            if old != new:
                value = " and ".join(new) if isinstance(new, tuple) else new
                what = "rights" if field == "public" else field.replace("_", " ")
                yield f"the {what} of {name} to {value or 'none'}"
    for (field, old), (_, new) in zip(before, after, strict=True):
        if old != new and field != "sources":
            yield f"the {field.replace('_', ' ')}"


def _document(catalogue: Catalogue, document_id: str) -> str:
    (document,) = holdings.standing_of(catalogue, [document_id])
    return (
        "a document"
        if document.url == document_id
        else unquote(document.url.rpartition("/")[2]) or document.url
    )
