"""What curators have told the resolver. For each name or pair of witnesses, the latest decision wins."""

from collections.abc import Iterable
from functools import lru_cache

from grantha_carnatic.names.reference import Reference, reference_with
from grantha_contracts.events.judgements import NameDefined, WitnessesJudged
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.storage.database import Db

_DEFINITIONS = Latest("definitions", NameDefined)
_JUDGEMENTS = Latest("judgements", WitnessesJudged)


def define(db: Db, definitions: Iterable[NameDefined]) -> None:
    _DEFINITIONS.put(db, [(each.key, each.signature.version, each) for each in definitions])


def judge(db: Db, judged: Iterable[WitnessesJudged]) -> None:
    _JUDGEMENTS.put(db, [(each.key, each.signature.version, each) for each in judged])


def reference(db: Db) -> Reference:
    rows = db.execute('SELECT body FROM definitions ORDER BY version, key COLLATE "C"', binary=True)
    return _reference(tuple(body for (body,) in rows))


def judgements(db: Db, witness_ids: Iterable[str]) -> list[WitnessesJudged]:
    rows = db.execute("SELECT body FROM judgements WHERE witness_ids && %b::text[]", [list(witness_ids)])
    return [WitnessesJudged.model_validate_json(body) for (body,) in rows]


@lru_cache(maxsize=1)
def _reference(bodies: tuple[bytes, ...]) -> Reference:
    return reference_with(*map(NameDefined.model_validate_json, bodies))
