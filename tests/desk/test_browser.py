"""In real Chromium. Any error in its console, such as a breach of the content policy, fails a test."""

import re

from playwright.sync_api import expect

from grantha_contracts.envelope import parse_event
from tests.support.browsing import press, sign_in
from tests.support.command import SAMPLES
from tests.support.desk import LYRIC


def test_from_an_upload_through_review_and_an_edit_to_the_canon(tab, desk):
    sign_in(tab, desk, then="/imports")
    tab.locator("[type=file]").set_input_files(SAMPLES / "thyagaraja-vaibhavam.blogspot.com/bantu-riti.html")
    tab.get_by_label("Source").first.fill("thyagaraja-vaibhavam.blogspot.com")
    press(tab, "Upload")
    expect(tab.locator("h1")).to_contain_text("finished")

    with tab.expect_navigation():
        tab.get_by_role("link", name="Review", exact=True).click()
    with tab.expect_navigation():
        tab.keyboard.press("o")
    expect(tab.frame_locator("iframe").locator("body")).to_contain_text("koluv")
    editor = tab.locator("#edit-text-latin-1")
    editor.locator("summary").click()
    editor.locator("textarea").fill("baNTu rIti <b>koluvu</b>")
    editor.get_by_role("button", name="Preview").click()
    expect(editor.locator("ins")).to_have_text("baNTu rIti <b>koluvu</b>")
    press(tab, "Save", editor)
    with tab.expect_navigation():
        tab.keyboard.press("a")
    expect(tab.locator("main")).to_contain_text("Nothing waits here")

    (published,) = (parse_event(message.value).data for message in desk.store.log.read(["canon"]))
    lyric = published.composition.lyric_variants[0]
    assert (lyric.sections[0].text, lyric.attribution.curator) == ("baNTu rIti <b>koluvu</b>", "a curator")
    assert published.approval.signature.author == "a curator"

    tab.goto(f"{desk.url}/krithis/{published.krithi_id}")
    expect(tab.locator("#lyric")).to_contain_text("<b>koluvu</b>")
    tab.get_by_role("link", name="Kannada").click()
    expect(tab.locator("#lyric .verse").first).to_have_attribute("lang", "te-Knda")


def test_a_split_a_merge_and_an_override(tab, desk):
    desk.upload_samples()
    sign_in(tab, desk, then=f"/review/{desk.krithi('maha ganapatim')['id']}")
    expect(tab.locator(".side-by-side thead th")).to_have_count(4)
    tab.get_by_role("checkbox", name="karnatik.com").check()
    press(tab, "Split")
    expect(tab.locator(".side-by-side thead th")).to_have_count(3)
    assert desk.read("krithis")["total"] == 4

    tab.get_by_label("Krithi to merge with").fill("maha ganapatim")
    press(tab, "Merge", sure=True)
    expect(tab.locator(".side-by-side thead th")).to_have_count(4)
    assert desk.read("krithis")["total"] == 3

    tab.get_by_text("Override the vote").click()
    tab.get_by_label("Sections, in order").fill("pallavi, anupallavi")
    tab.locator("#override").get_by_label("Why").fill("As it is taught")
    press(tab, "Override")
    assert desk.krithi("maha ganapatim")["proposal"]["vote"]["winner"] == ["PALLAVI", "ANUPALLAVI"]


def test_a_typed_krithi_waits_for_its_ragas_alias_and_a_stale_decision_shows_what_changed(tab, desk):
    sign_in(tab, desk, then="/transcribe")
    typed = {
        "short name": "a-book",
        "Citation": "A Book, p. 4",
        "Composer": "Dikshitar",
        "Raga": "Lakshmipriya",
    }
    for label, value in {**typed, "Lyric": LYRIC}.items():
        tab.get_by_label(label).fill(value)
    tab.get_by_label("Title", exact=True).fill("SrI varalakshmi")
    press(tab, "Add the witness")
    tab.goto(desk.url + tab.get_by_role("link", name="śrī varalak").get_attribute("href"))
    expect(tab.locator(".callout.bad")).to_contain_text("the raga Lakshmipriya is not resolved")
    expect(tab.locator(".facsimile")).to_contain_text("A Book, p. 4")

    other = tab.context.new_page()
    other.goto(f"{desk.url}/names")
    other.get_by_label("Known name").fill("Sri")
    press(other, "Make it an alias")
    expect(other.locator("main")).to_contain_text("Every name is resolved")

    tab.keyboard.press("a")
    expect(tab.locator("dialog")).to_contain_text(re.compile("changed since you saw it.*Lakshmipriya.*Sri"))
    press(tab, "Load it again")
    press(tab, "Accept")
    assert desk.krithi("varalakshmi")["state"] == "published"


def test_a_bulk_decision_shows_its_count_and_asks_about_low_votes(tab, desk):
    header = "Composer: Dikshitar\nRaga: Sri\n"
    desk.upload("", a_txt=header + LYRIC, b_txt=f"{header}pallavi\nvAtApi gaNapatiM bhajEhaM vAraNAsyaM")
    sign_in(tab, desk, then="/queue")
    tab.get_by_label("Select all").check()
    tab.get_by_role("button", name="Accept 2").click()
    for question in ("The vote is LOW on 2 of these 2", "would get: 2 published"):
        expect(tab.locator("dialog")).to_contain_text(question)
        tab.get_by_role("button", name="Go ahead").click()
    expect(tab.locator("#notice")).to_contain_text("2 decided")


def test_a_sources_text_runs_nothing_in_the_page_or_in_its_snapshot(tab, desk):
    attack = "<img src=/nowhere onerror=document.title='ran'>"
    lyric = LYRIC.replace("\n", "<br>")
    title = f"<h1>varalakshmi {attack.replace('<', '&lt;')}</h1>"
    page = f"<html><script>top.document.title='ran'</script>{attack}{title}{lyric}</html>"
    desk.upload("", a_html=page)
    sign_in(tab, desk, then=f"/review/{desk.krithi('varalakshmi')['id']}")
    expect(tab.frame_locator("iframe").locator("h1")).to_contain_text("<img")
    assert tab.title() != "ran" and tab.locator("main img").count() == 0


def test_each_lines_role_is_shown_beside_the_source(tab, desk):
    desk.upload("", a_txt=f"varalakshmi\nRaga: Sri\n{LYRIC}")
    sign_in(tab, desk, then=f"/review/{desk.krithi('varalakshmi')['id']}")
    tab.get_by_text("How each line was read").click()
    expect(tab.locator(".explanation tr.header")).to_contain_text("it states a field")
    expect(tab.locator(".explanation tr.lyric")).to_have_count(2)
