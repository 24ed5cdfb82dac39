"""Versioned SQL migrations: `migrations/0001_name.sql` in a package, applied to one schema."""

from collections.abc import Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable

from psycopg import sql

from grantha_runtime.errors import Misconfigured
from grantha_runtime.storage.database import Db, lock, use_schema


def scripts_of(package: str) -> dict[str, Traversable]:
    return {
        each.name: each
        for each in files(package).joinpath("migrations").iterdir()
        if each.name.endswith(".sql")
    }


def migrate(db: Db, schema: str, package: str) -> list[str]:
    """Apply what is new, all or nothing, and return its names. Safe from many processes at once."""
    scripts = scripts_of(package)
    with db.transaction():
        lock(db, f"migrate/{schema}")
        db.execute(sql.SQL("CREATE SCHEMA IF NOT EXISTS {}").format(sql.Identifier(schema)))
        use_schema(db, schema)
        db.execute(
            """CREATE TABLE IF NOT EXISTS schema_migrations
               (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"""
        )
        applied = {name for (name,) in db.execute("SELECT name FROM schema_migrations")}
        if newer := applied - scripts.keys():
            raise Misconfigured(
                f"The database has migration {schema}/{max(newer)}, from a later release. Upgrade grantha."
            )
        pending = sorted(scripts.keys() - applied)
        for name in pending:
            db.execute(scripts[name].read_bytes())
            db.execute("INSERT INTO schema_migrations (name) VALUES (%s)", [name])
    return pending


def is_up_to_date(db: Db, schema: str, package: str) -> bool:
    return bool(_present(db, [schema])) and _applied(db, schema) == scripts_of(package).keys()


def outdated(db: Db, packages: Mapping[str, str]) -> list[str]:
    """Those of the schemas that an earlier release left. One that doesn't exist yet is not among them."""
    present = _present(db, [*packages])
    return [schema for schema in present if _applied(db, schema) < scripts_of(packages[schema]).keys()]


def _present(db: Db, schemas: list[str]) -> list[str]:
    query = "SELECT schemaname FROM pg_tables WHERE tablename = 'schema_migrations' AND schemaname = ANY(%s)"
    return sorted(schema for (schema,) in db.execute(query, [schemas]))


def _applied(db: Db, schema: str) -> set[str]:
    query = sql.SQL("SELECT name FROM {}.schema_migrations").format(sql.Identifier(schema))
    return {name for (name,) in db.execute(query)}


def drop_schema(db: Db, schema: str) -> None:
    db.execute(sql.SQL("DROP SCHEMA IF EXISTS {} CASCADE").format(sql.Identifier(schema)))
