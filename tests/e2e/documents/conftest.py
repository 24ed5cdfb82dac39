from contextlib import nullcontext

import pytest

from grantha_application.services import all_services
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
