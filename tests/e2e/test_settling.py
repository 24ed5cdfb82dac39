"""One import or replay is one revision, and a stuck document holds back the rest only for a while."""

import time
from itertools import count
from threading import Event as Flag

from grantha_application.services import all_services
from grantha_extractor.service import ExtractorService
from grantha_resolver import service as resolver
from grantha_runtime.store.opening import open_store
from grantha_runtime.store.waiting import wait_until_done
from tests.support.pipeline import Pipeline


def with_a_slow_document(pipeline, release):
    read = count()

    class Slow(ExtractorService):
        def _read(self, *arguments, **options):
            assert not next(read) or release.wait(60)
            return super()._read(*arguments, **options)

    (book,) = pipeline.sample_requests("guruguha.org")
    requests = [book, book.but(document_id="another-edition", url=f"{book.url}.2.pdf")]
    return [Slow if kind.name == "extractor" else kind for kind in all_services()], requests


def until(pipeline, query):
    deadline = time.monotonic() + 60
    while not pipeline.rows(query):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_krithi_is_published_once_however_late_its_second_witness_is_read(store):
    pipeline, release = Pipeline(store), Flag()
    kinds, requests = with_a_slow_document(pipeline, release)
    with store.running(kinds):
        store.submit(requests)
        until(pipeline, "SELECT FROM runtime.jobs WHERE service = 'resolver' AND not_before > now()")
        release.set()
        wait_until_done(store)
    assert pipeline.rows(
        "SELECT max(revision), max(jsonb_array_length(composition -> 'witnesses')) FROM canon"
    ) == [(1, 2)]


def test_a_stuck_document_holds_back_the_rest_only_until_the_bound(settings):
    with open_store(settings.model_copy(update={"settle_seconds": 0.5})) as store:
        pipeline, release = Pipeline(store), Flag()
        kinds, requests = with_a_slow_document(pipeline, release)
        with store.running(kinds):
            store.submit(requests)
            until(pipeline, "SELECT FROM canon")
            release.set()
            wait_until_done(store)
        assert pipeline.rows("SELECT max(revision) FROM canon") == [(2,)]


def test_a_witness_that_fails_after_the_wait_takes_no_other_with_it(store, monkeypatch):
    pipeline, regrouped = Pipeline(store), resolver._regrouped

    def faulty(db, witness_ids):
        for statement in regrouped(db, witness_ids):
            assert statement.witnesses[0].record.source_name != "thyagaraja-vaibhavam.blogspot.com"
            yield statement

    monkeypatch.setattr(resolver, "_regrouped", faulty)
    monkeypatch.setattr(resolver.Deferring, "is_more_to_come", lambda *_: True)
    pipeline.import_samples()
    assert pipeline.rows("SELECT (SELECT count(*) FROM canon), count(*) FROM dead_letters") == [(2, 1)]
