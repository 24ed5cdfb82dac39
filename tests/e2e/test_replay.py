"""A parser fix, carried to the canon."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from grantha_application.replay import dry_run, replay
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.standing import Change
from grantha_contracts.topics import TOPICS
from grantha_extractor.service import ExtractorService
from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.builders import signature
from tests.support.command import SAMPLES, Grantha
from tests.support.pipeline import Pipeline

RESULTS = ("extractions", "krithis", "votes", "enrichments", "reviews", "canon")


class Faulty(ExtractorService):
    """Reads only the first composition of a book, and drops the last line of its lyric."""

    def _read(self, *arguments, **options):
        (record, *_) = super()._read(*arguments, **options)
        variants = tuple(
            variant.but(sections=(*variant.sections[:-1], clipped(variant.sections[-1])))
            for variant in record.lyric_variants
        )
        return [record.but(lyric_variants=variants)]


def clipped(section):
    return section.but(text=section.text.rpartition("\n")[0] or section.text, madhyamakala_line=None)


def asking(service="extractor", documents=None):
    return ReplayRequested(service=service, document_ids=documents, signature=signature())


def import_from_a_server_that_then_goes(pipeline):
    quiet = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(quiet, directory=SAMPLES)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        requests = [
            each.but(url=each.url.replace(SAMPLES.as_uri(), site), upload=None)
            for each in pipeline.sample_requests()
        ]
        pipeline.deployed.carry_out(requests)
        server.shutdown()


@pytest.fixture(autouse=True)
def loopback_is_allowed(monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0")


def test_a_replay_does_what_its_dry_run_said_and_spares_a_curators_work(store, new_database, tmp_path):
    faulty, fixed = Pipeline(store, Faulty), Pipeline(store)
    import_from_a_server_that_then_goes(faulty)
    wrong_digest = faulty.digest()
    faulty.decide("bantu riti", "edit", changes=[Change(field="title", value="Bantu Riti Koluvu")])
    faulty.decide("bantu riti", "accept")
    accepted, ids = faulty.krithi("bantu riti").composition, set(faulty.rows("SELECT id FROM krithis"))

    everything = [topic.name for topic in TOPICS]
    log = fixed.logged(*everything)
    predicted = dry_run(fixed.deployed, asking())
    assert fixed.logged(*everything) == log
    assert replay(fixed.deployed, asking()) == predicted
    assert (predicted.added, predicted.changed, predicted.withdrawn, predicted.untouched) == (1, 2, 0, 0)
    assert [k.published for k in predicted.krithis if k.edited] == [True]
    assert [(each.revision, each.kind) for each in predicted.canon] in (
        [(1, "published"), (2, "published")],
        [(2, "published"), (1, "published")],
    )
    assert ids < set(fixed.rows("SELECT id FROM krithis"))

    with open_store(Settings(home=tmp_path / "fresh", database_url=new_database())) as other:
        fresh = Pipeline(other)
        fresh.import_samples()
        assert fixed.digest() == fresh.digest() != wrong_digest

    held = fixed.krithi("bantu riti")
    assert (held.state, held.composition, held.revision) == ("published", accepted, 1)
    (difference, *_) = held.standing.review.differences
    assert difference.after.startswith(difference.before + "\n")
    assert "modaka priyam" in fixed.krithi("maha ganapatim").composition.lyric_variants[0].sections[-1].text
    assert fixed.rows("SELECT count(*), count(DISTINCT witness_id) FROM witness_readings") == [(9, 5)]

    results = fixed.logged(*RESULTS)
    for service in ("extractor", "resolver", "voter", "enricher"):
        assert replay(fixed.deployed, asking(service)).untouched == 3
    assert fixed.logged(*RESULTS) == results

    fixed.decide("bantu riti", "accept")
    assert fixed.krithi("bantu riti").composition.title == "Bantu Riti Koluvu"

    back = replay(faulty.deployed, asking())
    assert (back.withdrawn, back.changed, faulty.digest()) == (1, 2, wrong_digest)
    assert faulty.rows("SELECT count(*) FROM revisions WHERE kind = 'withdrawn'") == [(1,)]


class Inventive(ExtractorService):
    """Finds every composition twice."""

    def _read(self, *arguments, **options):
        return super()._read(*arguments, **options) * 2


def test_the_command_narrows_a_replay_and_stops_before_withdrawing_too_much(store):
    pipeline, grantha = Pipeline(store, Inventive), Grantha(store.settings)
    batch = pipeline.import_samples("karnatik.com")
    pipeline.import_samples("guruguha.org")
    before = pipeline.export()

    stopped = grantha("replay", "extractor", "--batch", batch[:8], "--json", code=2)
    assert "--force" in stopped.stderr
    assert json.loads(stopped.stdout)["sources"] == [
        {"sourceName": "karnatik.com", "witnesses": 2, "withdrawn": 1}
    ]
    assert pipeline.export() == before
    assert "No document" in grantha("replay", "voter", "--source", "nowhere.example", code=2).stderr

    count = "SELECT count(*) FROM evidence"
    grantha("replay", "extractor", "--source", "karnatik.com", "--force")
    assert pipeline.rows(count) == [(5,)]
    grantha("replay", "extractor", "--document", SAMPLES / "guruguha.org/two-krithis.pdf", "--force")
    assert pipeline.rows(count) == [(3,)]


class Unsure(ExtractorService):
    """Numbers the pages from the next one, so that each witness is a new one, and reads no raga."""

    def _read(self, *arguments, **options):
        return [
            each.but(page_range=str(each.first_page + 5), ragas=())
            for each in super()._read(*arguments, **options)
        ]


def test_a_dry_run_counts_the_krithis_that_would_leave_the_canon(store):
    Pipeline(store).import_samples("guruguha.org")
    unsure = Pipeline(store, Unsure)
    predicted = dry_run(unsure.deployed, asking())
    assert (predicted.withdrawn, [(each.revision, each.kind) for each in predicted.canon]) == (
        2,
        [(2, "withdrawn")] * 2,
    )
    assert replay(unsure.deployed, asking()) == predicted


@pytest.mark.parametrize("action", ["replay", "retract", "move"])
def test_a_small_dry_run_needs_no_copy_of_the_log_and_is_exact(store, monkeypatch, action):
    faulty, fixed = Pipeline(store, Faulty), Pipeline(store)
    faulty.import_samples()
    faulty.decide("bantu riti", "accept")
    monkeypatch.setattr("grantha_application.replay._on_a_copy", None)
    for (document,) in fixed.rows("SELECT id FROM source_documents ORDER BY url DESC"):
        request = {
            "replay": asking(documents=[document]),
            "retract": DocumentRetracted(document_id=document, signature=signature()),
            "move": DocumentMoved(document_id=document, source_name="blog.example", signature=signature()),
        }[action]
        before = fixed.digest(), fixed.logged(*(topic.name for topic in TOPICS))
        predicted = dry_run(fixed.deployed, request)
        assert (fixed.digest(), fixed.logged(*(topic.name for topic in TOPICS))) == before
        assert replay(fixed.deployed, request) == predicted
        assert predicted.krithis or action == "move"
