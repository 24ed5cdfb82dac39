"""A curator puts a record right: in real Chromium, through the API and with the command."""

import gzip
import json

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browsing import press, sign_in
from tests.support.command import Grantha
from tests.support.desk import open_desk
from tests.support.stanzas import A, B, C, D, E

HEADER = "vātāpi gaṇapatiṁ\nComposer: Dikshitar\nRaga: Hamsadhvani\nTala: Adi\n"
KANNADA = "ಪಲ್ಲವಿ\nವಾತಾಪಿ ಗಣಪತಿಂ ಭಜೇ\nವಾರಣಾಸ್ಯಂ ವರಪ್ರದಂ\nಚರಣ\nಭೂತಾದಿ ಸಂಸೇವಿತ ಚರಣಂ\nಭೂತ ಭೌತಿಕ ಪ್ರಪಂಚ ಭರಣಂ"
NOTATED = (
    f"{HEADER}Pallavi:\n{A}\nPallavi:\n"
    + "; G\t; R\tS ;\tN P |\tS R\tG R\tS ;\t; ; ||\n  vA\t  tA\tpi\tgaNa\tpatiM\tbha\tjE\n" * 3
)
THEIRS = f"{D} bharaṇaṁ"


def song(**stanzas):
    return HEADER + "\n".join(f"{name}\n" + "\n".join(lines) for name, lines in stanzas.items())


def stanzas_of(record, script="latin"):
    lyric = next(each for each in record["lyricVariants"] if each["primary"] and each["script"] == script)
    types = {each["order"]: each["type"].lower() for each in record["sections"]}
    return [(types[each["sectionOrder"]], each["text"].split("\n")) for each in lyric["sections"]]


def public(desk):
    url = f"{desk.url}/v1/krithis/{desk.krithi('vatapi')['id']}"
    return httpx.get(url, trust_env=False).raise_for_status().json()["composition"]


def review(tab, desk, words="vatapi"):
    sign_in(tab, desk, then=f"/review/{desk.krithi(words)['id']}")


def step(tab, name, count):
    tab.get_by_role("button", name=name).click()
    expect(tab.locator("#steps li")).to_have_count(count)


@pytest.mark.parametrize("width", [1440, 390])
def test_a_lyric_is_rearranged_previewed_kept_over_a_reload_and_saved_as_one_decision(tab, desk, width):
    desk.upload("blog.example", a_txt=song(pallavi=[A], anupallavi=[B, C, D], charanam=[E]))
    tab.set_viewport_size({"width": width, "height": 900})
    review(tab, desk)
    tab.get_by_role("button", name="Rearrange").click()
    tab.get_by_role("button", name=B).click()
    step(tab, "↑ Up", 1)
    step(tab, "Madhyamakala from here", 2)
    tab.get_by_role("button", name=D).click()
    step(tab, "Start a section here", 3)
    tab.get_by_label("Type of section 3").select_option("CHITTASWARAM")
    expect(tab.locator("#steps li")).to_have_count(4)
    step(tab, "Move section 3 down", 5)
    step(tab, "Join section 3 to the one above", 6)
    step(tab, "Step back", 5)
    tab.get_by_role("button", name="Add a section as number 5").click()
    tab.get_by_label("Its words").last.fill("<b>śrī</b> guruguha")
    tab.reload()
    expect(tab.locator(".part").last).to_contain_text("<b>śrī</b> guruguha")
    assert desk.krithi("vatapi")["standing"]["edits"] == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= width

    press(tab, "Save", tab.locator("#saving"))
    record = desk.krithi("vatapi")["composition"]
    assert stanzas_of(record) == [
        ("pallavi", [A, B]),
        ("anupallavi", [C]),
        ("charanam", [E]),
        ("chittaswaram", [D]),
        ("charanam", ["<b>śrī</b> guruguha"]),
    ]
    assert record["lyricVariants"][0]["sections"][0]["madhyamakalaLine"] == 1
    expect(tab.locator("#drafts")).to_have_count(0)
    press(tab, "Undo", tab.locator("#notice"))
    assert desk.krithi("vatapi")["standing"]["edits"] == []


def test_unsaved_changes_are_not_made_on_a_lyric_that_has_changed_since(tab, desk):
    desk.upload("blog.example", a_txt=song(pallavi=[A], anupallavi=[C], charanam=[E]))
    review(tab, desk)
    tab.get_by_role("button", name="Rearrange").click()
    tab.get_by_role("region", name="Section 2").get_by_role("button", name="Remove").click()
    expect(tab.locator("#steps li")).to_have_count(1)
    desk.decide("vatapi", "edits", field="moveSection", sectionOrder=3, toSection=2)
    tab.get_by_role("button", name="Move section 1 down").click()
    expect(tab.locator("#refusal")).to_contain_text("It has changed since you saw it")
    tab.reload()
    expect(tab.locator("#drafts")).to_contain_text(f"removal of “{C}”")
    expect(tab.locator("#workbench")).to_be_hidden()


def test_an_anupallavi_that_an_override_adds_is_filled_without_touching_the_public_charanam(tab, desk):
    desk.upload("blog.example", a_txt=song(pallavi=[A], charanam=[E]))
    desk.decide("vatapi", action="accept")
    desk.decide("vatapi", "override", sections=["PALLAVI", "ANUPALLAVI", "CHARANAM"], reason="As taught")
    review(tab, desk)
    assert tab.locator("#proposal").bounding_box()["y"] < tab.locator("#differences").bounding_box()["y"]
    editor = tab.locator("#edit-text-latin-2")
    editor.locator("summary").click()
    editor.locator("textarea").fill(C)
    editor.get_by_role("button", name="Preview").click()
    expect(editor).to_contain_text("waits with the change")
    press(tab, "Save", editor)
    assert stanzas_of(public(desk)) == [("pallavi", [A]), ("charanam", [E])]
    expect(tab.locator("main")).not_to_contain_text("has no place")
    assert "1 pallavi, 2 anupallavi, 3 charanam" in Grantha(desk.store.settings)("show", "vatapi").stdout
    press(tab, "Accept")
    assert stanzas_of(public(desk)) == [("pallavi", [A]), ("anupallavi", [C]), ("charanam", [E])]


@pytest.mark.parametrize("is_overridden", [False, True])
def test_a_one_source_krithi_loses_its_extra_section_and_is_published(desk, is_overridden):
    desk.upload("blog.example", a_txt=song(pallavi=[A], anupallavi=[C], charanam=[E]))
    if is_overridden:
        desk.decide("vatapi", "override", sections=["PALLAVI", "ANUPALLAVI"], reason="As taught")
    change = {"field": "dropPassage"} if is_overridden else {"field": "removeSection", "sectionOrder": 3}
    desk.decide("vatapi", "edits", **change)
    desk.decide("vatapi", action="accept")
    assert stanzas_of(public(desk)) == [("pallavi", [A]), ("anupallavi", [C])]


def test_adding_and_removing_a_line_keeps_the_madhyamakala(desk):
    desk.upload("blog.example", a_txt=song(pallavi=[A, B, C]))
    desk.decide("vatapi", "edits", field="madhyamakala", sectionOrder=1, line=3)
    for lines in ([A, E, B, C], [E, C]):
        desk.decide("vatapi", "edits", field="text", sectionOrder=1, value="\n".join(lines))
        (part,) = desk.krithi("vatapi")["composition"]["lyricVariants"][0]["sections"]
        assert lines[part["madhyamakalaLine"]] == C


def test_a_waiting_additions_kannada_is_corrected_and_the_page_stays_on_its_tabs(tab, desk):
    desk.upload("guruguha.org", a_txt=song(pallavi=[A, B], charanam=[C, D]))
    if desk.krithi("vatapi")["state"] != "published":
        desk.decide("vatapi", action="accept")
    desk.upload("blog.example", b_txt=HEADER + KANNADA)
    tab.set_viewport_size({"width": 1440, "height": 600})
    review(tab, desk)
    tab.locator("#source").get_by_role("button", name="blog.example").click()
    tab.get_by_role("button", name="Kannada").click()
    tab.locator("#reading .whole").evaluate("end => end.scrollIntoView(false)")
    assert tab.evaluate("scrollY") > 300
    expect(tab.locator("#source iframe:visible")).to_be_in_viewport(ratio=0.8)
    editor = tab.locator("#edit-text-kannada-2")
    editor.locator("summary").click()
    editor.locator("textarea").fill(mended := "ಭೂತಾದಿ ಸಂಸೇವಿತ ಚರಣಂ\nಭೂತ ಭೌತಿಕ ಪ್ರಪಂಚ")
    press(tab, "Save", editor)
    expect(tab.locator("#source [aria-current]")).to_contain_text("blog.example")
    expect(tab.locator("#texts [aria-current]")).to_contain_text("Kannada")
    assert [each["script"] for each in public(desk)["lyricVariants"]] == ["latin"]
    desk.decide("vatapi", action="accept")
    assert stanzas_of(public(desk), "kannada")[1][1] == mended.split("\n")


@pytest.fixture
def misplaced(desk):
    """The better source has a line of the pallavi in its anupallavi. Gives the other's witness."""
    desk.upload("karnatik.com", a_txt=song(pallavi=[A], anupallavi=[B, C, D], charanam=[E]))
    desk.upload("blog.example", b_txt=song(pallavi=[A, B], anupallavi=[C, THEIRS], charanam=[E]))
    desk.decide("vatapi", action="accept")
    return desk.krithi("vatapi")["composition"]["witnesses"][1]


@pytest.mark.parametrize("is_whole", [True, False])
def test_taking_a_witnesss_text_mends_a_misplaced_line(tab, desk, misplaced, is_whole):
    review(tab, desk)
    tab.get_by_role("button", name="Rearrange").click()
    if is_whole:
        tab.locator("#bench").get_by_role("button", name="Latin B").click()
    else:
        tab.get_by_role("region", name="Section 2").get_by_text("Take it from").click()
    step(tab, "Take this witness's text" if is_whole else "Take this section", 1)
    press(tab, "Save", tab.locator("#saving"))
    assert stanzas_of(public(desk)) == [("pallavi", [A, B]), ("anupallavi", [C, THEIRS]), ("charanam", [E])]


def test_a_taken_section_keeps_its_sources_credit_and_rights_and_goes_when_that_is_retracted(desk, misplaced):
    desk.decide("vatapi", "edits", field="takeWitness", witnessId=misplaced["id"], sectionOrder=2)
    page = f"{desk.url}/songs/{desk.krithi('vatapi')['id']}"
    assert "with words from blog.example" in httpx.get(page, trust_env=False, follow_redirects=True).text
    for parts in (["meaning"], ["lyric", "meaning", "notation"]):
        seen = desk.read("sources")["version"]
        desk.do("sources", name="blog.example", tier=5, public=parts, reason="Asked to", seenVersion=seen)
        assert ("bharaṇaṁ" in str(public(desk))) == ("lyric" in parts)
    desk.do("retractions", source="blog.example", reason="Asked to")
    assert "bharaṇaṁ" not in str(desk.krithi("vatapi")["composition"])


def test_every_edit_is_within_reach_on_a_phone(tab, desk):
    desk.upload_samples()
    tab.set_viewport_size({"width": 390, "height": 800})
    review(tab, desk, "maha ganapatim")
    summaries = tab.locator(".editor > summary:visible").all()
    assert len(summaries) > 12
    for summary in summaries:
        summary.click()
        for box in (summary.bounding_box(), tab.locator(".editor[open] > form").bounding_box()):
            assert box["x"] >= 0 and box["x"] + box["width"] <= 390
        summary.click()


def test_tags_and_a_talas_kalai_are_published_as_typed(desk):
    desk.upload("blog.example", a_txt=song(pallavi=[A]))
    changes = [{"field": "tags", "value": "surrender"}, {"field": "tala", "value": "adi (2 kalai)"}]
    desk.decide("vatapi", "edits", changes=changes)
    desk.decide("vatapi", action="accept")
    record = public(desk)
    assert ([each["name"] for each in record["tags"]], record["tala"], record["talaId"]) == (
        ["Surrender"],
        "Adi (2 kalai)",
        "adi",
    )
    assert "changes nothing" in str(desk.decide("vatapi", "edits", 422, changes=changes))
    desk.decide("vatapi", "edits", 422, field="title", value="Both", changes=changes)


def test_a_notations_row_and_version_are_corrected(tab, desk):
    desk.upload("shivkumar.org", a_txt=NOTATED)
    review(tab, desk)
    tab.get_by_text("Notation", exact=True).click()
    for name, value in (("notationRow-A-1", "G=vā ; R=tā ; ||"), ("notationVersion-A", "As taught")):
        editor = tab.locator(f"#edit-{name}")
        editor.locator("summary").click()
        editor.locator("[name=value]").fill(value)
        press(tab, "Save", editor)
    (sheet,) = desk.krithi("vatapi")["composition"]["notation"]
    assert (sheet["version"], sheet["rows"][0]["syllables"]) == ("As taught", ["vā", "", "tā", "", ""])
    expect(tab.locator(".notation")).to_contain_text("An avartanam has 8 units")


def test_the_command_previews_makes_lists_and_reverts_a_change_of_structure(settings, tmp_path):
    grantha = Grantha(settings)
    (path := tmp_path / "song.txt").write_text(song(pallavi=[A], anupallavi=[B, C]))
    grantha("import", str(path), "--source", "blog.example")
    split = "review", "edit", "vatapi", "splitSection", "--section", "2", "--line", "2", "--type", "charanam"
    assert f"+ {C}" in grantha(*split, "--preview").stdout
    grantha(*split)
    listed = grantha("review", "edits", "vatapi").stdout
    assert f"3 charanam\n     1  {C}" in listed and f"split before “{C}”" in listed
    grantha("review", "edit", "vatapi", "splitSection", "--revert", "--number", "1")
    assert "It has no edits." in grantha("review", "edits", "vatapi").stdout


@pytest.mark.parametrize("is_accepted", [True, False])
def test_an_erasure_keeps_a_rearrangement_and_none_of_the_words_that_it_was_made_on(
    store, tmp_path, is_accepted
):
    with open_desk(store) as desk:
        desk.upload("karnatik.com", a_txt=song(pallavi=[A], anupallavi=[B, C, THEIRS], charanam=[E]))
        desk.upload("blog.example", b_txt=song(pallavi=[A], anupallavi=[B, C, D], charanam=[E]))
        changes = [
            {"field": "moveLines", "sectionOrder": 2, "line": 1, "toSection": 1},
            {"field": "addSection", "sectionType": "CHARANAM", "value": "śrī guruguha"},
        ]
        desk.decide("vatapi", "edits", changes=changes)
        desk.do("retractions", source="karnatik.com", reason="Asked to")
        if is_accepted:
            desk.decide("vatapi", action="accept")
        expected = stanzas_of(desk.krithi("vatapi")["composition"])
    Grantha(store.settings)("log", "export", tmp_path / "backup", "--erase-source", "karnatik.com")
    files = (each for each in (tmp_path / "backup").rglob("*") if each.is_file())
    held = b"".join(
        gzip.decompress(each.read_bytes()) if each.suffix == ".gz" else each.read_bytes() for each in files
    )
    assert [lines for _, lines in expected] == [[A, B], [C, D], [E], ["śrī guruguha"]]
    assert b"moveLines" in held and b"landmarks" in held
    assert not any(json.dumps("bharaṇaṁ", ensure_ascii=each)[1:-1].encode() in held for each in (True, False))
