"""A service's own copy of the rules, and of those that they replaced, in a `Latest` table named `rules`."""

from collections.abc import Sequence
from typing import Any

from grantha_carnatic.documents.sources import packaged_rules, with_site_names
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.rules import Rules
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db, scalar

_RULES = Latest("rules", Rules)
_KEEP_REPLACED = "INSERT INTO rules SELECT version::text, version, body FROM rules ON CONFLICT DO NOTHING"
_BEFORE = "SELECT key FROM rules WHERE version < %s ORDER BY version DESC LIMIT 1"


def record_rules(db: Db, events: Sequence[AnyEvent]) -> None:
    for change in payloads(events, RulesChanged):
        db.execute(_KEEP_REPLACED)
        _RULES.put(db, [("rules", change.signature.version, with_site_names(change.rules))])


def current_rules(db: Db) -> Rules | None:
    """None while the packaged rules apply."""
    return _RULES.one(db, "rules")


def reached_by(db: Db, change: RulesChanged, *tables: Latest[Any]) -> list[str]:
    """The keys in these tables of the krithis whose vote or approval a recorded change may alter.

    A change of tier, rights or authority bears only on those that cite a source which it names.
    """
    before = _RULES.one(db, scalar(db, _BEFORE, [change.signature.version]) or "") or packaged_rules()
    after = with_site_names(change.rules)
    if before.but(sources=after.sources, authority=after.authority) != after:
        return tables[0].keys(db)
    names = {each.name for each in (*before.sources, *after.sources)}
    changed = {name for name in names if _standing(before, name) != _standing(after, name)}
    return sorted(
        {key for table in tables for key in table.keys_mentioning(db, changed | _reranked(before, after))}
    )


def _standing(rules: Rules, name: str) -> object:
    return rules.source(name).tier, rules.source(name).public


def _reranked(before: Rules, after: Rules) -> set[str]:
    """The sources of the rules of authority that came or went, or of them all if their order has changed."""
    stayed = [
        [each for each in own.authority if each in other.authority]
        for own, other in ((before, after), (after, before))
    ]
    differing = {*before.authority, *after.authority}.difference(stayed[0] if stayed[0] == stayed[1] else ())
    return {name for rule in differing for name in rule.sources}
