"""Sampling, rulings and undoing, in Chromium and at the command."""

import json
from itertools import islice

from playwright.sync_api import expect

from grantha_application.services import service_class
from grantha_runtime.operations.rebuild import rebuild
from tests.support.browsing import press, sign_in
from tests.support.command import Grantha
from tests.support.desk import LYRIC
from tests.support.invented import works, write_book
from tests.support.pipeline import Pipeline

LOT = "lyrics.example"


def upload_a_book(desk, tmp_path, size):
    desk.upload(LOT, book_pdf=write_book(tmp_path / "book.pdf", islice(works(3), size)).read_bytes())


def canon(desk, **query):
    return desk.get(f"{desk.url}/v1/krithis", params={"limit": 200} | query).json()["items"]


def test_a_lot_is_sampled_accepted_and_undone_and_a_rebuild_keeps_each_step(tab, desk, tmp_path):
    upload_a_book(desk, tmp_path, 64)
    sign_in(tab, desk, then="/queue")
    with tab.expect_navigation():
        tab.get_by_role("link", name="pass every check").click()
    press(tab, "Draw a sample")
    (sample,) = desk.read("samples")
    drawn, members = sample["draw"]["drawn"], sample["draw"]["members"]
    assert len(drawn) < len(members)
    for krithi_id in drawn[2:]:
        desk.do(f"samples/{sample['id']}/verdicts", krithiId=krithi_id, isRight=True)
    desk.do(f"samples/{sample['id']}/accept", 409)
    with tab.expect_navigation():
        tab.get_by_role("link", name="Read the next").click()
    expect(tab.locator(".facsimile img").first).to_be_visible()
    press(tab, "Right")
    press(tab, "Right")
    expect(tab.locator("main")).to_contain_text("under 5% wrong, with 95% confidence")
    press(tab, "Accept the lot", sure=True)
    desk.settle()
    rebuild(desk.store, service_class("projector"))
    assert {each["id"] for each in canon(desk, assurance="read")} == set(drawn)
    assert {each["id"] for each in canon(desk, assurance="sampled")} == members.keys() - drawn
    tab.reload()
    press(tab, "Undo for the whole lot", sure=True)
    desk.settle()
    assert (canon(desk), desk.read("lots")[0]["krithis"]) == ([], len(members))


def test_a_fault_refuses_the_lot_and_names_its_reader(tab, desk, tmp_path):
    upload_a_book(desk, tmp_path, 45)
    sample_id = desk.do("samples", lot=LOT, seed=1)["correlationId"]
    sign_in(tab, desk, then=f"/lots/{sample_id}/next")
    tab.get_by_role("button", name="Wrong").click()
    expect(tab.locator("dialog")).to_contain_text("Say what is wrong")
    tab.get_by_role("button", name="Close").click()
    tab.get_by_label("Fault").fill("a line is lost")
    press(tab, "Wrong")
    expect(tab.locator("main")).to_contain_text("The lot stays")
    expect(tab.locator("main")).to_contain_text("a line is lost")
    desk.do(f"samples/{sample_id}/accept", 409)


def song(work, sections):
    return "\n".join([work.title, *work.lines[:sections]]).encode()


def test_a_ruling_holds_for_later_imports_until_it_is_withdrawn(tab, desk):
    def last_sections():
        return [desk.krithi(work.title)["composition"]["sections"][-1]["type"] for work in songs]

    songs = list(islice(works(4), 3))
    desk.upload(LOT, short_txt=song(songs[0], 10), whole_txt=song(songs[1], 99))
    sign_in(tab, desk, then="/rulings")
    tab.get_by_label("Only in the works of").fill("Dikshitar")
    press(tab, "Rule, and vote again")
    desk.upload(LOT, later_txt=song(songs[2], 10))
    rebuild(desk.store, service_class("projector"))
    assert last_sections() == ["SAMASHTI_CHARANAM", "CHARANAM", "SAMASHTI_CHARANAM"]
    assert desk.krithi(songs[1].title)["composition"]["sections"][1]["type"] == "ANUPALLAVI"
    press(tab, "Withdraw")
    desk.settle()
    assert last_sections() == ["ANUPALLAVI", "CHARANAM", "ANUPALLAVI"]


def test_enrichments_are_accepted_by_method_at_the_command_and_undone_after_a_full_rebuild(store):
    Pipeline(store).import_samples("guruguha.org")
    grantha = Grantha(store.settings)
    sample = json.loads(grantha("review", "sample", "deity by", "--json").stdout)
    grantha("review", "verdict", sample["id"][:8], *sample["draw"]["drawn"])
    grantha("review", "accept-lot", sample["id"])
    assert {(each["deity"], len(each["lyricVariants"]), len(each["tags"])) for each in grantha.export()} == {
        ("Ganesha", 1, 0)
    }
    grantha("rebuild", "--all")
    grantha("review", "undo-lot", sample["id"])
    assert [each["deity"] for each in grantha.export("--assurance", "rule")] == [None, None]


def test_a_later_samples_fault_holds_and_an_undoing_reaches_what_was_withdrawn(desk, tmp_path):
    upload_a_book(desk, tmp_path, 3)

    def read(*, faults):
        sample = desk.read(f"samples/{desk.do('samples', lot=LOT)['correlationId']}")
        for at, krithi_id in enumerate(sorted(sample["draw"]["drawn"])):
            desk.do(
                f"samples/{sample['id']}/verdicts", krithiId=krithi_id, isRight=at >= faults, reason="a line"
            )
        return f"samples/{sample['id']}", min(sample["draw"]["drawn"])

    (first, _), (second, wrong) = read(faults=0), read(faults=1)
    desk.do(f"{first}/accept")
    assert (desk.read("reviews")["total"], desk.read(f"krithis/{wrong}")["state"]) == (1, "in_review")
    wrong = max(desk.read(second)["draw"]["drawn"])
    desk.do(
        f"krithis/{wrong}/decisions",
        action="withdraw",
        seenVersion=desk.read(f"krithis/{wrong}")["standingVersion"],
    )
    desk.do(f"{first}/undo")
    assert (desk.read("reviews")["total"], desk.read("lots")[0]["krithis"]) == (3, 2)


def test_the_names_that_wait_are_found_without_reading_every_krithi(desk):
    desk.upload_samples()
    desk.upload("blog.example", a_txt=f"Raga: Nosuch\nTala: Neither\n{LYRIC}")
    with desk.store.connect("projector") as db:
        db.execute("SET enable_seqscan = off")
        plan = " ".join(line for (line,) in db.execute("EXPLAIN SELECT * FROM unresolved_names"))
        waiting = set(db.execute("SELECT kind, printed FROM unresolved_names WHERE status = 'unknown'"))
    assert "Seq Scan" not in plan and "memberships_key_idx" in plan
    assert {("raga", "Nosuch"), ("tala", "Neither")} <= waiting
