"""What a store acknowledged is on the disk, and no record is dropped on its way out of Kafka."""

import os
from pathlib import Path

import pytest
from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic

from grantha_contracts.events.fetching import ImportRequested
from grantha_runtime.errors import Unavailable
from grantha_runtime.log.kafka_topics import _configs
from grantha_runtime.operations.backup import export_log
from grantha_runtime.store.opening import open_store
from libs.runtime.tests.tally import eventually
from libs.runtime.tests.test_log_contract import reading


@pytest.fixture
def synced(monkeypatch):
    """The inodes that were synced, in order. A power cut can't be arranged, so the calls are watched."""
    inodes, fsync = [], os.fsync

    def watched(descriptor):
        fsync(descriptor)
        inodes.append(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", watched)
    return inodes


def unsynced(folder: Path, synced):
    return [path for path in (folder.parent, folder, *folder.rglob("*")) if path.stat().st_ino not in synced]


def uploads(store, count):
    return [
        ImportRequested(document_id=str(n), url=f"file:///{n}", upload=store.blobs.put(b"song %d" % n))
        for n in range(count)
    ]


def test_a_blob_and_its_folders_are_synced_before_it_is_acknowledged(store, synced):
    store.blobs.put(b"a song")
    assert unsynced(store.settings.home / "blobs", synced) == []


def test_blobs_that_are_put_together_are_synced_before_an_event_cites_them(store, synced):
    with store.blobs.together():
        store.stage(uploads(store, 200))
        assert unsynced(store.settings.home / "blobs", list(synced)) == []
        assert len(list(store.settings.home.glob("blobs/*/*/*"))) == 200


def test_no_event_cites_a_blob_that_could_not_be_written(store, monkeypatch):
    def failing(descriptor):
        raise OSError(5, "Input/output error")

    store.blobs.put(b"a song")
    monkeypatch.setattr(os, "fsync", failing)
    with pytest.raises(Unavailable, match="Input/output"), store.blobs.together():
        store.stage(uploads(store, 3))
    assert list(store.log.read(["requests"])) == []
    assert len(list(store.settings.home.glob("blobs/*/*/*"))) == 1


def test_a_backup_is_synced_and_its_manifest_last(store, synced, tmp_path):
    store.stage(uploads(store, 3))
    backup = tmp_path / "backup"
    synced.clear()
    export_log(store, backup)
    assert unsynced(backup, synced) == []
    before_the_manifest = synced[: synced.index((backup / "manifest.json").stat().st_ino)]
    assert unsynced(backup, before_the_manifest) == [backup / "manifest.json"]


def test_topics_with_few_replicas_flush_each_record_also_if_they_were_made_before(kafka_settings):
    admin = AdminClient({"bootstrap.servers": kafka_settings.kafka_bootstrap})
    old, new = (f"{kafka_settings.topic_prefix}.{name}" for name in ("canon", "votes"))
    as_released = {"retention.ms": "-1", "max.message.bytes": str(8 * 2**20)}
    admin.create_topics([NewTopic(old, 1, 1, config=as_released)])[old].result()
    eventually(lambda: old in admin.list_topics(timeout=10).topics)
    with open_store(kafka_settings.model_copy(update={"topic_replicas": 1})):
        eventually(lambda: {each["flush.messages"] for each in _configs(admin, [old, new]).values()} == {"1"})
    assert _configs(admin, [old])[old]["retention.ms"] == "-1"


def test_a_header_that_is_not_utf8_loses_neither_its_record_nor_its_batch(kafka_settings):
    with open_store(kafka_settings) as store:
        producer = Producer({"bootstrap.servers": kafka_settings.kafka_bootstrap})
        for value, headers in ((b"before", []), (b"odd", [("trace", b"\xff\xfe")]), (b"after", [])):
            producer.produce(f"{kafka_settings.topic_prefix}.requests", value, "key", headers=headers)
        assert producer.flush(30) == 0
        with reading(store.log, "voter") as got:
            eventually(lambda: len(got) == 3)
    assert [each.value for each in got] == [b"before", b"odd", b"after"]
