"""Each audit finds the fault that is planted for it, and none finds one in a sound krithi."""

from itertools import islice

from playwright.sync_api import expect

from tests.support import invented
from tests.support.browsing import sign_in


def text(work, *, without=(), extra=()):
    return "\n".join([work.title, *(line for at, line in enumerate(work.lines) if at not in without), *extra])


def test_each_audit_finds_its_planted_fault_and_the_remedy_mends_it(desk):
    sound, short, jumbled, longer, unnamed, padded, first, second = islice(invented.works(seed=5), 8)
    desk.upload("guruguha.org", sound_txt=text(sound))
    desk.do("quality/audits")
    assert {each["found"] for each in desk.read("quality/audits")["items"]} == {0}

    lines = jumbled.lines
    desk.upload(
        "guruguha.org",
        short_txt=text(short),
        longer_txt=text(longer),
        jumbled_txt="\n".join([jumbled.title, *lines[:6], *lines[10:], *lines[6:10]]),
        unnamed_txt=text(unnamed).replace(unnamed.lines[1], "Raga: Nosuchraga"),
        padded_txt=text(padded),
        first_txt=text(first),
        second_txt="\n".join([second.title, *second.lines[:4], *first.lines[4:6], *second.lines[6:]]),
    )
    desk.upload(
        "karnatik.com",
        short_txt=text(short, without=range(6, 10)),
        longer_txt=text(longer, extra=["caraNam 2", "jhillI mukhO lOla jihvE kadamba vana nilayE"]),
    )
    last = desk.krithi(padded.title)["composition"]["lyricVariants"][0]["sections"][-1]
    pasted = {"field": "text", "script": "latin", "value": f"{last['text']}\nDownload audio"}
    desk.decide(padded.title, "edits", **pasted, sectionOrder=last["sectionOrder"])
    desk.do("quality/audits")

    def found(audit):
        return {each["title"]: each for each in desk.read(f"quality/audits/{audit}/findings")["items"]}

    assert found("section-count").keys() == {short.title, longer.title}
    assert found("label-order").keys() == {jumbled.title}
    assert found("orphaned-text").keys() == {longer.title}
    assert found("unresolved-entities").keys() == {unnamed.title}
    assert len(found("likely-duplicates").keys() & {first.title, second.title}) == 1

    ((title, finding),) = found("boilerplate").items()
    change = {
        name: finding["remedy"]["change"][name] for name in ("field", "value", "sectionOrder", "script")
    }
    (difference,) = desk.do(f"krithis/{finding['krithiId']}/edit-preview", **change)
    assert (title, difference["before"]) == (padded.title, difference["after"] + "\nDownload audio")
    desk.decide(title, "edits", **change)
    desk.do("quality/audits")
    assert found("boilerplate") == {}
    assert [each["found"] for each in desk.read("quality/audits", audit="boilerplate")["items"]] == [0, 1, 0]


def test_reading_again_is_offered_only_until_todays_readers_have_read_the_document(tab, desk, monkeypatch):
    def remedies():
        findings = desk.read("quality/audits/section-count/findings")["items"]
        return {each["title"]: each["remedy"] for each in findings}

    old, new = islice(invented.works(seed=5), 2)
    desk.upload("guruguha.org", old_txt=text(old), new_txt=text(new))
    with monkeypatch.context() as earlier:
        earlier.setattr("grantha_extractor.service.edition_of_readers", lambda: "an earlier release")
        desk.upload("karnatik.com", old_txt=text(old, without=range(6, 10)))
    desk.upload("karnatik.com", new_txt=text(new, without=range(6, 10)))
    desk.do("quality/audits")
    assert {title: each["kind"] for title, each in remedies().items()} == {
        old.title: "replay",
        new.title: "override",
    }
    sign_in(tab, desk, then="/audits")
    expect(tab.get_by_role("button", name="Try reading it again")).to_have_count(1)
    expect(tab.get_by_role("link", name="See the vote")).to_have_count(2)

    desk.do(f"documents/{remedies()[old.title]['documentId']}/replay")
    assert [each["kind"] for each in remedies().values()] == ["override", "override"]
