"""A service's own copy of the facts that curators have stated, in a `Latest` table named `facts`."""

from collections.abc import Sequence

from grantha_carnatic.names.facts import KnownFacts, facts_with
from grantha_contracts.events.facts import FactStated
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db

_FACTS = Latest("facts", FactStated)


def record_facts(db: Db, events: Sequence[AnyEvent]) -> None:
    _FACTS.put(db, [(each.key, each.signature.version, each) for each in payloads(events, FactStated)])


def current_facts(db: Db) -> KnownFacts:
    return facts_with(each for _, each in _FACTS.items(db))
