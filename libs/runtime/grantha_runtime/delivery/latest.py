"""The usual state of a service: for each key, the value with the highest version."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from grantha_runtime.delivery.reading_ahead import rows_by_key
from grantha_runtime.service import in_parts
from grantha_runtime.storage.arrays import ByteaArray, TextArray
from grantha_runtime.storage.database import Db
from grantha_runtime.storage.packing import packed, unpacked

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Latest(Generic[M]):
    """Over a table `(key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL)`."""

    table: str
    model: type[M]
    is_read_back: bool = field(default=False, kw_only=True)
    """`decide` reads what `record` has just put. A row that still has those bytes is then not parsed."""
    _last_put: dict[bytes, M] = field(default_factory=dict, init=False, repr=False, compare=False)

    def put(self, db: Db, rows: Iterable[tuple[str, int, M]]) -> None:
        """Keep each `(key, version, value)` unless a version at least as high is already there."""
        newest = {key: (version, value) for key, version, value in sorted(rows, key=lambda row: row[1])}
        if newest:
            bodies = packed(
                db, (value.__pydantic_serializer__.to_json(value) for _, value in newest.values())
            )
            if self.is_read_back:
                self._last_put.clear()
                self._last_put.update(zip(bodies, (value for _, value in newest.values()), strict=True))
            db.execute(
                f"""INSERT INTO {self.table} AS kept (key, version, body)
                    SELECT * FROM unnest(%b::text[], %b::bigint[], %b::bytea[])
                    ON CONFLICT (key) DO UPDATE SET version = excluded.version, body = excluded.body
                    WHERE excluded.version > kept.version""",
                [TextArray(newest), [version for version, _ in newest.values()], ByteaArray(bodies)],
            )

    def get(self, db: Db, keys: Iterable[str]) -> dict[str, M]:
        return {
            key: self._last_put.pop(row, None) or self.model.model_validate_json(*unpacked([row]))
            for key, row in self._rows(db, keys)
        }

    def one(self, db: Db, key: str) -> M | None:
        return self.get(db, [key]).get(key)

    def items(self, db: Db) -> Iterator[tuple[str, M]]:
        """In key order, read a part at a time."""
        for keys in in_parts(self.keys(db), 200):
            yield from sorted(self.get(db, keys).items())

    def mentioning(self, db: Db, texts: Collection[str]) -> Iterator[tuple[str, M]]:
        """As `items`, without parsing a value that has none of the texts anywhere in it."""
        wanted = re.compile(b"|".join(re.escape(to_json(text)) for text in texts) or b"(?!)")
        for keys in in_parts(self.keys(db), 1000):
            for key, row in sorted(self._rows(db, keys)):
                if wanted.search(body := unpacked([row])[0]):
                    yield key, self.model.model_validate_json(body)

    def keys(self, db: Db) -> list[str]:
        return [key for (key,) in db.execute(f"SELECT key FROM {self.table} ORDER BY key")]

    def _rows(self, db: Db, keys: Iterable[str]) -> list[tuple[str, bytes]]:
        return rows_by_key(db, f"SELECT key, body FROM {self.table} WHERE key = ANY(%s)", keys)
