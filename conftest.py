import os
import shutil
from pathlib import Path
from uuid import uuid4

import pytest
from psycopg.conninfo import make_conninfo

from grantha_runtime.settings import Settings
from grantha_runtime.storage.database import connect
from grantha_runtime.storage.postgres import Cluster
from grantha_runtime.store.opening import open_store
from grantha_runtime.telemetry.logs import configure_logging
from tests.support.broker import NoBroker, any_broker, memory_if_roomy, no_broker

NAMED_BROKER = os.environ.get("GRANTHA_KAFKA_BOOTSTRAP")


@pytest.fixture(autouse=True, scope="session")
def _no_real_deployment(tmp_path_factory):
    configure_logging("error")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GRANTHA_")]:
            patch.delenv(name)
        patch.setenv("GRANTHA_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def corpus():
    """Third-party documents for measuring, which the repository doesn't hold."""
    if not os.environ.get("CORPUS"):
        pytest.skip("CORPUS names no folder of third-party documents")
    return Path(os.environ["CORPUS"]).resolve()


@pytest.fixture(scope="session")
def kafka():
    """The bootstrap address of a real broker."""
    try:
        with any_broker(NAMED_BROKER, under=memory_if_roomy()) as bootstrap:
            yield bootstrap
    except NoBroker as why:
        no_broker(why)


@pytest.fixture(scope="module")
def browser():
    """Real Chromium. Playwright keeps an event loop running, so it doesn't outlive its module."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, channel=None if program else "chrome")


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def new_database(tmp_path_factory):
    """Makes empty databases on a real PostgreSQL, and gives their connection strings."""
    with Cluster(tmp_path_factory.mktemp("postgres")).in_use() as url, connect(url) as db:
        # Autovacuum would keep visiting the database of every test that has run.
        for needless in ("fsync", "full_page_writes", "autovacuum"):
            db.execute(f"ALTER SYSTEM SET {needless} = off")
        db.execute("SELECT pg_reload_conf()")

        def create():
            name = f"test_{uuid4().hex}"
            db.execute(f"CREATE DATABASE {name}")
            return make_conninfo(url, dbname=name)

        yield create


@pytest.fixture
def settings(new_database, tmp_path):
    """Of an empty embedded deployment."""
    return Settings(home=tmp_path / "home", database_url=new_database(), retry_seconds=0.01, stall_seconds=60)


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
