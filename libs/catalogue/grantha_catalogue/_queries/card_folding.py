"""Keeps the cards, their tallies and the search keys in step with the krithis."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence

from grantha_catalogue._queries.cards import Card, Facts, card_of
from grantha_catalogue._queries.catalogue import ENRICHMENT, enrichment_in
from grantha_catalogue._queries.facets import hashes_of
from grantha_catalogue._queries.rows import counts, texts
from grantha_catalogue._queries.search_keys import SearchKeys, keys_of, texts_of
from grantha_contracts.composition import Composition
from grantha_runtime._arrays import array_of
from grantha_runtime._database import Db
from grantha_runtime._packing import is_packing

_BULK = 50
_FACTS = f"""
    SELECT jsonb_build_object(
        'id', k.id, 'state', k.state, 'composition', k.composition - 'meanings' - 'provenance',
        'witnesses', coalesce(k.witnesses, '[]'),
        'score', k.score, 'grade', k.grade, 'confidence', k.vote_confidence,
        'version', coalesce(s.version, 0),
        'review', nullif(s.body #> '{{standing,review}}', 'null') - 'differences',
        'approval', s.body #> '{{standing,approval}}', 'judged', s.body #> '{{standing,enrichment}}')::text,
        {ENRICHMENT}
    FROM krithis AS k LEFT JOIN standings AS s ON s.key = k.id LEFT JOIN enrichments AS e
      ON e.key = k.id AND e.version > coalesce((s.body #>> '{{standing,enrichment,version}}')::int, 0)
    WHERE k.id = ANY(%s)"""


def refresh(db: Db, krithi_ids: Collection[str]) -> None:
    """From what the tables hold now, so the order in which events came doesn't matter."""
    ids = list(krithi_ids)
    live = [_facts_in(*row) for row in db.execute(_FACTS, [ids], prepare=False, binary=True)]
    _index(db, ids, {facts.id: facts.composition for facts in live if facts.composition})
    _file(db, ids, [card_of(facts) for facts in live])


def unjudged(db: Db, krithi_ids: Collection[str]) -> list[str]:
    """Those whose first standing is on its way. None is sure to be, while the curator has a dead letter."""
    query = """SELECT id FROM unnest(%s::text[]) AS id
               WHERE (SELECT true FROM standings WHERE key = id) IS NULL
                 AND NOT EXISTS (SELECT FROM dead_letters WHERE service = 'curator')"""
    return texts(db, query, [list(krithi_ids)])


def without_cards(db: Db) -> list[str]:
    return texts(db, "SELECT id FROM krithis EXCEPT SELECT id FROM cards")


def take_stale(db: Db) -> list[str]:
    return texts(db, "DELETE FROM stale_cards RETURNING id")


def _facts_in(body: str, enrichment: bytes | None) -> Facts:
    facts, waiting = Facts.model_validate_json(body), enrichment_in(enrichment)
    if not waiting:
        return facts
    variants = waiting.lyric_variants
    return facts.but(has_generated=bool(variants), generated=variants, lore=waiting.lore)


def _file(db: Db, ids: list[str], cards: Sequence[Card]) -> None:
    tallies = Counter(facet for card in cards for facet in card.facets)
    query = """WITH gone AS (DELETE FROM cards WHERE id = ANY(%s) RETURNING hashes)
               SELECT (SELECT facet FROM tallies WHERE hash = old), count(*)
               FROM gone, unnest(hashes) AS old GROUP BY old"""
    tallies.subtract(counts(db, query, [ids], prepare=False))
    has_names = not is_packing(db)
    with db.cursor().copy(f"COPY cards ({', '.join(Card._fields)}, hashes) FROM STDIN") as copy:
        for card in cards:
            copy.write_row((*card[:-1], card.facets if has_names else "{}", hashes_of(card.facets)))
    changed = sorted(facet for facet, change in tallies.items() if change)  # replicas lock in one order
    db.execute(
        """INSERT INTO tallies AS kept SELECT * FROM unnest(%s::text[], %s::int[])
           ON CONFLICT (facet) DO UPDATE SET krithis = kept.krithis + excluded.krithis""",
        [changed, [tallies[facet] for facet in changed]],
    )
    db.execute("DELETE FROM tallies WHERE facet = ANY(%s) AND krithis = 0", [changed])


def _index(db: Db, ids: list[str], compositions: dict[str, Composition]) -> None:
    found = {krithi_id: texts_of(composition) for krithi_id, composition in compositions.items()}
    prints = {key: hashlib.sha256(repr(each).encode()).hexdigest()[:16] for key, each in found.items()}
    query = "SELECT id, fingerprint FROM sound_keys WHERE id = ANY(%s)"
    kept: dict[str, str] = dict(db.execute(query, [ids], prepare=False).fetchall())
    if not (stale := [key for key in ids if kept.get(key) != prints.get(key)]):
        return
    db.execute("DELETE FROM sound_keys WHERE id = ANY(%s)", [stale], prepare=False)
    columns = ", ".join(SearchKeys._fields)
    with db.cursor().copy(f"COPY sound_keys (id, fingerprint, {columns}, grams) FROM STDIN") as copy:
        for key in filter(found.__contains__, stale):
            keys = keys_of(found[key])
            copy.write_row((key, prints[key], *keys, array_of(keys.grams)))
    if len(stale) >= _BULK:  # or every search reads these entries one by one, until a vacuum
        db.execute("SELECT gin_clean_pending_list('sound_keys_grams_idx')")
