"""The witnesses table, with its index."""

from collections.abc import Iterable, Iterator, Sequence

from grantha_contracts.events.extraction import ExtractionCompleted, KrithiExtracted
from grantha_contracts.record import Witness
from grantha_resolver.index import terms
from grantha_resolver.profile import Profile
from grantha_runtime.service import in_parts
from grantha_runtime.storage.database import Db, array_of, columns_of

_PAGE = 500


def put(db: Db, extracted: Iterable[KrithiExtracted]) -> None:
    newest = {each.witness.id: each for each in sorted(extracted, key=lambda each: each.version)}
    if newest:
        db.execute(
            """INSERT INTO witnesses AS kept
               SELECT id, version, document_id, body, profile, terms::bigint[]
               FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[], %b::bytea[], %b::text[])
                   AS given (id, version, document_id, body, profile, terms)
               ON CONFLICT (id) DO UPDATE
               SET version = excluded.version, body = excluded.body, profile = excluded.profile,
                   terms = excluded.terms
               WHERE excluded.version > kept.version""",
            columns_of(
                (key, each.version, each.document_id, _json(each.witness), *_derived(each.witness))
                for key, each in newest.items()
            ),
        )


def withdraw(db: Db, runs: Iterable[ExtractionCompleted]) -> None:
    if rows := [(witness_id, run.version) for run in runs for witness_id in run.withdrawn_ids]:
        db.execute(
            """INSERT INTO withdrawals AS kept
               SELECT id, max(version) FROM unnest(%b::text[], %b::bigint[]) given (id, version) GROUP BY id
               ON CONFLICT (id) DO UPDATE SET version = greatest(kept.version, excluded.version)""",
            columns_of(rows),
        )


def withdrawn(db: Db, witness_ids: Iterable[str]) -> set[str]:
    rows = db.execute(
        """SELECT id FROM withdrawals gone
           WHERE id = ANY(%b::text[]) AND version >= (SELECT version FROM witnesses WHERE id = gone.id)""",
        [list(witness_ids)],
    )
    return {witness_id for (witness_id,) in rows}


def reindex(db: Db, witness_ids: Sequence[str]) -> None:
    """Derive profiles and terms again, with today's keys."""
    for page in pages(witness_ids):
        if found := get(db, page):
            db.execute(
                """UPDATE witnesses AS kept SET profile = given.profile, terms = given.terms::bigint[]
                   FROM unnest(%b::text[], %b::bytea[], %b::text[]) AS given (id, profile, terms)
                   WHERE kept.id = given.id
                     AND (kept.profile, kept.terms) <> (given.profile, given.terms::bigint[])""",
                columns_of((each.id, *_derived(each)) for each in found),
            )


def of_documents(db: Db, document_ids: Sequence[str] | None) -> list[str]:
    """The ids of these documents' witnesses. None stands for all documents."""
    rows = db.execute(
        "SELECT id FROM witnesses WHERE %s OR document_id = ANY(%s) ORDER BY id",
        [document_ids is None, list(document_ids or ())],
        prepare=False,
    )
    return [witness_id for (witness_id,) in rows]


def get(db: Db, witness_ids: Iterable[str]) -> list[Witness]:
    return [Witness.model_validate_json(body) for body in _cells(db, "body", witness_ids)]


def profiles(db: Db, witness_ids: Iterable[str]) -> list[Profile]:
    return [Profile.model_validate_json(profile) for profile in _cells(db, "profile", witness_ids)]


def candidates(db: Db, witness_ids: Iterable[str]) -> dict[str, list[str]]:
    """For each witness, the others that share a term with it."""
    rows = db.execute(
        """SELECT id, ARRAY(SELECT other.id FROM witnesses other
                            WHERE other.terms && own.terms AND other.id <> own.id)
           FROM witnesses own WHERE id = ANY(%b::text[])""",
        [list(witness_ids)],
        binary=True,
    )
    return dict(rows.fetchall())


def pages(witness_ids: Iterable[str]) -> Iterator[list[str]]:
    return in_parts(witness_ids, _PAGE)


def _cells(db: Db, column: str, witness_ids: Iterable[str]) -> list[bytes]:
    query = f"SELECT {column} FROM witnesses WHERE id = ANY(%b::text[])"
    return [cell for (cell,) in db.execute(query, [list(witness_ids)], binary=True)]


def _derived(witness: Witness) -> tuple[bytes, str]:
    """Its profile and its terms, as their columns take them."""
    profile = Profile.of(witness)
    return _json(profile), array_of(terms(profile))


def _json(value: Witness | Profile) -> bytes:
    return value.model_dump_json().encode()
