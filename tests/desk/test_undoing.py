"""Undoing strikes one decision out, whatever has happened since."""

import pytest
from playwright.sync_api import expect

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
    undo,
)
from tests.support.desk import bearer

FIRST, SECOND, THIRD, *_ = SONGS


def id_of(desk, song):
    return desk.krithi(song.title)["id"]


def test_undoing_a_lot_keeps_in_the_canon_what_was_there_before_it(desk):
    bring(desk, EDITION, FIRST, SECOND)
    set_source(desk, EDITION, tier=3)
    before = public(desk)
    sample = read_a_sample(desk, EDITION)
    assert counts(desk.do(f"{sample}/accept")) == (0, 2, 0)
    assert counts(desk.do(f"{sample}/undo")) == (0, 2, 0)
    assert public(desk) == before != {}


def test_an_undone_lot_stays_undone_when_a_members_retraction_is_undone(desk):
    batch, _ = bring(desk, BLOG, FIRST), bring(desk, BLOG, SECOND)
    sample = read_a_sample(desk, BLOG)
    desk.do(f"{sample}/accept")
    desk.do("retractions", batch=batch, reason="a wrong file")
    desk.do(f"{sample}/undo")
    desk.do("retractions", batch=batch, undo=True)
    assert (public(desk), desk.read("reviews")["total"]) == ({}, 2)


def test_an_undone_lot_stays_undone_when_a_members_merge_is_undone(desk):
    bring(desk, BLOG, FIRST, SECOND)
    sample = read_a_sample(desk, BLOG)
    accepted = desk.do(f"{sample}/accept")
    ids = [id_of(desk, FIRST), id_of(desk, SECOND)]
    decide(desk, ids[0], "judgements", otherId=ids[1], judgement="same")
    (merged,) = (each for each in ids if not desk.read(f"krithis/{each}")["proposal"])
    decide(desk, merged, action="accept")
    undo(desk, accepted)
    desk.do(f"krithis/{merged}/unmerge")
    assert (public(desk), desk.read("reviews")["total"]) == ({}, 2)


def test_undoing_the_merge_of_two_waiting_duplicates_leaves_both_waiting(tab, desk):
    desk.upload(
        EDITION,
        a_txt="\n".join([FIRST.title, *FIRST.lines]),
        b_txt="\n".join([FIRST.title, "Composer: Tyagaraja", *FIRST.lines[1:]]),
    )
    (pair,) = desk.read("duplicates")["items"]
    first, second = (each["id"] for each in pair["krithis"])
    assert public(desk) == {}
    decide(desk, first, "judgements", otherId=second, judgement="same")
    sign_in(tab, desk, then=f"/krithis/{first}")
    press(tab, "Undo the merge", sure=True)
    desk.settle()
    assert (public(desk), desk.read("duplicates")["total"], desk.read("reviews")["total"]) == ({}, 1, 2)


def test_undoing_a_tier_change_withdraws_what_it_published_and_keeps_later_rights(desk):
    bring(desk, BLOG, FIRST)
    raised = set_source(desk, BLOG, tier=1)
    bring(desk, BLOG, SECOND)
    bring(desk, EDITION, THIRD)
    set_source(desk, BLOG, public=["meaning"])
    assert len(public(desk)) == 3
    assert counts(undone := undo(desk, raised)) == (0, 0, 2)
    assert [*public(desk)] == [id_of(desk, THIRD)]
    (blog,) = (each for each in desk.read("sources")["rules"]["sources"] if each["name"] == BLOG)
    assert (blog["tier"], blog["public"]) == (5, ["meaning"])
    assert counts(undo(desk, undone)) == (2, 0, 0)


def test_the_witnesses_that_were_not_ticked_stay_the_krithi(desk):
    blogs = [f"blog{n}.example" for n in range(3)]
    for n, source in enumerate((EDITION, "karnatik.com", *blogs)):
        bring(desk, source, FIRST, last=" sadA" * n)
    krithi = desk.krithi(FIRST.title)
    decide(desk, krithi["id"], "edits", field="alternateTitle", value="Another name")
    decide(desk, krithi["id"], action="accept")
    before = public(desk)
    ticked = [each["id"] for each in before[krithi["id"]]["witnesses"] if each["sourceName"] in blogs]
    split = decide(desk, krithi["id"], "split", witnessIds=ticked)
    (record,) = public(desk).values()
    assert [*public(desk)] == [krithi["id"]]
    assert [each["sourceName"] for each in record["witnesses"]] == [EDITION, "karnatik.com"]
    assert (record["alternateTitle"], desk.read(f"krithis/{krithi['id']}")["standing"]["review"]) == (
        "Another name",
        None,
    )
    undo(desk, split)
    assert (public(desk), desk.read("krithis")["total"]) == (before, 1)
    others = [each["id"] for each in before[krithi["id"]]["witnesses"] if each["id"] not in ticked]
    decide(desk, krithi["id"], "split", witnessIds=others)
    assert {each["id"] for each in desk.read(f"krithis/{krithi['id']}")["composition"]["witnesses"]} == {
        *ticked
    }


def test_undoing_a_split_says_first_and_afterwards_that_it_drops_the_edits_of_what_was_split_off(desk):
    bring(desk, EDITION, FIRST)
    bring(desk, BLOG, FIRST, last=" sadA")
    krithi = desk.krithi(FIRST.title)
    decide(desk, krithi["id"], "edits", field="alternateTitle", value="One that stays")
    before = public(desk)
    split = decide(desk, krithi["id"], "split", witnessIds=[krithi["composition"]["witnesses"][1]["id"]])
    (parted,) = {each["id"] for each in desk.read("krithis")["items"]} - {krithi["id"]}
    for field, value in (("temple", "Tiruvarur"), ("title", "Another song")):
        decide(desk, parted, "edits", field=field, value=value)

    route = f"decisions/{split['correlationId']}/undo"
    asked = desk.post(route, json={}, headers={"Grantha-Preview": "serious"})
    assert (asked.status_code, asked.json()["effect"]["droppedEdits"]) == (409, 2)
    undone = undo(desk, split)
    for answer in (asked.json(), undone):
        assert "Edits dropped with a krithi that was split off: 2." in answer["effect"]["summary"]
    assert public(desk) == before
    assert undo(desk, undone)["effect"]["droppedEdits"] == 0
    assert desk.read(f"krithis/{parted}")["composition"]["temple"] == "Tiruvarur"


def test_an_acceptance_is_of_the_whole_record_again_when_a_witness_that_it_lost_is_merged_back(desk):
    bring(desk, BLOG, FIRST)
    bring(desk, "other.example", FIRST, last=" sadA")
    krithi = desk.krithi(FIRST.title)
    decide(desk, krithi["id"], action="accept")
    before = public(desk)
    decide(desk, krithi["id"], "split", witnessIds=[krithi["composition"]["witnesses"][1]["id"]])
    assert len(public(desk)[krithi["id"]]["witnesses"]) == 1
    (parted,) = {each["id"] for each in desk.read("krithis")["items"]} - {krithi["id"]}
    bring(desk, BLOG, FIRST, last=" guruguha")
    decide(desk, krithi["id"], "judgements", otherId=parted, judgement="same")
    assert public(desk) == before


def test_an_old_edit_is_undone_from_the_list_of_decisions_and_the_later_ones_stay(tab, desk):
    bring(desk, EDITION, FIRST)
    krithi_id = id_of(desk, FIRST)
    for field, value in (("temple", "Tiruvarur"), ("alternateTitle", "One"), ("alternateTitle", "Two")):
        decide(desk, krithi_id, "edits", field=field, value=value)
    sign_in(tab, desk, then="/decisions")
    press(tab, "Undo", tab.locator("form", has_text="temple “Tiruvarur”"), sure=True)
    expect(tab.locator("#notice")).to_contain_text("0 published, 1 changed, 0 withdrawn")
    expect(tab.locator("form", has_text="temple “Tiruvarur”").last).to_contain_text("undone")
    tab.goto(f"{desk.url}/krithis/{krithi_id}")
    press(tab, "Undo", tab.locator("form", has_text="alternate title").first, sure=True)
    record = public(desk)[krithi_id]
    assert (record["temple"], record["alternateTitle"]) == (None, "One")


def test_undoing_the_edit_that_made_a_krithi_publishable_takes_it_out(desk):
    bring(desk, BLOG, FIRST, raga="Nosuchraga")
    mended = decide(desk, id_of(desk, FIRST), "edits", field="raga", value="Todi")
    decide(desk, id_of(desk, FIRST), action="accept")
    assert counts(undo(desk, mended)) == (0, 0, 1)
    assert "unpublishable" in desk.krithi(FIRST.title)["standing"]["review"]["causes"]


@pytest.mark.parametrize("how", [{"moveTo": BLOG}, {}], ids=["a move", "a retraction"])
def test_undoing_gives_a_document_back_to_its_source_and_its_krithi_to_the_canon(desk, how):
    batch = bring(desk, EDITION, FIRST)
    before = public(desk)
    receipt = desk.do("retractions", batch=batch, reason="why", **how)["receipt"]
    assert (counts(receipt), counts(undo(desk, receipt)), public(desk)) == ((0, 0, 1), (1, 0, 0), before)


def test_only_an_admin_undoes_a_change_of_the_rules_or_its_undoing(desk):
    raised = set_source(desk, BLOG, tier=1)
    as_curator = {"headers": bearer("curator"), "json": {}}
    assert desk.post(f"decisions/{raised['correlationId']}/undo", **as_curator).status_code == 403
    assert desk.post(f"decisions/{undo(desk, raised)['correlationId']}/undo", **as_curator).status_code == 403


def test_the_command_lists_decisions_and_undoes_any_of_them_after_a_rebuild(settings, tmp_path):
    grantha = Grantha(settings)
    (song := tmp_path / "song.txt").write_text("\n".join([FIRST.title, *FIRST.lines]))
    grantha("import", "--source", BLOG, song)
    grantha("review", "accept", FIRST.title)
    grantha("review", "edit", FIRST.title, "temple", "Tiruvarur")
    grantha("rebuild", "--all")
    _, edit, accept = grantha("decisions").stdout.splitlines()
    assert f"edit “{FIRST.title}”: temple “Tiruvarur”" in edit
    assert "would get: 0 published, 0 changed, 1 withdrawn" in grantha("undo", accept[:8], "--dry-run").stdout
    assert len(grantha.export()) == 1
    assert "In the canon: 0 published, 0 changed, 1 withdrawn" in grantha("undo", accept[:8]).stderr
    assert [(each["state"], each["temple"]) for each in grantha.export("--all")] == [
        ("in_review", "Tiruvarur")
    ]
    assert "undone already" in grantha("undo", accept[:8], code=2).stderr


def test_undoing_a_tier_change_keeps_what_a_rule_approved_meanwhile_without_that_source(desk):
    raised = set_source(desk, BLOG, tier=4)
    bring(desk, EDITION, FIRST)
    bring_with_a_line_moved(desk, FIRST)
    before = public(desk)
    assert (counts(undo(desk, raised)), public(desk)) == ((0, 0, 0), before) and before


def test_a_lot_that_is_undone_for_one_krithi_can_still_be_undone_for_the_rest(desk):
    bring(desk, BLOG, FIRST, SECOND)
    accepted = desk.do(f"{read_a_sample(desk, BLOG)}/accept")
    decide(desk, id_of(desk, FIRST), action="undo")
    own, lot = desk.read("decisions")["items"]
    assert (own["words"], lot["isUndone"]) == (f"undo for “{FIRST.title}”: {lot['words']}", False)
    assert counts(undone := undo(desk, accepted)) == (0, 0, 1)
    assert "Draw a new sample" in undo(desk, undone, 409)["detail"]


def test_the_list_of_decisions_names_what_each_is_about(desk):
    batch = bring(desk, EDITION, FIRST, SECOND)
    undo(desk, set_source(desk, BLOG, tier=2))
    desk.do("retractions", batch=batch, moveTo=BLOG, reason="why")
    decide(desk, id_of(desk, FIRST), "judgements", otherId=id_of(desk, SECOND), judgement="different")
    judged, moved, *of_rules = (each["words"] for each in desk.read("decisions")["items"])
    assert FIRST.title in judged and SECOND.title in judged
    assert moved in (f"move to {BLOG}: song{n}.txt, and 1 more" for n in (0, 1))
    assert of_rules == [f"undo: change the tier of {BLOG} to 2", f"change the tier of {BLOG} to 2"]


def test_the_id_comes_back_from_an_undone_split_even_if_those_that_stayed_are_retracted(desk):
    batch, _ = bring(desk, "karnatik.com", FIRST), bring(desk, EDITION, FIRST, last=" sadA")
    krithi = desk.krithi(FIRST.title)
    split = decide(desk, krithi["id"], "split", witnessIds=[krithi["composition"]["witnesses"][0]["id"]])
    desk.do("retractions", batch=batch, reason="why")
    undo(desk, split)
    assert [*public(desk)] == [krithi["id"]]


def test_a_restored_krithi_is_not_published_under_a_tier_that_was_undone_meanwhile(desk):
    raised = set_source(desk, BLOG, tier=1)
    batch = bring(desk, BLOG, FIRST)
    desk.do("retractions", batch=batch, reason="why")
    undo(desk, raised)
    desk.do("retractions", batch=batch, undo=True)
    assert (public(desk), desk.read("reviews")["total"]) == ({}, 1)
