"""Brief jobs each ask the same tables about their own key. The first to ask fetches the rows of them all."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from grantha_runtime.storage.arrays import TextArray
from grantha_runtime.storage.database import Db

_Row = tuple[Any, ...]
_RUN = ContextVar[tuple[Collection[str], dict[str, dict[str, list[_Row]]]] | None]("run", default=None)
"""The jobs' keys, and each query's rows by key."""


@contextmanager
def reading_ahead(keys: Collection[str]) -> Iterator[None]:
    """Within it, an answer may be as old as its start. With fewer than two keys, each is fresh."""
    before = _RUN.set((keys, {}) if len(keys) > 1 else None)
    try:
        yield
    finally:
        _RUN.reset(before)


def rows_by_key(db: Db, query: str, keys: Iterable[str]) -> list[_Row]:
    """The query's one value is a list of keys, and its first column is each row's key."""
    if not (run := _RUN.get()):
        return db.execute(query, [TextArray(keys)], binary=True).fetchall()
    wanted, (ahead, answers) = dict.fromkeys(keys), run
    kept = answers.setdefault(query, {})
    if not all(key in kept for key in wanted):
        found: dict[str, list[_Row]] = {key: [] for key in (*wanted, *ahead) if key not in kept}
        for row in db.execute(query, [TextArray(found)], binary=True):
            found[row[0]].append(row)
        kept |= found
    return [row for key in wanted for row in kept[key]]
