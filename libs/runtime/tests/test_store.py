import os
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from confluent_kafka.admin import AdminClient, NewTopic

from grantha_contracts.events.fetching import Blob
from grantha_runtime.errors import Misconfigured
from grantha_runtime.log import Message
from grantha_runtime.settings import Settings
from grantha_runtime.storage import postgres
from grantha_runtime.storage.blobs import BlobDamaged, Blobs
from grantha_runtime.storage.database import connect, scalar
from grantha_runtime.storage.migrate import migrate
from grantha_runtime.store.opening import open_store


def test_many_processes_migrate_once_between_them(new_database):
    url = new_database()

    def start(_):
        with connect(url) as db:
            return migrate(db, "runtime", "grantha_runtime")

    with ThreadPoolExecutor(6) as pool:
        assert sum(bool(applied) for applied in pool.map(start, range(6))) == 1


def test_a_database_from_a_later_release_is_refused(store):
    with store.connect() as db:
        db.execute("INSERT INTO schema_migrations VALUES ('9999_future.sql')")
        with pytest.raises(Misconfigured, match="later release"):
            migrate(db, "runtime", "grantha_runtime")


def test_an_empty_database_is_refused_beside_a_log_with_history(store):
    store.log.append([Message("receipts", "voter", b"{}")])
    with pytest.raises(Misconfigured, match="rebuild --all"):
        store.check_attached()


def test_a_database_is_refused_beside_another_log(store, kafka_settings):
    store.check_attached()
    with (
        open_store(kafka_settings) as other,
        pytest.raises(Misconfigured, match="belongs to the log embedded"),
    ):
        other.check_attached()


@pytest.mark.parametrize(
    "setting",
    [{"retention.ms": "604800000"}, {"retention.bytes": "1000000000"}, {"cleanup.policy": "compact"}],
    ids=str,
)
def test_a_topic_that_would_lose_events_is_refused(kafka_settings, setting):
    admin = AdminClient({"bootstrap.servers": kafka_settings.kafka_bootstrap})
    name = f"{kafka_settings.topic_prefix}.canon"
    admin.create_topics([NewTopic(name, 1, config={"retention.ms": "-1"} | setting)])[name].result()
    ((key, value),) = setting.items()
    with pytest.raises(Misconfigured, match=f"{name} has {key}={value}"), open_store(kafka_settings):
        pass


@pytest.mark.parametrize(
    "launcher", postgres._AS_NOBODY if os.geteuid() == 0 else [()], ids=lambda words: "".join(words[:1])
)
def test_the_private_server_runs_under_a_private_home_until_its_last_user_ends(
    tmp_path, monkeypatch, launcher
):
    if subprocess.run([*launcher, "true"], capture_output=True).returncode:
        pytest.skip(f"this machine forbids {launcher[0]}")
    monkeypatch.setattr(postgres, "_launcher", lambda: launcher)
    private = tmp_path / "private"
    private.mkdir(mode=0o700)
    settings = Settings(home=private / ("it's a long folder's name " * 6).strip())
    with open_store(settings) as first:
        with open_store(settings) as second:
            second.log.append([Message("canon", "k", b"kept")])
        with first.connect() as db:
            assert scalar(db, "SHOW listen_addresses") == ""
    with pytest.raises(psycopg.OperationalError):
        first.connect()
    with open_store(settings) as again:
        assert [message.value for message in again.log.read(["canon"])] == [b"kept"]
    assert stat.S_IMODE(private.stat().st_mode) == 0o700


def test_a_blob_is_named_by_its_content_and_checked_when_read(tmp_path):
    blobs = Blobs.of(Settings(home=tmp_path))
    blob = blobs.put(b"abc")
    assert blob == Blob(checksum="ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", size=3)
    assert blobs.get(blob) == b"abc"
    (path,) = tmp_path.rglob(blob.checksum)
    path.write_bytes(b"abd")
    with pytest.raises(BlobDamaged, match="damaged"):
        blobs.get(blob)
    path.unlink()
    with pytest.raises(BlobDamaged, match="missing"):
        blobs.get(blob)
