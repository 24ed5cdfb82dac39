import pytest

from grantha_contracts.model import Model
from grantha_runtime.delivery.latest import Latest


class Line(Model):
    text: str
    counts: dict[str, int] | None = None


LINES = Latest("lines", Line)


@pytest.fixture
def db(store):
    with store.connect() as db:
        db.execute("CREATE TABLE lines (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL)")
        yield db


def test_the_highest_version_is_kept_with_its_text_and_the_order_of_its_keys(db):
    line = Line(text="rāma\0", counts={"pallavi": 1, "b": 2, "a": 3})
    LINES.put(db, [("a", 2, line), ("a", 1, Line(text="earlier"))])
    LINES.put(db, [("a", 2, Line(text="again"))])
    assert LINES.one(db, "a").model_dump_json() == line.model_dump_json()
    assert LINES.get(db, []) == {}


def test_values_are_found_by_a_whole_text_in_them(db):
    texts = ['the "ā" book', "a.example", "a-example", "data.example"]
    LINES.put(db, [(str(at), 1, Line(text=text)) for at, text in enumerate(texts)])
    assert [line.text for _, line in LINES.mentioning(db, texts[:2])] == texts[:2]
    assert list(LINES.mentioning(db, [])) == []
