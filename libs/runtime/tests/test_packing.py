import hashlib
from importlib.resources import files

import pytest

from grantha_contracts.model import Model
from grantha_runtime._database import connect, scalar
from grantha_runtime._latest import Latest
from grantha_runtime._migrate import migrate, scripts_of
from grantha_runtime._packing import start_packing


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


def test_values_are_found_by_a_whole_text_in_them(db):
    migrate(db, "runtime", "grantha_runtime")
    texts = ['the "ā" book', "a.example", "a-example", "data.example"]
    LINES.put(db, [(str(at), 1, Line(text=text)) for at, text in enumerate(texts)])
    assert [line.text for _, line in LINES.mentioning(db, texts[:2])] == texts[:2]
    assert list(LINES.mentioning(db, [])) == []


def test_the_dictionary_that_stored_rows_need_never_changes():
    dictionary = files("grantha_runtime").joinpath("packing.jsonl").read_bytes()
    assert hashlib.sha256(dictionary).hexdigest()[:16] == "342d58abdd66cf83"
