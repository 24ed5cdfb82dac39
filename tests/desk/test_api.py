from datetime import UTC, datetime, timedelta

import httpx
import pytest

from grantha_desk.nightly import run_if_due
from grantha_runtime.store.opening import open_store
from grantha_runtime.store.waiting import wait_until_done
from tests.support.broker import NoBroker, local_broker, no_broker
from tests.support.command import SAMPLES
from tests.support.desk import bearer, open_desk


@pytest.mark.parametrize("words", ["vatapi", "vAtApi", "வாதாபி", "वातापि गणपतिं", "bhootaadi samsevita"])
def test_search_finds_a_title_or_a_line_in_any_script_or_spelling(shared_desk, words):
    (hit,) = shared_desk.read("krithis", q=words)["items"]
    assert hit["title"].startswith("vātāpi")


def test_the_queue_filters_and_the_catalogue_browses(shared_desk):
    def totals(path, *queries):
        return [shared_desk.read(path, **query)["total"] for query in queries]

    assert totals("reviews", {}, {"tier": 5, "confidence": "LOW"}, {"tier": 1}, {"format": "OCR"}) == [
        2,
        1,
        1,
        0,
    ]
    assert totals("krithis", {}, {"raga": "hamsadhvani"}, {"composer": "tyagaraja"}, {"q": "%"}) == [
        3,
        1,
        1,
        0,
    ]
    raga = shared_desk.read("ragas/hamsadhvani")
    assert (raga["melakarta"]["mela"], " ".join(raga["swaras"])) == (29, "S R2 G3 M1 P D2 N3")
    figures = shared_desk.read("quality/dashboard")
    assert (figures["states"], figures["overall"]["sources"]) == ({"published": 2, "in_review": 1}, 1)


def test_evidence_names_the_witness_of_each_field_and_shows_its_document(shared_desk):
    evidence = shared_desk.read(f"krithis/{shared_desk.krithi('maha ganapatim')['id']}/source-evidence")
    book, page, _ = (each["witness"] for each in evidence["witnesses"])
    assert evidence["provenance"]["title"]["witnessId"] == book["id"]
    assert shared_desk.get(f"witnesses/{book['id']}/pages/1").content.startswith(b"\x89PNG")
    assert shared_desk.get(f"witnesses/{book['id']}/pages/99").status_code == 404
    snapshot = shared_desk.get(f"witnesses/{page['id']}/snapshot")
    assert snapshot.headers["content-security-policy"].startswith("sandbox;")


@pytest.mark.parametrize("route", ["replay", "reingest"])
def test_a_dry_run_changes_nothing(shared_desk, route):
    tried = shared_desk.do(f"imports/{shared_desk.batches[0]}/{route}", dryRun=True)
    assert (tried["impact"]["untouched"], tried["impact"]["krithis"], tried["receipt"]) == (3, [], None)


def test_a_stale_decision_gets_409_with_what_changed_and_a_fresh_one_is_signed(desk):
    desk.upload_samples()
    seen = desk.krithi("bantu")["standingVersion"]
    desk.decide("bantu", "edits", field="tala", value="Rupakam")
    problem = desk.decide("bantu", status=409, action="accept", seenVersion=seen)
    assert ("tala", "Rupaka") in [(each["field"], each["after"]) for each in problem["differences"]]

    assert desk.decide("bantu", action="accept", reason="checked")["status"] == "done"
    decided = desk.read(f"krithis/{desk.krithi('bantu')['id']}/decisions")
    assert [(each["action"], each["signature"]["author"]) for each in decided] == [
        ("accept", "a admin"),
        ("edit", "a admin"),
    ]
    desk.decide("bantu", action="withdraw")
    assert (
        httpx.get(f"{desk.url}/v1/krithis/{desk.krithi('bantu')['id']}", trust_env=False).status_code == 410
    )


def test_publishing_is_refused_with_the_reasons_and_bulk_asks_before_accepting_low_votes(desk):
    desk.upload("", a_txt="Raga: Nosuchraga\npallavi\nSrI varalakshmi namastubhyaM vasupradE")
    assert desk.decide("varalakshmi", status=422, action="accept")["reasons"] == [
        "it can't be published: the raga Nosuchraga is not resolved",
    ]
    desk.upload_samples()
    chosen = [{"id": each["id"], "seenVersion": each["version"]} for each in desk.read("reviews")["items"]]
    assert desk.do("reviews/bulk", 409, action="accept", krithis=chosen)["confirm"] == "confirmLow"
    receipt = desk.do("reviews/bulk", action="accept", krithis=chosen, confirmLow=True)
    assert (receipt["decided"], len(receipt["refused"])) == (len(chosen) - 1, 1)


def test_a_new_tier_needs_a_reason_and_has_the_krithis_judged_again(desk):
    desk.upload_samples()
    change = {"name": "thyagaraja-vaibhavam.blogspot.com", "tier": 1, "composer": "Tyagaraja"}
    change["seenVersion"] = desk.read("sources")["version"]
    desk.do("sources", 422, **change, reason=" ")
    desk.do("sources", **change, reason="It follows the manuscripts")
    assert desk.krithi("bantu")["standing"]["approval"]["rulesVersion"] == desk.read("sources")["version"]
    desk.do("sources", 409, **change, reason="Again")


def test_the_audits_run_once_a_night(desk):
    started = datetime(2030, 1, 1, 12, tzinfo=UTC)
    ran = []
    for hours in (13, 14.1, 15, 37, 60):
        ran.append(run_if_due(desk.store, 2, started, started + timedelta(hours=hours)))
        wait_until_done(desk.store)
    assert ran == [False, True, False, False, True]
    assert desk.read("quality/audits", audit="boilerplate")["total"] == 2


def test_a_decision_gets_202_while_the_broker_is_down_and_takes_effect_when_it_is_back(settings):
    try:
        with local_broker() as broker:
            own = {"kafka_bootstrap": broker.bootstrap, "topic_partitions": 1}
            with open_store(settings.model_copy(update=own)) as store, open_desk(store) as desk:
                desk.upload_samples()
                broker.kill()
                assert desk.decide("bantu", status=202, action="accept")["status"] == "queued"
                alias = {"verdict": "alias", "kind": "raga", "name": "Lakshmipriya", "meaning": "Sri"}
                desk.do("names", 202, **alias)
                assert desk.post("names", json=alias, headers=bearer("curator")).status_code == 409
                broker.start()
                wait_until_done(store)
                assert (desk.krithi("bantu")["state"], desk.krithi("bantu")["revision"]) == ("published", 1)
                assert desk.read("names/settled")["total"] == 1
    except NoBroker as why:
        no_broker(why)


def test_the_canon_is_filtered_by_a_name_as_by_its_id(shared_desk):
    def total(**query):
        return shared_desk.get(f"{shared_desk.url}/v1/krithis", params=query).json()["total"]

    assert [total(raga="nata"), total(raga="Nattai"), total(composer="Dikshitar"), total(raga="xq")] == [
        1,
        1,
        2,
        0,
    ]


def test_no_tier_is_given_to_the_nameless_and_no_alias_takes_a_ragas_own_name(shared_desk):
    seen = shared_desk.read("sources")["version"]
    for name in ("www.", "unknown"):
        refusal = shared_desk.do("sources", 422, name=name, tier=1, seenVersion=seen, reason="why")
        assert "names no source" in refusal["detail"]
    refusal = shared_desk.do("names", 422, verdict="alias", kind="raga", name="Todi", meaning="Kalyani")
    assert "own name" in refusal["detail"]


def test_accepting_in_bulk_does_not_publish_what_a_curator_withdrew(desk):
    desk.upload_samples()
    desk.decide("bantu", action="accept")
    desk.decide("bantu", action="withdraw")
    (post,) = SAMPLES.glob("*/bantu*")
    desk.upload(post.parent.name, **{post.name: post.read_text().replace("kUla", "gUla")})
    krithi = desk.krithi("bantu")
    chosen = [{"id": krithi["id"], "seenVersion": krithi["standingVersion"]}]
    assert desk.do("reviews/bulk", action="accept", krithis=chosen, confirmLow=True)["refused"] == {}
    assert desk.krithi("bantu")["standing"]["state"] == "accepted"
