from contextlib import nullcontext

import pytest

from grantha_application.services import all_services
from grantha_runtime.operations.backup import export_log, import_log
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.library import Library


@pytest.fixture
def library(store, monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0")
    return Library(store)


@pytest.fixture
def library_on_either_log(either_store):
    with either_store.running(all_services()) if either_store.settings.kafka_bootstrap else nullcontext():
        yield Library(either_store)


@pytest.fixture
def scan(tmp_path):
    return tmp_path / "scan.pdf"


@pytest.fixture
def restore(new_database, tmp_path, request):
    """Gives the library that a backup of this one becomes."""

    def restored(library, rewrite=lambda message: message):
        export_log(library.store, tmp_path / "backup", rewrite)
        opened = open_store(Settings(home=tmp_path / "restored", database_url=new_database()))
        store = opened.__enter__()
        request.addfinalizer(lambda: opened.__exit__(None, None, None))
        with store.services_stopped():
            import_log(store, tmp_path / "backup")
            rebuild_all(store, all_services())
        return Library(store)

    return restored
