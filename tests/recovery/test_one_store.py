"""A store is one store: no command takes a copy, a neighbour or an empty database for it."""

import gzip
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from pydantic import SecretStr

from grantha_application.deployment import Deployment
from grantha_application.requests.imports import open_batch
from grantha_application.services import all_services
from grantha_application.upgrading import opened
from grantha_cli.importing import run_batch
from grantha_contracts.events.batches import BatchCancelled
from grantha_contracts.events.fetching import ImportRequested
from grantha_runtime.errors import LostLog, Misconfigured
from grantha_runtime.operations import blob_checks
from grantha_runtime.operations.backup import export_log, import_log
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.settings import Settings
from grantha_runtime.storage.database import connect, scalar
from grantha_runtime.storage.postgres import Cluster
from grantha_runtime.store.opening import Store, open_store
from libs.runtime.tests.tally import eventually
from tests.e2e.test_released import RELEASED, holds_its_export
from tests.support.builders import signature
from tests.support.command import SAMPLES, Grantha
from tests.support.pipeline import Pipeline
from tests.support.runbook import follow


def private(home, **more):
    return Settings(home=home, database_url=None, kafka_bootstrap=None, **more)


def with_database(settings, url, **more):
    return settings.model_copy(update={"database_url": SecretStr(url), **more})


def upload(store, data):
    store.check_attached()
    blob = store.blobs.put(data)
    store.submit([ImportRequested(document_id=blob.checksum, url="file:///song", upload=blob)])
    return blob


def pruned(store, folder):
    """What `blobs prune` removes once all in the folder is a year old."""
    for path in folder.rglob("*"):
        os.utime(path, (time.time() - 365 * 86400,) * 2)
    unneeded = blob_checks.unneeded(store)
    for blob in unneeded:
        store.blobs.delete(blob)
    return unneeded


def load_released_database(url):
    with connect(url, "public") as db:
        db.execute(gzip.decompress((RELEASED / "1-curated.sql.gz").read_bytes()))


def test_a_home_that_is_copied_while_it_is_served_is_a_store_of_its_own(tmp_path):
    bucket = tmp_path / "bucket"
    bucket.mkdir()
    with open_store(private(tmp_path / "home", blob_url=bucket.as_uri())) as original:
        early = upload(original, b"before the copy")
        subprocess.run(["cp", "-a", tmp_path / "home", tmp_path / "copy"], check=True)
        late = upload(original, b"after the copy")
        with open_store(private(tmp_path / "copy", blob_url=bucket.as_uri())) as copy:
            own = upload(copy, b"of the copy")
            assert blob_checks.cited(copy) == {early, own}
            assert pruned(copy, bucket) == pruned(original, bucket) == []
            assert list(blob_checks.faults(copy, {early, own})) == []
        assert blob_checks.cited(original) == {early, late}
    assert not list(tmp_path.glob("*/postgres/data/postmaster.pid"))


def test_a_server_that_an_earlier_release_started_serves_its_own_home_and_no_copy(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(Cluster, "_prefix", lambda _: "grantha-")
        (tmp_path / "home").mkdir()
        Cluster(tmp_path / "home").start()
    with Cluster(tmp_path / "home").in_use() as url:
        assert (tmp_path / "home/sockets").read_text().count("-") == 1
        subprocess.run(["cp", "-a", tmp_path / "home", tmp_path / "copy"], check=True)
        with Cluster(tmp_path / "copy").in_use() as other:
            assert other != url
        connect(url).close()
    assert not list(tmp_path.glob("*/data/postmaster.pid"))


def test_a_home_that_is_renamed_while_it_is_served_keeps_its_one_server(tmp_path):
    (tmp_path / "home").mkdir()
    Cluster(tmp_path / "home").start()
    sockets = (tmp_path / "home/sockets").read_text()
    (tmp_path / "home").rename(tmp_path / "moved")
    with Cluster(tmp_path / "moved").in_use() as url:
        assert sockets in url


@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("log", "tail", "--follow")], ids=str)
def test_a_closed_terminal_stops_the_private_database(tmp_path, command):
    def heeding():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup

    with open_store(private(tmp_path)) as store:
        upload(store, b"something for the tail to print")
    with Grantha(private(tmp_path)).start(*command, stdout=subprocess.PIPE, preexec_fn=heeding) as running:
        assert running.stdout.readline()
        running.send_signal(signal.SIGHUP)
        running.wait(60)
    assert not (tmp_path / "postgres/data/postmaster.pid").exists()


def test_stores_that_share_a_home_each_prune_only_their_own_blobs(either_store, new_database, tmp_path):
    first, home = either_store, either_store.settings.home
    upload(first, b"before the backup")
    export_log(first, tmp_path / "backup")
    upload(first, b"after the backup")
    shared = upload(first, b"which the second stores too, and never cites")
    orphan = first.blobs.put(b"never cited")
    with open_store(with_database(first.settings, new_database(), kafka_bootstrap=None)) as second:
        import_log(second, tmp_path / "backup")
        rebuild_all(second, all_services())
        upload(second, b"of the second")
        second.blobs.put(first.blobs.get(shared))
        assert (pruned(second, home), pruned(first, home)) == ([shared], [orphan])
        for store in (first, second):
            assert list(blob_checks.faults(store, blob_checks.cited(store))) == []


@pytest.mark.no_tables
def test_a_released_store_never_prunes_what_another_may_have_put_beside_its_blobs(settings):
    load_released_database(settings.database_url.get_secret_value())
    shutil.copytree(RELEASED / "1-curated/blobs", settings.home / "blobs")
    theirs = settings.home / "blobs/ab" / ("ab" * 32)
    Grantha(settings)("migrate")
    theirs.parent.mkdir()
    theirs.write_bytes(b"another store's, which is not upgraded yet")
    with open_store(settings) as store:
        orphan = store.blobs.put(b"never cited")
        assert pruned(store, settings.home) == [orphan] and theirs.exists()
        assert list(blob_checks.faults(store, blob_checks.cited(store))) == []


def test_a_database_that_is_rebuilt_from_kafka_is_of_the_same_store(kafka_settings, new_database):
    with open_store(kafka_settings) as store:
        upload(store, b"a song")
        orphan = store.blobs.put(b"never cited")
    with open_store(with_database(kafka_settings, new_database())) as again:
        rebuild_all(again, all_services())
        assert pruned(again, kafka_settings.home) == [orphan]


def test_a_database_is_refused_beside_another_stores_log_of_the_same_name(kafka_settings, tmp_path):
    with open_store(kafka_settings) as store, store.connect() as db:
        upload(store, b"a song")
        export_log(store, tmp_path / "backup")
        db.execute("UPDATE identity SET store_id = %s", [uuid4().hex])  # as if it came from another cluster
        for attempt in (
            Store.check_attached,
            lambda it: rebuild_all(it, []),
            lambda it: import_log(it, tmp_path / "backup"),
        ):
            with pytest.raises(Misconfigured, match="belongs to the store"):
                attempt(store)


def test_a_lost_private_database_is_noticed_and_a_backup_restores_it(tmp_path):
    grantha = Grantha(private(tmp_path / "home"))
    with open_store(grantha.settings) as store:
        Pipeline(store).import_samples("guruguha.org")
        canon = Pipeline(store).export()
        assert "none recorded" in grantha("status").stdout
        made = export_log(store, tmp_path / "backup").made_at
        said = f"{made:%F %R} UTC, to {tmp_path / 'backup'}"
        assert said in grantha("status").stdout and made <= datetime.now(UTC)
    shutil.rmtree(tmp_path / "home/postgres")

    with Cluster(tmp_path / "home/postgres").in_use():  # so that each command needn't start it
        for command in (["rebuild", "--all"], ["status"], ["import", SAMPLES / "karnatik.com"]):
            assert "restore a backup" in grantha(*command, code=2).stderr
        assert "restore a backup" in grantha("doctor", code=1).stdout
        for command in follow("A lost embedded database", tmp_path):
            grantha(*command)
        assert grantha("export", "--all").stdout.splitlines() == canon
        assert said in grantha("status").stdout


def test_a_released_home_that_lost_its_database_is_noticed(tmp_path):
    shutil.copytree(RELEASED / "1/blobs", tmp_path / "blobs")
    with pytest.raises(LostLog), opened(private(tmp_path)):
        pass


def test_an_emptied_database_at_a_url_is_noticed(store):
    upload(store, b"a song")
    with store.connect() as db:
        db.execute("DROP SCHEMA runtime, log CASCADE")
    with pytest.raises(LostLog), opened(store.settings):
        pass


def test_nothing_is_rebuilt_from_an_empty_log_in_place_of_a_lost_one(either_store, new_database):
    upload(either_store, b"a song")
    grantha = Grantha(with_database(either_store.settings, new_database(), topic_prefix=uuid4().hex))
    assert "restore a backup" in grantha("rebuild", "--all", code=2).stderr
    assert "restore a backup" in grantha("doctor", code=1).stdout


@pytest.mark.no_tables
def test_only_migrate_and_the_curator_upgrade_a_shared_database(settings):
    def applied():
        with connect(url) as db:
            return scalar(db, "SELECT count(*) FROM runtime.schema_migrations")

    load_released_database(url := settings.database_url.get_secret_value())
    grantha, before = Grantha(settings), applied()
    for command in (["status"], ["doctor"], ["serve", "--port", "0"], ["rebuild"]):
        assert "`grantha migrate`" in grantha(*command, code=2).stderr
    with connect(url) as old_service:
        old_service.execute("SELECT pg_advisory_lock_shared(hashtextextended('running', 0))")
        assert "Stop them first" in grantha("rebuild", "--all", code=2).stderr
    assert applied() == before

    def opens():
        with suppress(Misconfigured), open_store(settings):
            return True

    with grantha.services(["curator"]):
        eventually(opens)
    assert holds_its_export(grantha, "1-curated")


def test_a_private_database_migrates_itself(tmp_path):
    with Cluster(tmp_path / "postgres").in_use() as url:
        load_released_database(url)
        assert holds_its_export(Grantha(private(tmp_path)), "1-curated")


def interrupt_after(step, monkeypatch):
    """Ctrl-C comes as soon as that step of the store is done, before any service has heard of it."""
    done = getattr(Store, step)

    def interrupted(*arguments):
        done(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(Store, step, interrupted)


@pytest.mark.parametrize("step", ["stage", "send_staged"])
def test_an_interrupted_import_that_is_in_the_log_says_so(either_store, step, monkeypatch, capsys):
    pipeline, batch = Pipeline(either_store), open_batch("import", "early", signature())
    batch.payloads.extend(pipeline.sample_requests("guruguha.org"))
    interrupt_after(step, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        run_batch(Deployment(either_store, list), batch)
    said = capsys.readouterr().err
    assert "The request is recorded" in said and f"`grantha batch cancel {batch[0][:8]}`" in said
    if not either_store.settings.kafka_bootstrap:
        assert pipeline.rows("SELECT id FROM batches") == [(batch[0],)]  # or that command would not find it


def test_an_order_that_is_interrupted_before_it_is_in_the_log_is_not_taken_for_an_earlier_one(store, capsys):
    def interrupted():
        raise KeyboardInterrupt

    order = [BatchCancelled(batch_id="b", signature=signature())]
    store.submit(order, "b")
    with pytest.raises(KeyboardInterrupt):
        Deployment(store, interrupted).carry_out(order, correlation_id="b")
    assert "Nothing was recorded" in capsys.readouterr().err
