import re

import pytest

from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.desk import open_desk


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
