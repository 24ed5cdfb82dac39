import re

import pytest

from grantha_application.services import all_services
from grantha_runtime.operations.backup import export_log, import_log
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.desk import open_desk
from tests.support.library import Library


@pytest.fixture
def desk(store):
    with open_desk(store) as client:
        yield client


@pytest.fixture(scope="module")
def shared_desk(new_database, tmp_path_factory):
    """With the samples, for tests that don't mind each other."""
    settings = Settings(home=tmp_path_factory.mktemp("desk"), database_url=new_database.migrated())
    with open_store(settings) as store, open_desk(store) as client:
        client.batches = client.upload_samples()
        yield client


@pytest.fixture
def tab(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    yield page
    assert [error for error in errors if not re.search("status of 4(09|22)", error)] == []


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
