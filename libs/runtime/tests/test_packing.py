import hashlib
from importlib.resources import files

import pytest
import zstandard

from grantha_contracts.model import Model
from grantha_runtime.delivery import ledger
from grantha_runtime.delivery.latest import Latest
from grantha_runtime.log import Message
from grantha_runtime.log.packs import Pack, packs_of
from grantha_runtime.operations.tidying import tidy
from grantha_runtime.storage.database import connect, scalar
from grantha_runtime.storage.migrate import migrate, scripts_of
from grantha_runtime.storage.packing import start_packing
from libs.runtime.tests.tally import eventually


class Line(Model):
    text: str


LINES = Latest("lines", Line)
LONG = Line(text="rāma " * 200)


@pytest.fixture
def db(new_database):
    with connect(new_database()) as db:
        db.execute("CREATE SCHEMA runtime")
        db.execute("CREATE TABLE lines (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL)")
        yield db


def stored(db, key):
    return scalar(db, "SELECT body FROM lines WHERE key = %s", [key])


def test_a_new_database_packs_its_rows(db):
    migrate(db, "runtime", "grantha_runtime")
    LINES.put(db, [("a", 1, LONG)])
    assert len(stored(db, "a")) < 100 and LINES.one(db, "a") == LONG


def test_a_value_that_is_read_back_is_not_parsed_unless_its_row_is_another(db):
    migrate(db, "runtime", "grantha_runtime")
    lines, other = Latest("lines", Line, is_read_back=True), Line(text="kṛṣṇa")
    lines.put(db, [("a", 2, LONG)])
    assert lines.one(db, "a") is LONG and lines.one(db, "a") == LONG
    lines.put(db, [("a", 1, other)])
    assert lines.one(db, "a") == LONG
    with db.transaction(force_rollback=True):
        lines.put(db, [("a", 3, other), ("b", 1, other)])
    assert lines.get(db, "ab") == {"a": LONG}
    lines.put(db, [("a", 3, other)])
    LINES.put(db, [("a", 4, LONG)])  # as another replica would
    assert lines.one(db, "a") == LONG


def test_a_database_in_use_stays_readable_to_old_replicas_until_it_is_rebuilt(db):
    scripts = scripts_of("grantha_runtime")
    db.execute(scripts["0001_ledger.sql"].read_bytes())
    db.execute("INSERT INTO attachment VALUES ('embedded')")
    db.execute(scripts["0006_packing.sql"].read_bytes())
    LINES.put(db, [("a", 1, LONG)])
    assert Line.model_validate_json(stored(db, "a")) == LONG
    start_packing(db)
    LINES.put(db, [("b", 1, LONG)])
    assert len(stored(db, "b")) < 100 and dict(LINES.items(db)) == {"a": LONG, "b": LONG}


@pytest.mark.parametrize("is_packing", [True, False])
def test_the_inbox_still_screens_what_it_held_before_it_could_be_short(db, is_packing):
    *earlier, short = sorted(scripts_of("grantha_runtime").items())[:7]
    for _, script in earlier:
        db.execute(script.read_bytes())
    db.execute("UPDATE packing SET is_on = %s", [is_packing])
    db.execute("INSERT INTO inbox VALUES ('voter', 'a')")
    db.execute(short[1].read_bytes())
    assert ledger.admit(db, "voter", ["a", "b"]) == {"b"}
    assert ledger.admit(db, "curator", ["a"]) == {"a"} and not ledger.admit(db, "voter", ["a", "b"])
    ledger.owe(db, [("voter", each, "request") for each in "abc"])
    assert db.execute("SELECT event_id FROM owed").fetchall() == [("c",)]
    assert scalar(db, "SELECT count(*) FROM inbox") == (0 if is_packing else 3)  # which an old replica reads


def test_a_pack_gives_back_any_keys_and_bytes_and_an_earlier_pack_is_read_too():
    sent = [
        Message("votes", 'a\n"ā', "రామ\n".encode()),
        Message("votes", "", b"\xfd\xe0"),
        Message("votes", "c", b""),
    ]
    for given in (sent, sent[:1]):
        (pack,) = packs_of(given)
        assert [each[:3] for each in pack.messages(9)] == [each[:3] for each in given]
    earlier = Pack("votes", ["a", "b"], [1, 2], zstandard.compress(b"\xfd\xb0x"))
    assert [*earlier.messages(9)] == [
        Message("votes", "a", b"\xfd", 0, 8),
        Message("votes", "b", b"\xb0x", 0, 9),
    ]


def test_tidying_gives_back_the_space_of_a_services_replaced_rows_and_leaves_other_tables_alone(db):
    migrate(db, "runtime", "grantha_runtime")
    migrate(db, "log", "grantha_runtime.log")
    rows = "SELECT generate_series(1, 9000) AS n"
    with connect(db.info.dsn) as writer:
        for schema in ("voter", "theirs"):
            writer.execute(f"CREATE SCHEMA {schema}")
            writer.execute(f"CREATE TABLE {schema}.t WITH (autovacuum_enabled = off) AS {rows}")
            writer.execute(f"DELETE FROM {schema}.t WHERE n > 1")
    eventually(lambda: scalar(db, "SELECT count(*) = 2 FROM pg_stat_user_tables WHERE n_dead_tup > 8000"))
    tidy(db)
    own, theirs = (scalar(db, "SELECT pg_relation_size(%s)", [each]) for each in ("voter.t", "theirs.t"))
    assert own < theirs / 10


def test_values_are_found_by_a_whole_text_in_them(db):
    migrate(db, "runtime", "grantha_runtime")
    texts = ['the "ā" book', "a.example", "a-example", "data.example"]
    LINES.put(db, [(str(at), 1, Line(text=text)) for at, text in enumerate(texts)])
    assert [line.text for _, line in LINES.mentioning(db, texts[:2])] == texts[:2]
    assert list(LINES.mentioning(db, [])) == []


def test_the_dictionary_that_stored_rows_need_never_changes():
    dictionary = files("grantha_runtime").joinpath("packing.jsonl").read_bytes()
    assert hashlib.sha256(dictionary).hexdigest()[:16] == "342d58abdd66cf83"
