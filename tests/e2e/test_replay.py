"""A parser fix, carried to the canon."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from grantha_application.replay import ImpactLost, dry_run, replay
from grantha_application.replaying.editions import codes_of
from grantha_contracts.events.batches import BatchPaused
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.events.retraction import DocumentMoved, DocumentRetracted
from grantha_contracts.standing import Change
from grantha_contracts.topics import SERVICES, TOPICS
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.service import ExtractorService
from grantha_runtime.settings import Settings
from grantha_runtime.store import roster
from grantha_runtime.store.opening import open_store
from grantha_voter import service as voting
from tests.support.browsing import sign_in
from tests.support.builders import signature
from tests.support.command import SAMPLES, Grantha
from tests.support.desk import open_desk
from tests.support.pipeline import Pipeline
from tests.support.plug_ins import other_reader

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


def counting(kind, reads):
    class Counting(kind):
        def _read(self, reading, fetch, *arguments, **options):
            reads.append(fetch.url)
            return super()._read(reading, fetch, *arguments, **options)

    return Counting


def asking(service="extractor", documents=None):
    return ReplayRequested(service=service, document_ids=documents, batch_name="a fix", signature=signature())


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


def test_a_replay_does_what_its_dry_run_said_and_spares_a_curators_work(
    store, new_database, tmp_path, monkeypatch
):
    monkeypatch.setattr("grantha_application.replay._on_a_copy", None)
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
    restored = next(each for each in predicted.kinds if each.kind == "last line restored")
    assert restored.krithis == len(restored.examples) == 2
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
    of_both = grantha("replay", "voter", "--source", "guruguha.org", "--batch", batch, code=2)
    assert "No document" in of_both.stderr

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


@pytest.mark.parametrize("is_on_a_copy", [False, True])
def test_a_dry_run_counts_the_krithis_that_would_leave_the_canon(store, monkeypatch, is_on_a_copy):
    if is_on_a_copy:
        monkeypatch.setattr("grantha_application.replay._MOST_REHEARSED", 1)
    else:
        monkeypatch.setattr("grantha_application.replay._on_a_copy", None)
    Pipeline(store).import_samples("guruguha.org")
    unsure, batch = Pipeline(store, counting(Unsure, reads := [])), str(uuid4())
    predicted = dry_run(unsure.deployed, asking(), batch)
    assert (predicted.withdrawn, [(each.revision, each.kind) for each in predicted.canon]) == (
        2,
        [(2, "withdrawn")] * 2,
    )
    assert replay(unsure.deployed, asking(), batch) == predicted
    assert len(reads) == 1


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


KEPT = "SELECT count(*) FROM extractor.trial_readings"


def test_a_trial_and_its_replay_read_each_document_once_unless_it_has_changed_between_them(store):
    Pipeline(store, Faulty).import_samples()
    fixed, batch = Pipeline(store, counting(ExtractorService, reads := [])), str(uuid4())
    dry_run(fixed.deployed, asking())
    assert len(reads) == len(set(reads)) == 4
    assert fixed.rows(KEPT) == [(0,)]

    dry_run(fixed.deployed, asking(), batch)
    ((book,),) = fixed.rows("SELECT id FROM source_documents WHERE url LIKE '%.pdf'")
    fixed.deployed.carry_out([DocumentRetracted(document_id=book, signature=signature())])
    replay(fixed.deployed, asking(), batch)
    assert len(reads) == 8
    assert fixed.rows(KEPT) == [(0,)]
    assert fixed.rows("SELECT count(*) FROM evidence") == [
        (3,)
    ]  # the trial's reading of the book is not used


class Broken(ExtractorService):
    def _read(self, reading, fetch, *arguments, **options):
        if fetch.url.endswith(".pdf"):
            raise Unreadable("its pages are out of order")
        if "karnatik" in fetch.url:
            raise ZeroDivisionError
        return super()._read(reading, fetch, *arguments, **options)


def test_a_dry_run_and_the_batchs_report_name_what_can_no_longer_be_read(store):
    fixed, broken, batch = Pipeline(store), Pipeline(store, Broken), str(uuid4())
    fixed.import_samples()
    failures = dry_run(broken.deployed, asking(), batch).failures
    assert ["out of order" in failures[0], "ZeroDivisionError" in failures[1]] == [True, True]
    assert replay(broken.deployed, asking(), batch).failures[0] == failures[0]
    report = json.loads(Grantha(store.settings)("batch", "report", batch, "--format", "json").stdout)
    assert [each["outcome"] for each in report["items"]] == ["failed", "failed", "unchanged", "unchanged"]
    assert report["state"] == "finished"


def test_the_voters_dry_run_is_exact_and_its_batch_has_the_krithis_that_changed(store, monkeypatch):
    pipeline, batch, propose = Pipeline(store), str(uuid4()), voting.propose
    pipeline.import_samples()

    def retitled(*arguments):
        proposal = propose(*arguments)
        title = proposal.composition.title.replace("pi", "pI")
        return proposal.but(composition=proposal.composition.but(title=title))

    monkeypatch.setattr(voting, "propose", retitled)
    monkeypatch.setattr("grantha_application.replay._on_a_copy", None)
    predicted = dry_run(pipeline.deployed, asking("voter"))
    assert replay(pipeline.deployed, asking("voter"), batch) == predicted
    assert (predicted.changed, predicted.untouched, len(predicted.canon)) == (1, 2, 1)
    assert ": 1 krithi added or changed" in Grantha(store.settings)("batch", "show", batch).stdout


class Blind(ExtractorService):
    """Finds no song on one blog."""

    def _read(self, reading, fetch, *arguments, **options):
        if "thyagaraja" in fetch.url:
            raise Unreadable("no song")
        return super()._read(reading, fetch, *arguments, **options)


def test_a_replay_is_a_batch_with_a_report_whose_new_songs_can_be_approved(store):
    Pipeline(store, Blind).import_samples()
    grantha = Grantha(store.settings)
    said = grantha("replay", "extractor").stderr
    assert (
        "4 documents read, 0 failed (1 changed, 3 unchanged): 1 krithi added or changed (1 in review)" in said
    )
    (listed,) = grantha("batch", "list").stdout.splitlines()[1:]
    assert listed.split()[3:] == ["replay", "finished", "4", "4", "0", "extractor:", "everything"]
    batch = listed.split()[0]
    report = grantha("batch", "report", batch).stdout
    assert [row.split(",")[0] for row in report.splitlines() if "thyagaraja" in row] == ["changed"]
    assert "Accepted 1 krithi" in grantha("batch", "approve", batch, "--include-low").stdout
    assert "No document" in grantha("retract", "--batch", batch, "--dry-run", code=2).stderr
    grantha("rebuild", "--all")
    assert grantha("batch", "report", batch).stdout == report


@pytest.mark.parametrize(
    ("order", "outcome", "witnesses"), [("resume", "changed", 5), ("cancel", "cancelled", 4)]
)
def test_a_paused_replay_waits_until_it_is_resumed_or_cancelled(store, order, outcome, witnesses):
    Pipeline(store, Blind).import_samples()
    fixed, grantha, batch = Pipeline(store), Grantha(store.settings), str(uuid4())
    dry_run(fixed.deployed, asking(), batch)
    fixed.deployed.carry_out([BatchPaused(batch_id=batch, signature=signature())], correlation_id=batch)
    assert replay(fixed.deployed, asking(), batch).krithis == ()
    assert (
        "is paused: 3 documents read, 0 failed (1 reading, 3 unchanged)"
        in grantha("batch", "show", batch).stdout
    )
    assert f"1 {outcome}" in grantha("batch", order, batch).stdout
    assert fixed.rows("SELECT count(*) FROM evidence") == [(witnesses,)]
    assert fixed.rows(KEPT) == [(0,)]


def test_a_paused_replay_holds_up_no_retraction_and_no_other_replay(store):
    Pipeline(store, Faulty).import_samples()
    fixed, grantha, batch = Pipeline(store), Grantha(store.settings), str(uuid4())
    fixed.deployed.carry_out([BatchPaused(batch_id=batch, signature=signature())], correlation_id=batch)
    replay(fixed.deployed, asking(), batch)
    grantha("rebuild", "--all")  # so that its jobs are parked just as the retraction's arrives
    ((book,),) = fixed.rows("SELECT id FROM source_documents WHERE url LIKE '%.pdf'")
    fixed.deployed.carry_out([DocumentRetracted(document_id=book, signature=signature())])
    assert fixed.rows("SELECT count(*) FROM evidence") == [(3,)]

    predicted = dry_run(fixed.deployed, asking())
    assert predicted.changed == 2
    assert json.loads(grantha("replay", "extractor", "--batch", batch[:8], "--json").stdout)["changed"] == 2
    assert "(3 unchanged, 1 skipped): 0 krithis" in grantha("batch", "resume", batch).stdout


def test_on_kafka_a_replay_is_refused_until_the_command_and_the_service_have_the_same_readers(
    kafka_settings, tmp_path
):
    plain, plugged = (
        Grantha(kafka_settings),
        Grantha(kafka_settings, **other_reader(tmp_path / "reader", 100)),
    )
    asked = ["replay", "extractor", "--source", "karnatik.com"]
    plug_in = r"other_reader 1\.0 \(\w+\)"
    with plain.services([name for name in SERVICES if name != "extractor"]):
        with plain.services(["extractor"]):
            plain("import", "--source", "karnatik.com", SAMPLES / "karnatik.com")
            refusal = plugged(*asked, "--dry-run", code=2, own_process=True).stderr
            assert re.search(f"plug-in other: {plug_in} here, none in the service", refusal)
            assert re.search(r"built-in readers: \w+ on both sides", refusal) and "restart" in refusal
        with plugged.services(["extractor"]):
            assert "1 changed" in plugged(*asked, own_process=True).stdout
            assert re.search(f"none here, {plug_in} in the service", plain(*asked, code=2).stderr)
            assert "0 changed" in plain(*asked, "--force").stdout
            assert "0 changed" in plain("replay", "voter", "--dry-run").stdout


def test_a_replay_that_loses_its_snapshot_ends_and_says_that_it_has_no_report(store):
    Pipeline(store, Blind).import_samples()
    fixed = Pipeline(store)

    def cut(catalogue, *_):
        catalogue.db.execute(
            """SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database()
               AND state = 'idle in transaction' AND query LIKE '%idle_in_transaction_session_timeout%'"""
        )

    with pytest.raises(ImpactLost, match="It is done"):
        replay(fixed.deployed, asking(), watch=cut)
    assert fixed.rows("SELECT count(*) FROM evidence") == [(5,)]


def test_the_desk_groups_a_dry_run_by_kind_and_follows_the_replay_to_its_batch(store, tab):
    faulty, earlier = Pipeline(store, Faulty), str(uuid4())
    faulty.import_samples()
    faulty.decide("bantu riti", "accept")
    faulty.decide("maha ganapatim", "accept")
    replay(faulty.deployed, asking(), earlier)
    with open_desk(store) as desk:
        with store.connect() as db:  # a replica that was not restarted
            roster.enter(db, {"voter": codes_of(["voter"])["voter"] | {"own code": "older"}})
            assert "older in the service" in desk.do(f"imports/{earlier}/replay", 409)["detail"]
            assert "own code" in Grantha(store.settings)("replay", "voter", code=2).stderr
        tried = Grantha(store.settings)("replay", "extractor", "--dry-run").stdout
        assert re.search(r"\nlast line restored: 2 krithis\n(  \w{8}  .+: \+ .+\n){2}", tried)

        sign_in(tab, desk, then=f"/imports/{earlier}")
        tab.get_by_role("button", name="Dry run").click()
        tab.get_by_text("last line restored: 2 krithis").click(timeout=60_000)
        expect(tab.locator("details[open] ins")).to_have_count(2)
        tab.get_by_role("button", name="Replay").click()
        expect(tab.locator("h1")).to_contain_text(f"extractor: batch {earlier[:8]} finished", timeout=60_000)
        expect(tab.locator(".tiles")).to_contain_text("3krithis added or changed")
        expect(tab.locator(".tiles")).to_contain_text("2waiting for review")
        expect(tab.get_by_role("button", name="Approve all")).to_be_visible()
        shown = Grantha(store.settings)("batch", "show", tab.url.rpartition("/")[2]).stdout
        assert "(3 published; 2 changes to the published held for review)" in shown
