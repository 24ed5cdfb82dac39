"""Nothing that a curator types is lost, and what a curator decides can be taken back."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browsing import press, sign_in
from tests.support.desk import LYRIC, OTHER_LYRIC

SONG = f"varalakshmi\nComposer: Dikshitar\nRaga: Sri\nTala: Adi\n{LYRIC}"


@pytest.fixture
def reviewing(tab, desk):
    desk.upload("blog.example", a_txt=SONG)
    sign_in(tab, desk, then=f"/review/{desk.krithi('varalakshmi')['id']}")
    return tab


def correct(tab, section, text):
    editor = tab.locator(f"#edit-text-latin-{section}")
    editor.locator("summary").click()
    editor.locator("textarea").fill(text)
    return editor


def texts(desk):
    return [
        each["text"] for each in desk.krithi("varalakshmi")["composition"]["lyricVariants"][0]["sections"]
    ]


def test_a_second_correction_outlives_a_save_a_reload_and_an_acceptance(reviewing, desk):
    tab = reviewing
    correct(tab, 2, "bhAvaja janaka second")
    tab.keyboard.press("Escape")
    press(tab, "Save", correct(tab, 1, "SrI varalakshmi first"))
    tab.reload()
    tab.get_by_role("button", name="Accept").click()
    expect(tab.locator("dialog")).to_contain_text("You have not saved: anupallavi")
    press(tab, "Go ahead")
    tab.goto(f"{desk.url}/review/{desk.krithi('varalakshmi')['id']}")
    tab.locator("#drafts").get_by_role("button", name="Show").click()
    press(tab, "Save", tab.locator("#edit-text-latin-2"))
    assert texts(desk) == ["SrI varalakshmi first", "bhAvaja janaka second"]
    expect(tab.locator("#drafts")).to_have_count(0)


def test_a_draft_says_so_if_another_has_corrected_its_text(reviewing, desk):
    correct(reviewing, 1, "SrI varalakshmi mine")
    desk.decide("varalakshmi", "edits", field="text", sectionOrder=1, value="SrI varalakshmi theirs")
    reviewing.reload()
    expect(reviewing.locator("#edit-text-latin-1 form .draft")).to_contain_text("SrI varalakshmi theirs")
    press(reviewing, "Discard")
    expect(reviewing.locator("#edit-text-latin-1 textarea")).to_have_value("SrI varalakshmi theirs")


def test_a_stray_r_asks_and_a_decision_is_undone_where_it_was_made(reviewing, desk):
    tab, page = reviewing, reviewing.url
    tab.keyboard.press("r")
    expect(tab.locator("dialog")).to_contain_text("Reject?")
    tab.keyboard.press("Enter")
    assert desk.krithi("varalakshmi")["state"] == "in_review"
    for button, state in (("Reject", "rejected"), ("Accept", "published")):
        press(tab, button)
        assert desk.krithi("varalakshmi")["state"] == state
        press(tab, "Undo", tab.locator("#notice"), sure=state == "published")
        assert (tab.url, desk.krithi("varalakshmi")["state"]) == (page, "in_review")
    expect(tab.get_by_role("button", name="Undo “")).to_have_count(0)


def test_every_kind_of_decision_is_undone_to_what_stood_before(desk):
    desk.upload_samples()
    desk.upload("blog.example", a_txt=SONG.replace("Raga: Sri", "Raga: Lakshmipriya"))

    def now():
        krithis = [desk.read(f"krithis/{each['id']}") for each in desk.read("krithis")["items"]]
        return desk.read("sources")["rules"], {
            each["id"]: (each["state"], each["composition"], each["standing"]["enrichment"])
            for each in krithis
        }

    maha, bantu = desk.krithi("maha ganapatim"), desk.krithi("bantu")["id"]
    chosen = lambda: [{"id": bantu, "seenVersion": desk.krithi("bantu")["standingVersion"]}]  # noqa: E731
    tier = {
        "name": "karnatik.com",
        "tier": 1,
        "reason": "why",
        "seenVersion": desk.read("sources")["version"],
    }
    decisions = [
        lambda: desk.decide("maha ganapatim", action="withdraw"),
        lambda: desk.decide("maha ganapatim", action="accept-enrichment"),
        lambda: desk.decide("maha ganapatim", "edits", field="title", value="Another"),
        lambda: desk.decide("bantu", "override", sections=["PALLAVI", "CHARANAM"], reason="why"),
        lambda: desk.do("reviews/bulk", action="accept", krithis=chosen(), confirmLow=True),
        lambda: desk.do("names", verdict="alias", kind="raga", name="Lakshmipriya", meaning="Sri"),
        lambda: desk.do("rulings", source="guruguha.org", heading="PALLAVI", means="CHARANAM"),
        lambda: desk.do("sources", **tier),
        lambda: desk.decide(
            "maha ganapatim", "split", witnessIds=[maha["composition"]["witnesses"][-1]["id"]]
        ),
        lambda: desk.decide("varalakshmi", "judgements", otherId=bantu, judgement="same"),
    ]
    before = now()
    for number, decide in enumerate(decisions):
        receipt = decide()
        assert receipt["canBeUndone"] and (now() != before or number == 6), number
        desk.do(f"decisions/{receipt['correlationId']}/undo")
        assert now() == before, number
        desk.do(f"decisions/{receipt['correlationId']}/undo", 409)


def test_two_typed_krithis_may_share_a_title_and_each_can_be_corrected(tab, desk):
    typed = {"source": "Book I/II", "citation": "p. 4", "title": "kriti", "composer": "Dikshitar"}
    for lyric in (LYRIC, OTHER_LYRIC, f"{LYRIC} sadA"):
        desk.do("transcriptions", **typed, lyric=lyric)
    assert desk.read("krithis")["total"] == 2
    sign_in(tab, desk, then=f"/review/{(krithi_id := desk.krithi('varalakshmi')['id'])}")
    tab.get_by_role("link", name="Correct what was typed").click()
    expect(tab.get_by_label("Lyric")).to_have_value(f"{LYRIC} sadA")
    tab.get_by_label("Title", exact=True).fill("SrI varalakshmi")
    tab.get_by_label("Citation").fill("p. 5")
    press(tab, "Save the correction")
    desk.settle()
    record = desk.read(f"krithis/{krithi_id}")["composition"]
    assert (record["title"], [each["citation"] for each in record["witnesses"]]) == (
        "SrI varalakshmi",
        ["p. 5"],
    )

    name = record["witnesses"][0]["sourceName"]
    desk.do("sources", name=name, tier=2, reason="A good book", seenVersion=desk.read("sources")["version"])
    assert desk.read(f"krithis/{krithi_id}")["composition"]["witnesses"][0]["sourceTier"] == 2


def test_a_fault_is_told_beside_its_field_in_plain_words(reviewing):
    tab = reviewing
    tab.get_by_text("Override the vote").click()
    tab.get_by_label("Sections, in order").fill("pallavi, chorus")
    tab.locator("#override").get_by_label("Why").fill("As taught")
    tab.get_by_role("button", name="Override").click()
    expect(tab.locator("[name=sections] + .fault")).to_contain_text("'CHORUS' is not one of 'PALLAVI'")
    expect(tab.locator("#override").get_by_label("Why")).to_have_value("As taught")
    tab.locator("#edit-tala summary").click()
    tab.locator("#edit-tala [name=value]").fill("Waltz")
    tab.locator("#edit-tala").get_by_role("button", name="Save").click()
    expect(tab.locator("#edit-tala [name=value] + .fault")).to_contain_text("the tala 'Waltz' is unknown")


def test_after_signing_out_neither_back_nor_the_old_cookie_shows_anything(reviewing, desk):
    tab, page = reviewing, reviewing.url
    cookies = {each["name"]: each["value"] for each in tab.context.cookies()}
    assert "no-store" in httpx.get(page, cookies=cookies, trust_env=False).headers["cache-control"]
    press(tab, "Sign out")
    tab.go_back()
    expect(tab.get_by_role("button", name="Sign in")).to_be_visible()
    assert httpx.get(page, cookies=cookies, trust_env=False).status_code == 303
