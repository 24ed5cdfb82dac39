"""Replacing the rows of a service's tables, and nothing else.

The tables and views themselves stay, and with them every view, function and grant that a user has added.
A newly migrated schema, the model, says which tables are the service's own.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from psycopg import ProgrammingError, sql

from grantha_runtime.operations.structure import mend_structure
from grantha_runtime.storage.database import Db, use_schema
from grantha_runtime.storage.migrate import drop_schema, migrate

_TABLES = """
SELECT relname, array_agg(attname::text ORDER BY attnum)
FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
WHERE relnamespace = %s::regnamespace AND relkind = 'r'
  AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
GROUP BY relname ORDER BY relname <> 'schema_migrations', relname"""

# The statements that switch off each trigger and foreign key of the tables, and those that bring it back.
_REACTIONS = """
SELECT format('ALTER TABLE %%s DISABLE TRIGGER %%I', tgrelid::regclass, tgname),
       format('ALTER TABLE %%s ENABLE TRIGGER %%I', tgrelid::regclass, tgname)
FROM pg_trigger WHERE tgrelid = ANY(%(tables)s::regclass[]) AND NOT tgisinternal AND tgenabled = 'O'
UNION ALL
SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
       format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s NOT VALID',
              conrelid::regclass, conname, pg_get_constraintdef(oid))
FROM pg_constraint WHERE confrelid = ANY(%(tables)s::regclass[])"""


def refill(db: Db, schema: str, model: str, *, truncating: bool = False) -> None:
    """Give the tables of `schema` the rows that `model` has. This needs a transaction.

    Readers go on seeing the old rows until the commit. With `truncating` they wait for it instead, and
    the old rows leave the disk at once.
    """
    mend_structure(db, schema, model)
    use_schema(db, schema)
    tables = tables_of(db, model)
    every = sql.SQL(", ").join(map(sql.Identifier, tables))
    db.execute(sql.SQL("LOCK TABLE {} IN EXCLUSIVE MODE").format(every))
    with _without_reactions(db, list(tables)):
        if truncating:
            db.execute(sql.SQL("TRUNCATE {}").format(every))
        for table, columns in tables.items():
            copy = "DELETE FROM {0}; INSERT INTO {0} ({1}) OVERRIDING SYSTEM VALUE SELECT {1} FROM {2}"
            named = sql.SQL(", ").join(map(sql.Identifier, columns))
            db.execute(sql.SQL(copy).format(sql.Identifier(table), named, sql.Identifier(model, table)))
    sequences = """SELECT sequencename, coalesce(last_value + increment_by, start_value)
                   FROM pg_sequences WHERE schemaname = %s"""
    for name, start in db.execute(sequences, [model]).fetchall():
        db.execute(sql.SQL("ALTER SEQUENCE {} RESTART {}").format(sql.Identifier(name), start))


def start_afresh(db: Db, schema: str, package: str) -> None:
    """Leave a service's tables as its migrations make them in a new database. This needs a transaction."""
    with suppress(ProgrammingError):  # a damaged schema may fail a migration, and is mended below
        migrate(db, schema, package)
    model = f"{schema}_blank"
    migrate(db, model, package)
    refill(db, schema, model, truncating=True)
    drop_schema(db, model)


def tables_of(db: Db, schema: str) -> dict[str, list[str]]:
    """Each table's columns that can be written.

    `schema_migrations` comes first. A reader of several statements locks it first too, so neither deadlocks.
    """
    return dict(db.execute(_TABLES, [schema]).fetchall())


@contextmanager
def _without_reactions(db: Db, tables: list[str]) -> Iterator[None]:
    """The copied rows hold what the triggers made, and a foreign key might cascade into a user's table."""
    switches = db.execute(_REACTIONS, {"tables": tables}).fetchall()
    for off, _ in switches:
        db.execute(off)
    yield
    for _, on in switches:
        db.execute(on)
