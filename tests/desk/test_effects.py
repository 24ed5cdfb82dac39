"""Every decision says what it does to the canon: first, if that is serious, and afterwards always."""

from unittest.mock import patch

from playwright.sync_api import expect

from grantha_application.requests import sampling
from tests.support.browsing import press, sign_in
from tests.support.command import Grantha
from tests.support.curating import (
    BLOG,
    EDITION,
    SONGS,
    bring,
    bring_with_a_line_moved,
    counts,
    decide,
    public,
    read_a_sample,
    set_source,
    text_of,
    undo,
)
from tests.support.desk import bearer

FIRST, SECOND, THIRD, *_ = SONGS


def test_accepting_a_change_with_an_unresolved_name_leaves_the_krithi_published(tab, desk):
    desk.do("names", verdict="alias", kind="raga", name="Nosuchraga", meaning="Todi")
    bring(desk, BLOG, FIRST, raga="Nosuchraga")
    decide(desk, desk.krithi(FIRST.title)["id"], action="accept")
    before = public(desk)
    desk.do("names/withdrawals", kind="raga", name="Nosuchraga")
    sign_in(tab, desk, then=f"/review/{(krithi_id := next(iter(before)))}")
    tab.get_by_role("button", name="Accept").first.click()
    expect(tab.locator("dialog")).to_contain_text("the raga Nosuchraga is not resolved")
    decide(desk, krithi_id, status=422, action="accept", publish=False)
    assert public(desk) == before


def test_a_lot_shows_its_figures_first_and_says_what_it_left(tab, desk):
    bring(desk, BLOG, *SONGS[:4])
    sample = read_a_sample(desk, BLOG, wrong=[desk.krithi(FIRST.title)["id"]])
    bring(desk, BLOG, SECOND, last=" sadA")
    left = "2 left: a sample found it wrong (1); it has changed since the sample was drawn (1)."
    sign_in(tab, desk, then=f"/{sample.replace('samples', 'lots')}")
    tab.get_by_role("button", name="Accept the lot").click()
    expect(tab.locator("dialog")).to_contain_text(
        f"The canon would get: 2 published, 0 changed, 0 withdrawn. {left}"
    )
    assert public(desk) == {}
    press(tab, "Go ahead")
    expect(tab.locator("#notice")).to_contain_text(
        f"In the canon: 2 published, 0 changed, 0 withdrawn. {left}"
    )


def test_a_page_names_what_a_decision_would_withdraw_and_does_nothing_until_it_is_confirmed(tab, desk):
    bring(desk, EDITION, FIRST)
    sign_in(tab, desk, then=f"/review/{desk.krithi(FIRST.title)['id']}")
    tab.get_by_role("button", name="Withdraw").click()
    expect(tab.locator("dialog")).to_contain_text(f"Withdrawn: {FIRST.title}")
    tab.get_by_role("button", name="Close").click()
    assert (len(public(desk)), desk.read("decisions")["total"]) == (1, 0)


def test_the_api_foresees_on_request_and_otherwise_goes_ahead(desk):
    bring(desk, BLOG, FIRST, SECOND)
    body = {"name": BLOG, "tier": 1, "reason": "why", "seenVersion": desk.read("sources")["version"]}
    preview = desk.post("sources", json=body, headers={"Grantha-Preview": "only"}).json()
    asked = desk.post("sources", json=body, headers={"Grantha-Preview": "serious"})
    assert (preview["status"], asked.status_code, public(desk)) == ("preview", 409, {})
    done = desk.do("sources", **body)
    assert counts(preview) == counts(asked.json()) == counts(done) == (2, 0, 0)
    assert desk.read(f"decisions/{done['correlationId']}/effect") == done["effect"]


def test_a_merge_into_a_withdrawn_krithi_says_that_it_takes_the_other_out(desk):
    bring(desk, EDITION, FIRST, SECOND)
    bring(desk, BLOG, FIRST)
    kept, other = (desk.krithi(each.title)["id"] for each in (FIRST, SECOND))
    decide(desk, kept, action="withdraw")
    assert counts(decide(desk, kept, "judgements", otherId=other, judgement="same")) == (0, 0, 0)
    assert counts(decide(desk, other, action="accept")) == (0, 0, 1)


def test_a_decision_that_can_have_no_effect_is_refused_with_the_reason(desk):
    bring(desk, EDITION, FIRST)
    krithi_id = desk.krithi(FIRST.title)["id"]
    ruling = {"source": EDITION, "heading": "ANUPALLAVI", "means": "CHARANAM"}
    desk.do("rulings", **ruling)
    refused = [
        decide(desk, krithi_id, "override", 422),
        desk.do("rulings", 422, **ruling),
        set_source(desk, EDITION, status=422),
    ]
    assert {each["detail"] for each in refused} == {
        "This would change nothing: that is how it stands already."
    }
    assert desk.read("decisions")["total"] == 1


def test_an_unrelated_edit_leaves_the_reason_why_a_krithi_waits(desk):
    bring(desk, EDITION, FIRST)
    bring_with_a_line_moved(desk, FIRST)
    before = desk.krithi(FIRST.title)["standing"]["review"]
    decide(desk, desk.krithi(FIRST.title)["id"], "edits", field="temple", value="Tiruvarur")
    after = desk.krithi(FIRST.title)["standing"]["review"]
    assert "moved" in before["causes"] and set(before["reasons"]) <= set(after["reasons"])
    assert "accepted" not in " ".join(after["reasons"])


def test_a_field_is_set_for_all_that_pass_a_filter_in_one_decision(tab, desk):
    bring(desk, EDITION, FIRST, SECOND, composer="Annamacharya")
    bring(desk, BLOG, THIRD, composer="Annamacharya")
    bring(desk, EDITION, SONGS[3])
    before = public(desk)
    sign_in(tab, desk, then="/krithis?composer=Annamacharya")
    tab.get_by_text("Set a field of all 3").click()
    tab.get_by_label("Value").fill("varnam")
    tab.get_by_role("button", name="Preview").click()
    expect(tab.locator("dialog")).to_contain_text("2 changed, 0 withdrawn. 1 left: it waits for review (1).")
    press(tab, "Go ahead")
    assert sorted(each["musicalForm"] == "VARNAM" for each in public(desk).values()) == [False, True, True]
    assert desk.krithi(THIRD.title)["standing"]["review"]["lot"], "it can still be accepted with its lot"
    (decision,) = desk.read("decisions")["items"]
    assert decision["words"] == "edit 3 krithis: musical form “varnam”"
    undo(desk, decision)
    assert public(desk) == before


def test_a_field_is_not_set_without_a_filter_or_for_another_list_than_was_seen(desk):
    bring(desk, EDITION, FIRST, SECOND)
    asked = {"field": "language", "value": "Telugu"}
    desk.do("edits", 409, filter={}, **asked)
    desk.do("edits", 422, filter={"sorce": EDITION}, **asked)
    desk.do("edits", 409, filter={"source": EDITION}, seenTotal=1, **asked)
    assert (
        "no language"
        in desk.do("edits", 422, filter={"source": EDITION}, field="language", value="x")["reasons"][0]
    )
    assert desk.read("decisions")["total"] == 0


def test_the_command_says_what_the_pages_say(settings, tmp_path):
    grantha = Grantha(settings)
    for n, song in enumerate((FIRST, SECOND)):
        (tmp_path / f"song{n}.txt").write_text(text_of(song))
    grantha("import", "--source", EDITION, *tmp_path.glob("song*.txt"))
    asked = "review", "set", "language", "Telugu", "--source", EDITION
    figures = "0 published, 2 changed, 0 withdrawn."
    assert grantha(*asked, "--dry-run").stdout == f"The canon would get: {figures}\n"
    first, then = grantha(*asked).stderr.splitlines()
    assert (first, then[19:]) == (f"The canon would get: {figures}", f"In the canon: {figures}")
    assert {each["lyricVariants"][0]["language"] for each in grantha.export()} == {"te"}
    assert "would change nothing" in grantha("review", "override", FIRST.title, "--withdraw", code=2).stderr


def test_no_rule_publishes_a_krithi_that_a_sample_found_wrong(desk):
    bring(desk, BLOG, FIRST, SECOND)
    read_a_sample(desk, BLOG, wrong=[wrong := desk.krithi(FIRST.title)["id"]])
    assert counts(set_source(desk, BLOG, tier=1)) == (1, 0, 0)
    assert desk.read(f"krithis/{wrong}")["standing"]["review"]["reasons"] == ["a sample found it wrong"]
    assert counts(decide(desk, wrong, action="accept")) == (1, 0, 0)


def test_a_replay_tells_the_curator_service_of_a_wrong_verdict_that_an_earlier_release_stored(desk):
    bring(desk, BLOG, FIRST, SECOND)
    with patch("grantha_application.requests.sampling.verdict", lambda _, *asked: [sampling.read(*asked)]):
        read_a_sample(desk, BLOG, wrong=[wrong := desk.krithi(FIRST.title)["id"]])
    Grantha(desk.store.settings)("replay", "curator")
    assert public(desk) == {}
    assert counts(set_source(desk, BLOG, tier=1)) == (1, 0, 0)
    assert desk.read(f"krithis/{wrong}")["standing"]["review"]["reasons"] == ["a sample found it wrong"]


def test_a_decision_that_takes_a_script_from_a_public_record_says_so_first(desk):
    bring(desk, EDITION, FIRST)
    body = {
        "name": EDITION,
        "tier": 1,
        "public": [],
        "reason": "why",
        "seenVersion": desk.read("sources")["version"],
    }
    asked = desk.post("sources", json=body, headers={"Grantha-Preview": "serious"})
    assert (asked.status_code, asked.json()["effect"]["poorer"]) == (409, 1)
    assert "Of the changed, 1 without a script that it had" in desk.do("sources", **body)["effect"]["summary"]


def test_only_an_admin_moves_a_document_out_from_under_restricted_rights(desk):
    set_source(desk, BLOG, public=[])
    move = {"batch": bring(desk, BLOG, FIRST), "moveTo": EDITION, "reason": "why"}
    assert desk.post("retractions", json=move, headers=bearer("curator")).status_code == 403
    assert counts(desk.do("retractions", **move)["receipt"]) == (1, 0, 0)
