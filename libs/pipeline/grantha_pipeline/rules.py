"""A service's own copy of the rules, in a `Latest` table named `rules`."""

from collections.abc import Sequence

from grantha_carnatic.documents.sources import with_site_names
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.rules import Rules
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db

_RULES = Latest("rules", Rules)


def record_rules(db: Db, events: Sequence[AnyEvent]) -> None:
    changes = payloads(events, RulesChanged)
    _RULES.put(db, [("rules", change.signature.version, with_site_names(change.rules)) for change in changes])


def current_rules(db: Db) -> Rules | None:
    """None while the packaged rules apply."""
    return _RULES.one(db, "rules")
