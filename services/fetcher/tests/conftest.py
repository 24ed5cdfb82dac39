from contextlib import ExitStack

import pytest

from grantha_contracts.envelope import parse_event
from grantha_contracts.events.fetching import ImportRequested
from grantha_fetcher.service import Fetcher
from grantha_pipeline.urls import document_at
from grantha_runtime.store.waiting import wait_until_done
from tests.support.site import serving

OTHERS = ("extractor", "projector")


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0")
    monkeypatch.setenv("GRANTHA_FETCH_BACKOFF_SECONDS", "0.01")
    monkeypatch.setenv("GRANTHA_FETCH_ATTEMPTS", "3")


@pytest.fixture
def site():
    with ExitStack() as stack:
        yield lambda pages=(): stack.enter_context(serving(pages))


@pytest.fixture
def ask(store):
    """Gives a running fetcher URLs or payloads, and returns what it says of them, in order."""

    def ask(*wanted, topics=("documents",), replicas=1):
        requests = [
            ImportRequested(document_id=document_at(each), url=each) if isinstance(each, str) else each
            for each in wanted
        ]
        with store.running([Fetcher] * replicas) as check:
            batch = store.submit(requests)
            wait_until_done(store, batch, lambda *_: check(), ignoring=OTHERS)
        events = [parse_event(message.value) for message in store.log.read(topics)]
        return [event.data for event in events if event.correlationid == batch]

    return ask
