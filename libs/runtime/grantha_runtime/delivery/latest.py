"""The usual state of a service: for each key, the value with the highest version."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from grantha_runtime.service import in_parts
from grantha_runtime.storage.database import Db, columns_of

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Latest(Generic[M]):
    """A table `(key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL)`.

    The body is JSON. It is no `jsonb`, which would reorder its keys and refuse a NUL in its text.
    """

    table: str
    model: type[M]

    def put(self, db: Db, rows: Iterable[tuple[str, int, M]]) -> None:
        """Keep each `(key, version, value)` unless a version at least as high is already there."""
        newest = {key: (version, value) for key, version, value in sorted(rows, key=lambda row: row[1])}
        if newest:
            db.execute(
                f"""INSERT INTO {self.table} AS kept (key, version, body)
                    SELECT * FROM unnest(%b::text[], %b::bigint[], %b::bytea[])
                    ON CONFLICT (key) DO UPDATE SET version = excluded.version, body = excluded.body
                    WHERE excluded.version > kept.version""",
                columns_of(
                    (key, version, value.model_dump_json().encode())
                    for key, (version, value) in newest.items()
                ),
            )

    def get(self, db: Db, keys: Iterable[str]) -> dict[str, M]:
        return {key: self.model.model_validate_json(body) for key, body in self._rows(db, keys)}

    def one(self, db: Db, key: str) -> M | None:
        return self.get(db, [key]).get(key)

    def under(self, db: Db, prefix: str) -> list[M]:
        """The values whose ASCII keys start so. The key's column needs the collation "C"."""
        query = f"SELECT body FROM {self.table} WHERE key >= %s AND key < %s"
        rows = db.execute(query, [prefix, f"{prefix}\x7f"], binary=True)
        return [self.model.model_validate_json(body) for (body,) in rows]

    def items(self, db: Db) -> Iterator[tuple[str, M]]:
        """In key order, read a part at a time."""
        for keys in in_parts(self.keys(db), 200):
            yield from sorted(self.get(db, keys).items())

    def mentioning(self, db: Db, texts: Collection[str]) -> Iterator[tuple[str, M]]:
        """The items with one of the texts as a whole string in a field. A text counts up to a `"` in it."""
        for key, body in self._mentioning(db, texts):
            yield key, self.model.model_validate_json(body)

    def keys_mentioning(self, db: Db, texts: Collection[str]) -> list[str]:
        return [key for key, _ in self._mentioning(db, texts)]

    def keys(self, db: Db) -> list[str]:
        return [key for (key,) in db.execute(f"SELECT key FROM {self.table} ORDER BY key")]

    def _mentioning(self, db: Db, texts: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """A body is cut at its quotation marks, so that thousands of texts cost no more than one."""
        openings = {to_json(text).split(b'"')[1] for text in texts}
        for keys in in_parts(self.keys(db) if openings else (), 1000):
            for key, body in sorted(self._rows(db, keys)):
                if not openings.isdisjoint(body.split(b'"')):
                    yield key, body

    def _rows(self, db: Db, keys: Iterable[str]) -> list[tuple[str, bytes]]:
        query = f"SELECT key, body FROM {self.table} WHERE key = ANY(%b::text[])"
        return db.execute(query, [list(keys)], binary=True).fetchall()
