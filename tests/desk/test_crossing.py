"""Two people who decide one thing leave one winner and one clear refusal."""

from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from grantha_desk.serving import serving
from grantha_runtime.store.opening import open_store
from tests.support.browsing import press, sign_in
from tests.support.desk import LYRIC, OTHER_LYRIC, USERS, Client, bearer, open_desk

HEADER = "Composer: Dikshitar\nRaga: Lakshmipriya\nTala: Adi\n"
ALIAS = {"verdict": "alias", "kind": "raga", "name": "Lakshmipriya"}


def test_a_stale_names_page_overturns_nothing_and_a_settled_name_can_be_changed(tab, desk):
    desk.upload("blog.example", a_txt=HEADER + LYRIC)
    sign_in(tab, desk, then="/names")
    desk.do("names", **ALIAS, meaning="Sri")
    tab.get_by_label("Known name").fill("Todi")
    tab.get_by_role("button", name="Make it an alias").click()
    expect(tab.locator("dialog")).to_contain_text("a admin has decided this since you saw it")
    assert desk.read("krithis")["items"][0]["raga"] == "Sri"

    tab.goto(f"{desk.url}/names/settled")
    tab.get_by_label("Known name").fill("Todi")
    press(tab, "Change it")
    assert desk.read("krithis")["items"][0]["raga"] == "Todi"
    press(tab, "Withdraw")
    assert [each["name"] for each in desk.read("names")["items"]] == ["Lakshmipriya"]


def test_duplicates_sources_and_audits_check_what_was_seen(desk):
    desk.upload("blog.example", a_txt=HEADER + LYRIC, b_txt=HEADER + OTHER_LYRIC)
    desk.do("quality/audits")
    first, second = (each["id"] for each in desk.read("krithis")["items"])
    finding = desk.read("quality/audits/unresolved-entities/findings")["items"][0]["id"]
    source = {"name": "guruguha.org", "reason": "why", "seenVersion": desk.read("sources")["version"]}
    dismissals = "quality/audits/unresolved-entities/dismissals"
    for route, theirs, mine in [
        (
            f"krithis/{first}/judgements",
            *({"otherId": second, "judgement": j} for j in ("different", "same")),
        ),
        (dismissals, {"findingId": finding}, {"findingId": finding, "withdraw": True}),
        ("sources", source | {"tier": 2}, source | {"tier": 3}),
    ]:
        seen = {"Grantha-Seen": desk.get("krithis").headers["Grantha-Seen"]}
        desk.do(route, **theirs)
        assert desk.post(route, json=mine, headers=seen).status_code == 409, route


def test_two_desks_on_kafka_at_once(kafka_settings):
    with (
        open_store(kafka_settings) as store,
        open_desk(store) as desk,
        serving(store, None, USERS, "127.0.0.1", 0) as port,
        Client(store, f"http://127.0.0.1:{port}") as other,
        ThreadPoolExecutor() as pool,
    ):
        desk.upload("blog.example", a_txt=HEADER + LYRIC)
        other.headers.update(bearer("curator"))

        def at_once(route, *bodies):
            seen = {"Grantha-Seen": desk.get("krithis").headers["Grantha-Seen"]}
            answers = [
                *pool.map(lambda at, body: at.post(route, json=body, headers=seen), (desk, other), bodies)
            ]
            desk.settle()
            statuses = [each.status_code for each in answers]
            assert sorted(statuses) == [200, 409] and "since you saw it" in answers[statuses.index(409)].text
            return bodies[statuses.index(200)]

        won = at_once("names", *(ALIAS | {"meaning": each} for each in ("Sri", "Todi")))
        (card,) = desk.read("krithis")["items"]
        assert card["raga"] == won["meaning"]
        decisions = ({"action": each, "seenVersion": card["version"]} for each in ("accept", "reject"))
        won = at_once(f"krithis/{card['id']}/decisions", *decisions)
        assert (
            desk.read("krithis")["items"][0]["state"]
            == {"accept": "published", "reject": "rejected"}[won["action"]]
        )
