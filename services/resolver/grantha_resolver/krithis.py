"""What the resolver has said, folded from its own events."""

import json
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from grantha_contracts.events.resolution import KrithiResolved, KrithisMerged
from grantha_contracts.identity import ResolvedWitness
from grantha_contracts.ids import derive_id
from grantha_resolver.profile import Names
from grantha_resolver.succession import KrithiIdentity, MergedId, content, digest
from grantha_runtime.storage.database import Db

_STANDING = """SELECT id, k.version, k.digest, m.witness_ids, k.version > m.version, k.doubted,
                      (SELECT coalesce(json_agg(json_build_array(id, r.version, had.witness_ids, r.target_had)
                                                ORDER BY id), '[]')
                       FROM krithis r JOIN memberships had USING (id) WHERE r.merged_into = k.id)
               FROM memberships m JOIN krithis k USING (id) WHERE k.merged_into IS NULL"""


def put(db: Db, said: Sequence[KrithiResolved | KrithisMerged]) -> None:
    _keep_newest(db, "krithis", [_last_word(statement) for statement in said])
    attested = [each for each in said if isinstance(each, KrithiResolved) and each.witnesses]
    _keep_newest(db, "memberships", [_membership(resolved) for resolved in attested])


def holding(db: Db, witness_ids: Iterable[str]) -> list[KrithiIdentity]:
    query = f"""{_STANDING} AND id = ANY(ARRAY(
        SELECT unnest(ARRAY(SELECT id FROM memberships WHERE witness_ids && ARRAY[witness]))
        FROM unnest(%b::text[]) witness))"""
    return [_identity(*row) for row in db.execute(query, [list(witness_ids)])]


def get(db: Db, krithi_ids: Iterable[str]) -> list[KrithiIdentity]:
    return [
        _identity(*row) for row in db.execute(f"{_STANDING} AND id = ANY(%b::text[])", [list(krithi_ids)])
    ]


def name_digests(db: Db) -> dict[str, str]:
    """For each witness of a live krithi, what its names were last said to mean."""
    rows = db.execute(
        "SELECT unnest(witness_ids), unnest(name_digests) FROM memberships JOIN krithis USING (id, version)"
    )
    return dict(rows.fetchall())


def name_digest(names: Names | ResolvedWitness) -> str:
    return digest(names.composer, names.tala, names.deity, *names.ragas)


def mint(db: Db, founders: Iterable[str]) -> dict[str, str]:
    """An id never used before for each of these witnesses. It is derived, so that a dry run foretells it."""
    minted: dict[str, str] = {}
    waiting, attempts = list(founders), count()
    while waiting:
        attempt = next(attempts)
        minted |= {founder: derive_id("krithi", founder, attempt) for founder in waiting}
        rows = db.execute("SELECT id FROM krithis WHERE id = ANY(%b)", [[minted[w] for w in waiting]])
        used = {krithi_id for (krithi_id,) in rows}
        waiting = [founder for founder in waiting if minted[founder] in used]
    return minted


def _identity(*row: Any) -> KrithiIdentity:
    merged = [MergedId(*each) for each in row[-1]]
    return KrithiIdentity._make([*row[:-1], {each.id: each.version for each in merged}, merged])


def _last_word(said: KrithiResolved | KrithisMerged) -> dict[str, object]:
    row = {"id": said.krithi_id, "version": said.version}
    if isinstance(said, KrithisMerged):
        return row | {
            "digest": None,
            "doubted": [],
            "merged_into": said.into,
            "target_had": said.into_witness_ids,
        }
    doubted = [duplicate.krithi_id for duplicate in said.possible_duplicates]
    return row | {"digest": content(said), "doubted": doubted, "merged_into": None, "target_had": []}


def _membership(said: KrithiResolved) -> dict[str, object]:
    return {
        "id": said.krithi_id,
        "version": said.version,
        "witness_ids": [witness.id for witness in said.witnesses],
        "name_digests": [name_digest(witness) for witness in said.witnesses],
    }


def _keep_newest(db: Db, table: str, rows: Sequence[dict[str, object]]) -> None:
    if rows:
        db.execute(
            f"""INSERT INTO {table} AS kept
                SELECT DISTINCT ON (id) * FROM json_populate_recordset(NULL::{table}, %s)
                ORDER BY id, version DESC
                ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in rows[0])}
                WHERE excluded.version > kept.version""",
            [json.dumps(rows)],
        )
