"""A small service whose every effect can be counted. It stands where the fetcher does."""

import time
from typing import ClassVar

from grantha_contracts.envelope import parse_event
from grantha_contracts.events.fetching import FetchFailed, ImportRequested
from grantha_contracts.topics import TOPIC_OF
from grantha_runtime.service import Service


def tally(act=lambda url: None, **attributes):
    """`act` is called with each request's URL, and may fail or dawdle."""

    class Tally(Service):
        name = "fetcher"
        package: ClassVar = __name__

        def record(self, db, events):
            for event in events:
                if isinstance(event.data, ImportRequested):
                    db.execute("INSERT INTO seen (key, url) VALUES (%s, %s)", [event.subject, event.data.url])

        def decide(self, db, events):
            return [event.causes(self.answer(event.data)) for event in events]

        def work(self, db, event):
            answer = self.answer(event.data)
            return lambda db: [answer]

        def answer(self, request):
            reason = act(request.url) or "counted"
            return FetchFailed(document_id=request.document_id, version=1, url=request.url, reason=reason)

    return type("Tally", (Tally,), attributes)


def requests(*urls, key="one"):
    return [ImportRequested(document_id=key, url=url) for url in urls]


def seen(store):
    with store.connect("fetcher") as db:
        return [url for (url,) in db.execute("SELECT url FROM seen ORDER BY position")]


def logged(store, payload):
    events = (parse_event(message.value) for message in store.log.read([TOPIC_OF[payload.TYPE]]))
    return [event for event in events if isinstance(event.data, payload)]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(0.05)
    return result
