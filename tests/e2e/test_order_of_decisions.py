"""The log orders decisions. No sender's clock does, and no file that is out of date."""

import json
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from grantha_application.requests.rules import WrongRules, as_file, from_file
from grantha_application.services import all_services
from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.envelope import new_event
from grantha_contracts.events.judgements import RulesChanged
from grantha_contracts.rules import Source
from grantha_runtime.log import Message
from grantha_runtime.operations.rebuild_all import rebuild_all
from grantha_runtime.store.waiting import wait_until_done
from tests.support.builders import signature
from tests.support.command import Grantha
from tests.support.desk import open_desk


def with_source(name, **more):
    rules = packaged_rules()
    others = (each for each in rules.sources if each.name != name)
    return rules.but(sources=(*others, Source(name=name, tier=1, **more)))


def from_a_fast_machine(rules):
    return RulesChanged(
        rules=rules, signature=signature().but(decided_at=datetime.now(UTC) + timedelta(minutes=10))
    )


def lyrics(desk):
    return [
        bool(each["composition"]["lyricVariants"]) for each in desk.read(f"{desk.url}/v1/krithis")["items"]
    ]


def take_down(desk):
    seen = desk.read("sources")["version"]
    desk.do("sources", name="guruguha.org", tier=1, public=[], seenVersion=seen, reason="They asked")


def test_a_takedown_holds_after_rules_from_a_machine_that_is_fast(either_store):
    with open_desk(either_store) as desk:
        desk.upload_samples()
        either_store.submit([from_a_fast_machine(with_source("other.example"))])
        desk.settle()
        assert lyrics(desk) == [True, True]
        take_down(desk)
        assert "bhūtādi" not in desk.get(f"{desk.url}/downloads/canon.jsonl").text
        assert desk.read("sources")["signature"]["reason"] == "They asked"


def test_a_decision_outranks_a_stored_one_that_has_only_its_time(store):
    stored = new_event(from_a_fast_machine(with_source("other.example")), str(uuid4()))
    store.log.append([Message("reference", stored.subject, stored.to_json())])
    with store.services_stopped():
        rebuild_all(store, all_services())
    with open_desk(store) as desk:
        wait_until_done(store)
        assert "other.example" in [each["name"] for each in desk.read("sources")["rules"]["sources"]]
        take_down(desk)
        assert desk.read("sources")["signature"]["reason"] == "They asked"


def test_a_file_from_before_a_takedown_is_refused(settings, tmp_path):
    grantha, stale, fresh = Grantha(settings), tmp_path / "stale.json", tmp_path / "fresh.json"
    stale.write_text(grantha("rules", "show").stdout)
    fresh.write_text(
        stale.read_text().replace('"name": "guruguha.org",', '"name": "guruguha.org", "public": [],')
    )
    grantha("rules", "set", fresh, "--reason", "They asked")
    refusal = grantha("rules", "set", stale, "--reason", "A weight", code=2).stderr
    assert "would show what they keep back of guruguha.org" in " ".join(refusal.split())
    assert '"public": []' in grantha("rules", "show").stdout


RESTRICTED = with_source("guruguha.org", public=())


def test_rights_come_back_only_by_a_file_that_was_made_from_the_rules_in_force():
    unmarked = packaged_rules().model_dump(mode="json")
    with pytest.raises(WrongRules, match=r"keep back of guruguha\.org"):
        from_file(dict(unmarked), RESTRICTED)
    assert from_file(unmarked | {"basedOn": RESTRICTED.version}, RESTRICTED) == packaged_rules()


def test_a_stale_file_undoes_no_other_change_either():
    with pytest.raises(WrongRules, match="would undo"):
        from_file(json.loads(as_file(packaged_rules())), with_source("other.example"))


def test_a_source_is_restricted_however_the_file_types_its_name():
    written = json.loads(as_file(packaged_rules()))
    written["sources"].append({"name": "WWW.Other.example", "tier": 5, "public": []})
    assert from_file(dict(written), packaged_rules()).source("other.example").public == ()
    written["sources"].append({"name": "other.example", "tier": 5})
    with pytest.raises(WrongRules, match="twice"):
        from_file(written, packaged_rules())


def test_listing_a_listed_source_again_resets_nothing(desk):
    def listed():
        return next(
            each for each in desk.read("sources")["rules"]["sources"] if each["name"] == "guruguha.org"
        )

    before, said = (
        listed(),
        {"name": "Guruguha.org", "seenVersion": desk.read("sources")["version"], "reason": "x"},
    )
    assert "listed already" in desk.do("sources", 422, tier=5, isNew=True, **said)["fields"]["name"]
    desk.do("sources", tier=2, **said)
    assert listed() == before | {"tier": 2} and before["composer"] and before["reharvestDays"]
    desk.do(
        "sources",
        tier=2,
        composer="",
        reharvestDays=None,
        **said | {"seenVersion": desk.read("sources")["version"]},
    )
    assert (listed()["composer"], listed()["reharvestDays"]) == (None, None)
