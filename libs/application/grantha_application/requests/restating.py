"""What is in force on one subject once some of the decisions on it are struck out."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from grantha_carnatic.documents.sources import packaged_rules, with_site_names
from grantha_catalogue.queries.statements import PastStatement
from grantha_contracts.events.judgements import RulesChanged, RulingMade, VoteOverridden, WitnessesJudged
from grantha_contracts.events.retraction import DocumentRetracted
from grantha_contracts.rules import Rules, Source

Parts = dict[tuple[object, ...], Any]


def in_force(history: Sequence[PastStatement], left_out: Container[str]) -> Any:
    """The statement that the history gives without those requests, or None if it gives none.

    The rules, and what is retracted of a document, are stated whole each time. So only what a statement
    changed counts as its decision: undoing a tier must not undo the takedown that followed it.
    """
    result = previous = None
    for request_id, said in history:
        if request_id not in left_out:
            result = _rebased(said, previous or unsaid(said), result or unsaid(said))
        previous = said
    return result


def unsaid(said: Any) -> Any:
    """The statement that is as good as none on its subject."""
    match said:
        case WitnessesJudged():
            return said.but(judgement="unsure")
        case VoteOverridden():
            return said.but(sections=None, merged_ids=())
        case RulingMade():
            return said.but(means=None)
        case RulesChanged():
            return said.but(rules=packaged_rules())
        case DocumentRetracted():
            return said.but(is_withdrawn=True, parts=(), with_source=None)
    return said.but(is_withdrawn=True) if hasattr(said, "is_withdrawn") else None


def says_the_same(one: Any, other: Any) -> bool:
    return bool(one and other) and _substance(one) == _substance(other)


def _substance(said: Any) -> object:
    fields = said.model_dump(exclude={"signature", "staying_id", "merged_ids", "witness_ids"})
    return {"is_withdrawn": True} if fields.get("is_withdrawn") and not fields.get("parts") else fields


def _rebased(said: Any, before: Any, onto: Any) -> Any:
    if isinstance(said, RulesChanged):
        parts = _changed(*(_parts_of_rules(each.rules) for each in (said, before, onto)))
        return said.but(rules=_rules_of(parts))
    if isinstance(said, DocumentRetracted):
        parts = _changed(*map(_parts_of_retraction, (said, before, onto)))
        is_withdrawn, with_source = parts.pop(())
        return said.but(is_withdrawn=is_withdrawn, with_source=with_source, parts=tuple(parts.values()))
    return said


def _changed(after: Parts, before: Parts, onto: Parts) -> Parts:
    """`onto`, with the changes that lead from `before` to `after`."""
    kept = {key: value for key, value in onto.items() if key in after or key not in before}
    return kept | {key: value for key, value in after.items() if key not in before or before[key] != value}


def _parts_of_retraction(said: DocumentRetracted) -> Parts:
    return {(): (said.is_withdrawn, said.with_source), **{(part,): part for part in said.parts}}


def _parts_of_rules(rules: Rules) -> Parts:
    rules = with_site_names(rules)
    parts: Parts = {(name,): getattr(rules, name) for name in ("weights", "grades")}
    parts |= {("authority", each.composer_id, each.field): each for each in rules.authority}
    parts |= {("auto_approval", each.tier): each for each in rules.auto_approval}
    for source in rules.sources:
        unlisted = rules.but(sources=()).source(source.name)
        parts |= {("sources", source.name, "name"): source.name}
        parts |= {("sources", source.name, k): it for k, it in source if it != getattr(unlisted, k)}
    return parts


def _rules_of(parts: Mapping[tuple[Any, ...], Any]) -> Rules:
    def listed(name: str) -> tuple[Any, ...]:
        return tuple(value for key, value in parts.items() if key[0] == name)

    blank = packaged_rules().but(sources=())
    sources: dict[str, Source] = {}
    for (_, name, field), value in ((key, it) for key, it in parts.items() if key[0] == "sources"):
        sources[name] = (sources.get(name) or blank.source(name)).but(**{field: value})
    return blank.but(
        sources=tuple(sources.values()),
        authority=listed("authority"),
        auto_approval=listed("auto_approval"),
        weights=parts["weights",],
        grades=parts["grades",],
    )
