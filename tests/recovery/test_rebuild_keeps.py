"""A rebuild replaces the read models' rows, and keeps whatever a user has built on them."""

from uuid import uuid4

import pytest

from grantha_application.services import all_services
from grantha_projector.service import Projector
from grantha_runtime.errors import Misconfigured
from grantha_runtime.operations.rebuild import rebuild
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.storage.database import scalar
from tests.support.pipeline import Pipeline

OWN = """
CREATE SCHEMA mine;
CREATE VIEW mine.titles AS SELECT id, title FROM projector.krithis;
CREATE VIEW projector.my_titles AS SELECT title FROM mine.titles;
CREATE MATERIALIZED VIEW mine.kept AS SELECT * FROM projector.my_titles;
CREATE FUNCTION projector.my_count() RETURNS bigint RETURN (SELECT count(*) FROM projector.krithis);
CREATE TABLE projector.my_notes (id text REFERENCES projector.cards ON DELETE CASCADE, note text);
INSERT INTO projector.my_notes SELECT id, 'sung in 1950' FROM projector.cards;
CREATE INDEX my_index ON projector.cards (composer);
CREATE ROLE {role};
GRANT USAGE ON SCHEMA projector TO {role};
GRANT SELECT ON projector.canon TO {role};
GRANT SELECT (title) ON projector.krithis TO {role};
ALTER DEFAULT PRIVILEGES IN SCHEMA projector GRANT SELECT ON TABLES TO {role};
"""
SHOWN = (
    "SELECT * FROM krithis ORDER BY id",
    "SELECT * FROM canon ORDER BY krithi_id",
    "SELECT * FROM votes ORDER BY krithi_id, version",
    "SELECT * FROM cards ORDER BY id",
    "SELECT * FROM daily ORDER BY series, label, day",
    "SELECT key, version FROM changes ORDER BY key",
    "SELECT indexdef FROM pg_indexes WHERE schemaname = 'projector' ORDER BY 1",
    "SELECT pg_get_triggerdef(oid), tgenabled FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1",
)


@pytest.fixture(params=["the read models", "every service"])
def rebuilt(request, store):
    if request.param == "the read models":
        return lambda: rebuild(store, Projector)
    return lambda: rebuild_all(store, all_services())


@pytest.fixture
def db(store):
    Pipeline(store).import_samples()
    with store.connect("projector") as db:
        yield db


def shown(db):
    return [db.execute(query, prepare=False).fetchall() for query in SHOWN]


def test_a_users_views_functions_tables_and_grants_outlive_a_rebuild(db, rebuilt):
    role = f"scholar_{uuid4().hex}"
    db.execute(OWN.format(role=role))
    before, token = shown(db), scalar(db, "SELECT min(token) FROM public_cursors")
    krithis = scalar(db, "SELECT count(*) FROM krithis")
    rebuilt()
    rebuilt()
    assert shown(db) == before
    assert scalar(db, "SELECT min(token) FROM public_cursors") not in (token, None)
    assert scalar(db, "SELECT nextval('changes_position_seq') > coalesce(max(position), 0) FROM changes")
    db.execute("REFRESH MATERIALIZED VIEW mine.kept")
    for own in ("mine.titles", "my_titles", "mine.kept", "my_notes"):
        assert scalar(db, f"SELECT count(*) FROM {own}") == scalar(db, "SELECT my_count()") == krithis > 0
    assert scalar(db, "SELECT count(*) FROM pg_constraint WHERE conrelid = 'my_notes'::regclass") == 1
    db.execute(f"CREATE VIEW later AS SELECT 1; SET ROLE {role}")
    assert scalar(db, "SELECT count(title) FROM krithis") == krithis
    db.execute("SELECT FROM canon, later")
    assert not scalar(db, "SELECT has_column_privilege('krithis', 'composition', 'SELECT')")
    db.execute(f"RESET ROLE; DROP OWNED BY {role}; DROP ROLE {role}")


def test_a_rebuild_mends_damaged_rows_tables_views_indexes_and_triggers(db, rebuilt):
    before = shown(db)
    db.execute(
        """CREATE VIEW public.my_cards AS SELECT id FROM cards;
           UPDATE cards SET title = 'wrong'; DELETE FROM standings; DROP INDEX cards_heading_key_id_idx;
           DROP TABLE gated, proposals, public_cursors CASCADE; ALTER TABLE changes DROP version;
           ALTER TABLE readings DISABLE TRIGGER daily;
           CREATE OR REPLACE FUNCTION without_texts(composition jsonb) RETURNS jsonb RETURN '{}'::jsonb"""
    )
    rebuilt()
    assert shown(db) == before
    assert scalar(db, "SELECT count(*) FROM public.my_cards") == len(before[0])


def test_a_table_that_cannot_be_mended_without_dropping_a_users_view_is_refused(db, rebuilt):
    db.execute("CREATE VIEW public.my_cards AS SELECT id FROM cards; ALTER TABLE cards DROP grade CASCADE")
    with pytest.raises(Misconfigured, match="my_cards depends on table cards"):
        rebuilt()
    assert scalar(db, "SELECT count(*) FROM public.my_cards")


def test_a_reader_in_a_long_transaction_keeps_the_old_rows_and_holds_up_nothing(db, store):
    with db.transaction():
        db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        before, token = shown(db), scalar(db, "SELECT min(token) FROM public_cursors")
        rebuild(store, Projector)
        assert (shown(db), scalar(db, "SELECT min(token) FROM public_cursors")) == (before, token)
    assert scalar(db, "SELECT min(token) FROM public_cursors") != token
