"""How a query's rows get their type. Only this package runs SQL on the read models."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from psycopg.rows import class_row

from grantha_runtime.storage.database import Db

T = TypeVar("T")
Values = Sequence[object] | Mapping[str, object] | None


def select(
    db: Db, row: type[T], query: str, values: Values = None, *, prepare: bool | None = None
) -> list[T]:
    """Each column is the argument of that name, so a change of column fails here and not in a page."""
    return db.cursor(row_factory=class_row(row)).execute(query, values, prepare=prepare).fetchall()


def texts(db: Db, query: str, values: Values = None) -> list[str]:
    return [text for (text,) in db.execute(query, values)]


def counts(db: Db, query: str, values: Values = None, *, prepare: bool | None = None) -> dict[str, int]:
    return dict(db.execute(query, values, prepare=prepare).fetchall())
