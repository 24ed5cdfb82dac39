"""New names are confirmed together, and a record shows the names that its sources use."""

from playwright.sync_api import expect

from tests.support.browsing import sign_in
from tests.support.command import Grantha
from tests.support.curating import BLOG, EDITION, SONGS, bring, counts, public, text_of, undo
from tests.support.desk import bearer

NEW, SLIP, LATER = ["Gomati Viswanathan", "Kunnakudi Balamani"], "Tyajaraja", "Nerur Sundaresan"


def bring_strangers(desk):
    songs = zip(SONGS, [*NEW, SLIP], strict=False)
    batch = desk.upload(
        EDITION, **{f"s{at}_txt": text_of(it, composer=by) for at, (it, by) in enumerate(songs)}
    )
    bring(desk, BLOG, SONGS[3], composer=LATER)
    return batch


def waiting(desk):
    return {each["name"] for each in desk.read("names")["items"]}


def test_one_request_confirms_the_new_names_of_a_batch_and_one_undoes_it(desk):
    found = desk.read("names/new", kind="composer", batch=bring_strangers(desk))
    assert found == {"names": NEW, "left": {SLIP: "it is like Tyagaraja"}}
    asked = {"kind": "composer", "names": NEW}
    assert desk.post("names/new", json=asked, headers=bearer("viewer")).status_code == 403
    assert SLIP in desk.do("names/new", 422, kind="composer", names=[*NEW, SLIP])["fields"]["names"]
    assert waiting(desk) == {*NEW, SLIP, LATER}

    receipt = desk.do("names/new", **asked)
    assert (counts(receipt), waiting(desk)) == ((2, 0, 0), {SLIP, LATER})
    assert sorted(each["composer"] for each in public(desk).values()) == NEW
    desk.do("names/new", 422, **asked)
    undo(desk, receipt)
    assert (public(desk), waiting(desk)) == ({}, {*NEW, SLIP, LATER})


def test_the_command_confirms_them_less_those_excepted(desk):
    batch, grantha = bring_strangers(desk)[:8], Grantha(desk.store.settings)
    confirming = "names", "new-all", "composer", "--batch", batch
    assert "2 published" in grantha(*confirming, "--dry-run").stdout
    assert "waits" in grantha(*confirming, "--except", LATER, code=2).stderr
    done = grantha(*confirming, "--except", NEW[1])
    assert "1 published" in done.stderr and f"Left {SLIP}: it is like Tyagaraja." in done.stderr
    assert waiting(desk) == {NEW[1], SLIP, LATER}
    assert "No raga waits" in grantha("names", "new-all", "raga", code=1).stderr


def test_a_batchs_page_leads_to_its_names_where_one_may_be_unticked(tab, desk):
    sign_in(tab, desk, then=f"/imports/{bring_strangers(desk)}")
    tab.get_by_role("link", name="3 names wait").click()
    tab.get_by_role("checkbox", name=NEW[0]).uncheck()
    tab.get_by_role("button", name="Confirm these as new").click()
    expect(tab.get_by_role("heading", name=NEW[1])).to_have_count(0, timeout=60_000)
    desk.settle()
    assert waiting(desk) == {NEW[0], SLIP, LATER}


def test_the_public_page_has_the_schools_name_of_the_raga_and_the_talas_kalai(desk):
    title, _, _, _, *lyric = text_of(SONGS[0]).split("\n")
    header = ["Composer: Dikshitar", "Raga: gamakakriyA", "Tala: miSra jhampa (2 kalai)"]
    desk.upload(EDITION, song_txt="\n".join([title, *header, *lyric]))
    (krithi_id,) = public(desk)
    page = desk.get(f"{desk.url}/songs/{krithi_id}").text
    assert "Purvikalyani (Gamakakriya)" in page and "Misra Jhampa (2 kalai)" in page
