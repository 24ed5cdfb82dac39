"""A later release, in which a request is at version 3, meets the events of version 1."""

import json

import pytest

from grantha_contracts import envelope, topics
from grantha_contracts.envelope import new_event, parse_event
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.events.operations import EventDeadLettered
from grantha_runtime.log import Message
from grantha_runtime.operations.backup import export_log, import_log
from grantha_runtime.operations.rebuild import rebuild
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.store.opening import open_store
from libs.runtime.tests.tally import eventually, logged, requests, seen, tally

pytestmark = pytest.mark.no_tables  # the tally takes the name of a real service, with tables of its own

V1 = ImportRequested.TYPE


class Requested(ImportRequested):
    TYPE = V1.replace(".v1", ".v3")

    @staticmethod
    def from_v1(data):
        return data | {"url": data["url"] + " in v2"}

    @staticmethod
    def from_v2(data):
        return data | {"url": data["url"] + " and v3"}


@pytest.fixture
def old(monkeypatch):
    message = new_event(requests("a")[0], "batch").to_json()
    for table in (topics.TOPIC_OF, topics.PRODUCER_OF, topics.READERS):
        monkeypatch.setitem(table, Requested.TYPE, table[V1])
        monkeypatch.delitem(table, V1)
    monkeypatch.delitem(topics.PAYLOADS, V1)
    monkeypatch.setitem(topics.PAYLOADS, Requested.TYPE, Requested)
    for former in Requested.former_types():
        monkeypatch.setitem(topics.CURRENT_TYPE, former, Requested.TYPE)
    yield message
    envelope.envelope_of.cache_clear()


def test_each_version_is_stepped_through_and_the_envelope_stays(old):
    event = parse_event(old)
    assert (event.type, event.data.url, event.id) == (Requested.TYPE, "a in v2 and v3", json.loads(old)["id"])
    assert parse_event(old.replace(b".v1", b".v2")).data.url == "a and v3"


def test_a_consumer_a_rebuild_and_a_restore_read_it_alike(old, store, new_database, tmp_path):
    kind, broken = tally(), json.dumps(json.loads(old) | {"id": "broken", "data": {}}).encode()
    with store.running([kind]):
        store.log.append([Message("requests", "one", old)])
        assert eventually(lambda: seen(store) and [*store.log.read(["receipts"])])
    assert seen(store) == ["a in v2 and v3"]
    rebuild(store, kind)
    assert seen(store) == ["a in v2 and v3"]
    export_log(store, tmp_path / "backup")
    with open_store(type(store.settings)(home=tmp_path / "other", database_url=new_database())) as restored:
        import_log(restored, tmp_path / "backup")
        rebuild_all(restored, [kind])
        assert seen(restored) == ["a in v2 and v3"]
    with store.running([kind]):
        store.log.append([Message("requests", "one", broken)])
        (letter,) = eventually(lambda: logged(store, EventDeadLettered))
    assert "can't be read as" in letter.data.reason
