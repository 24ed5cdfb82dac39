"""Each audit finds the fault that is planted for it, and none finds one in a sound krithi."""

from itertools import islice

from tests.support import invented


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
