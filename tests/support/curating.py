"""Invented songs at a desk, and short ways to decide on them."""

from itertools import islice

from tests.support.invented import works

SONGS = list(islice(works(21), 6))
EDITION, BLOG = "guruguha.org", "blog.example"


def text_of(song, *, composer="Muthuswami Dikshitar", raga=None, last=""):
    header = [f"Composer: {composer}", f"Raga: {raga}" if raga else song.lines[1], song.lines[2]]
    return "\n".join([song.title, *header, *song.lines[3:]]) + last


def bring(desk, source, *songs, **how):
    """The batch's id."""
    return desk.upload(source, **{f"song{SONGS.index(each)}_txt": text_of(each, **how) for each in songs})


def bring_with_a_line_moved(desk, song):
    """From two independent sources, which agree that the anupallavi's last line opens the charanam."""
    lines = text_of(song).split("\n")
    moved = "\n".join([*lines[:10], lines[11], lines[10], *lines[12:]])
    for source, spelling in (("karnatik.com", ("A", "aa")), (BLOG, ("I", "ee"))):
        desk.upload(source, moved_txt=moved.replace(*spelling))


def public(desk):
    """The published records, by id."""
    answer = desk.get(f"{desk.url}/v1/krithis", params={"limit": 200}).json()
    return {each["id"]: each["composition"] for each in answer["items"]}


def decide(desk, krithi_id, route="decisions", status=200, **body):
    seen = {"seenVersion": desk.read(f"krithis/{krithi_id}")["standingVersion"]}
    return desk.do(f"krithis/{krithi_id}/{route}", status, **seen | body)


def undo(desk, receipt, status=200):
    return desk.do(f"decisions/{receipt['correlationId']}/undo", status)


def set_source(desk, name, **changes):
    rules = desk.read("sources")
    tier = next((each["tier"] for each in rules["rules"]["sources"] if each["name"] == name), 5)
    return desk.do(
        "sources", **{"name": name, "tier": tier, "reason": "why"} | changes, seenVersion=rules["version"]
    )


def read_a_sample(desk, lot, wrong=()):
    """The sample's route."""
    route = f"samples/{desk.do('samples', lot=lot)['correlationId']}"
    for each in desk.read(route)["draw"]["drawn"]:
        fault = {"reason": "a line is lost"} if each in wrong else {}
        desk.do(f"{route}/verdicts", krithiId=each, isRight=each not in wrong, **fault)
    return route


def counts(answer):
    return tuple(answer["effect"][name] for name in ("published", "changed", "withdrawn"))
