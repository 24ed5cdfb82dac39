"""A service's own copy of the rulings on words, in a `Latest` table named `spellings`."""

from collections.abc import Sequence
from functools import lru_cache

from grantha_carnatic.text.generating import Spellings, spellings_of
from grantha_contracts.events.spelling import WordRuled
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.service import AnyEvent, payloads
from grantha_runtime.storage.database import Db

_SPELLINGS = Latest("spellings", WordRuled)


def record_spellings(db: Db, events: Sequence[AnyEvent]) -> None:
    _SPELLINGS.put(db, [(each.key, each.signature.version, each) for each in payloads(events, WordRuled)])


def current_spellings(db: Db) -> Spellings:
    return _parsed(
        tuple(body for (body,) in db.execute("SELECT body FROM spellings ORDER BY key", binary=True))
    )


@lru_cache(2)
def _parsed(bodies: tuple[bytes, ...]) -> Spellings:
    return spellings_of(map(WordRuled.model_validate_json, bodies))
