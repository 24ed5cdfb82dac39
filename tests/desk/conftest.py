import pytest

from grantha_runtime._settings import Settings
from grantha_runtime._store import open_store
from tests.support.desk import open_desk


@pytest.fixture
def desk(store):
    with open_desk(store) as client:
        yield client


@pytest.fixture(scope="module")
def shared_desk(new_database, tmp_path_factory):
    """With the samples, for tests that don't mind each other."""
    settings = Settings(home=tmp_path_factory.mktemp("desk"), database_url=new_database())
    with open_store(settings) as store, open_desk(store) as client:
        client.batches = client.upload_samples()
        yield client
