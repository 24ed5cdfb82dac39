"""A sample shows what is to be judged, records what was meant, and its faults are seen outside it."""

from itertools import islice

from playwright.sync_api import expect

from tests.support.browsing import press, sign_in
from tests.support.command import Grantha
from tests.support.invented import works

LOT = "lyrics.example"
FAULT = "a <b>line</b> is lost"
PURANDARA = "పురందర దాసుడు"


def text(work, *more):
    return "\n".join([work.title, *work.lines, *more])


def a_sample(desk):
    desk.upload(LOT, **{f"song{at}_txt": text(each) for at, each in enumerate(islice(works(3), 3))})
    return desk.read(f"samples/{desk.do('samples', lot=LOT)['correlationId']}")


def test_a_typed_fault_is_never_recorded_as_right_and_enter_records_it_as_wrong(tab, desk):
    sample = a_sample(desk)
    sign_in(tab, desk, then=f"/lots/{sample['id']}/next")
    box = tab.get_by_label("Fault")
    box.fill(FAULT)
    box.blur()
    tab.keyboard.press("a")
    expect(tab.locator(".fault")).to_contain_text("You have typed a fault")
    assert desk.read(f"samples/{sample['id']}")["verdicts"] == []
    with tab.expect_navigation():
        box.press("Enter")
    (verdict,) = desk.read(f"samples/{sample['id']}")["verdicts"]
    assert (verdict["isRight"], verdict["signature"]["reason"]) == (False, FAULT)

    box.press("Enter")  # with no fault, it only leaves the box
    with tab.expect_navigation():
        tab.keyboard.press("a")
    assert sorted(each["isRight"] for each in desk.read(f"samples/{sample['id']}")["verdicts"]) == [
        False,
        True,
    ]


def test_a_wrong_verdict_is_shown_wherever_its_krithi_is_until_a_person_accepts_it(tab, desk):
    sample = a_sample(desk)
    wrong = sample["draw"]["drawn"][0]
    desk.do(f"samples/{sample['id']}/verdicts", krithiId=wrong, isRight=False, reason=FAULT)
    sign_in(tab, desk, then="/queue")
    expect(tab.locator("tr[data-id]", has_text=FAULT)).to_have_attribute("data-id", wrong)
    assert FAULT in Grantha(desk.store.settings)("show", wrong).stdout
    for page in ("krithis", "review"):
        tab.goto(f"{desk.url}/{page}/{wrong}")
        expect(tab.locator("[data-fault]")).to_contain_text(FAULT)
    assert "public" not in tab.get_by_label("Reason", exact=True).first.get_attribute("placeholder")
    assert [each["sampleId"] for each in desk.read(f"krithis/{wrong}/faults")] == [sample["id"]]
    press(tab, "Accept")
    desk.settle()
    assert desk.read(f"krithis/{wrong}/faults") == []


def test_a_sample_of_additions_shows_the_addition_beside_the_source_that_gives_it(tab, desk):
    (work,) = islice(works(3), 1)
    meaning = "O lord of the hosts, who are the reservoir of mercy and the son of the great god."
    desk.upload("guruguha.org", song_txt=text(work))
    desk.upload(
        "karnatik.com", song_txt=text(work, f"Meaning: {meaning}").replace("pallavi\n", "pallavi\nSrI ", 1)
    )
    sample_id = desk.do("samples", lot="additions from")["correlationId"]
    sign_in(tab, desk, then=f"/lots/{sample_id}/next")
    expect(tab.locator("#addition")).to_contain_text(meaning)
    expect(tab.locator("#addition")).to_contain_text("pallavi, in Latin")
    expect(tab.locator(".facsimile [data-tab][aria-current]")).to_contain_text("karnatik.com")


def test_a_cause_counts_only_the_krithis_that_its_name_holds_back(desk):
    def causes():
        return {
            each["words"]: each["krithis"] for each in desk.read("reviews/causes") if each["kind"] == "name"
        }

    def naming(work, field, name):
        lines = [line for line in work.lines if not line.startswith(field)]
        return "\n".join([work.title, f"{field}: {name}", *lines])

    loose, trusted, unknown, edited, outvoted, rejected = islice(works(3), 6)
    desk.upload(LOT, loose_txt=naming(loose, "Composer", PURANDARA))
    assert [(each["name"], each["status"]) for each in desk.read("names")["items"]] == [(PURANDARA, "unsure")]
    assert causes() == {}

    odd = (unknown, edited, outvoted, rejected)
    desk.upload(LOT, **{f"odd{at}_txt": naming(each, "Raga", "Nosuch") for at, each in enumerate(odd)})
    assert causes() == {"wait on the raga Nosuch": 4}
    desk.decide(edited.title, "edits", field="raga", value="Todi")
    desk.decide(rejected.title, action="reject")
    desk.upload("karnatik.com", outvoted_txt=text(outvoted))
    desk.upload("guruguha.org", trusted_txt=naming(trusted, "Composer", PURANDARA))
    assert causes() == {"wait on the raga Nosuch": 1, f"wait for the composer {PURANDARA} to be confirmed": 1}
    desk.do("names", verdict="alias", kind="composer", name=PURANDARA, meaning="purandara-dasa")
    assert (desk.krithi(trusted.title)["state"], causes()) == ("published", {"wait on the raga Nosuch": 1})
