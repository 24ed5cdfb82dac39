import gc
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import pytest

from grantha_runtime.settings import Settings
from grantha_runtime.storage.postgres import Cluster
from grantha_runtime.store.opening import open_store
from grantha_runtime.telemetry.logs import configure_logging
from tests.support.broker import NoBroker, no_broker, shared_broker
from tests.support.sharing.databases import Databases, clusters_copied_from
from tests.support.sharing.readers import SharedSandboxes

NAMED_BROKER = os.environ.get("GRANTHA_KAFKA_BOOTSTRAP")
RESTORING_DUMPS = {"test_released", "test_upgrade"}
"""Every test of these modules counts as marked `no_tables`."""
WATCHING_PROCESSES = {"test_sandbox", "test_large_imports"}
"""In these modules each extractor starts its own child process, as it does outside the tests."""

# Otherwise every process that a test starts would compile the changed source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_collection_finish():
    """The test modules import nearly everything. Unless it is frozen, the collector keeps walking it."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _no_real_deployment(tmp_path_factory):
    configure_logging("error")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GRANTHA_")]:
            patch.delenv(name)
        patch.setenv("GRANTHA_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _one_initdb(tmp_path_factory):
    with clusters_copied_from(tmp_path_factory.mktemp("initdb")):
        yield


@pytest.fixture(scope="session")
def _sandboxes():
    yield (shared := SharedSandboxes())
    shared.end()


@pytest.fixture(autouse=True, scope="module")
def _shared_readers(_sandboxes, request):
    with pytest.MonkeyPatch.context() as patch:
        if request.path.stem not in WATCHING_PROCESSES:
            patch.setattr("grantha_extractor.extractor.Sandbox", _sandboxes.for_an_extractor)
        yield


@pytest.fixture(scope="session")
def corpus():
    """Third-party documents for measuring, which the repository doesn't hold."""
    if not os.environ.get("CORPUS"):
        pytest.skip("CORPUS names no folder of third-party documents")
    return Path(os.environ["CORPUS"]).resolve()


@pytest.fixture(scope="session")
def kafka(tmp_path_factory, worker_id, pytestconfig):
    """The bootstrap address of a real broker, which all the workers of a run share."""
    own = tmp_path_factory.getbasetemp()
    after_the_tests = ExitStack()
    pytestconfig.add_cleanup(after_the_tests.close)
    try:
        with shared_broker(
            NAMED_BROKER, own if worker_id == "master" else own.parent, after_the_tests
        ) as bootstrap:
            yield bootstrap
    except NoBroker as why:
        no_broker(why)


@pytest.fixture(scope="module")
def browser():
    """Real Chromium. Playwright keeps an event loop running, so it doesn't outlive its module."""
    from playwright.sync_api import sync_playwright

    from tests.support.browsing import chromium

    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def new_database(tmp_path_factory):
    """Call it for the connection string of an empty database on a real PostgreSQL."""
    with Cluster(tmp_path_factory.mktemp("postgres")).in_use() as url:
        yield Databases(url)


@pytest.fixture
def settings(new_database, tmp_path, request):
    """Of an embedded deployment with empty tables. A test marked `no_tables` gets a database without any."""
    has_none = request.node.get_closest_marker("no_tables") or request.path.stem in RESTORING_DUMPS
    url = new_database() if has_none else new_database.migrated()
    yield Settings(home=tmp_path / "home", database_url=url, retry_seconds=0.01, stall_seconds=60)
    new_database.drop(url)


@pytest.fixture
def kafka_settings(settings, kafka):
    """Of an empty deployment on Kafka."""
    own = {"kafka_bootstrap": kafka, "topic_prefix": f"test-{uuid4().hex[:8]}", "topic_partitions": 2}
    return settings.model_copy(update=own)


@pytest.fixture
def store(settings):
    with open_store(settings) as store:
        yield store


@pytest.fixture(params=["settings", "kafka_settings"], ids=["embedded", "kafka"])
def either_store(request):
    with open_store(request.getfixturevalue(request.param)) as store:
        yield store
