"""Moving, restoring and clearing documents each do what they say, or say why they can't."""

from itertools import islice

import pytest
from playwright.sync_api import expect

from grantha_application.services import service_class
from grantha_runtime.operations.rebuild import rebuild
from tests.support.browsing import press, sign_in
from tests.support.command import Grantha
from tests.support.desk import LYRIC, OTHER_LYRIC, open_desk
from tests.support.invented import works
from tests.support.site import serving

SONGS = list(islice(works(6), 4))
SAVED_PAGE = '<link rel="canonical" href="https://www.karnatik.com/c1.shtml">'


def text(work):
    return "\n".join([work.title, *work.lines])


def html(work):
    return f"<h1>{work.title}</h1><p>{'<br>'.join(work.lines)}</p>"


def documents_of(desk, batch):
    return {
        each["url"].rpartition("/")[2]: each["documentId"]
        for each in desk.read(f"imports/{batch}/items")["items"]
    }


def sources(desk):
    return {each["value"]: each["krithis"] for each in desk.read("subjects/source")["items"]}


@pytest.fixture
def on_loopback(monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0.01")


def test_a_move_that_can_have_no_effect_is_refused_with_the_reason(desk):
    batch = desk.upload(
        "blog.example", a_txt=LYRIC, b_txt=text(SONGS[0]), c_html=SAVED_PAGE + html(SONGS[1]), d_txt=" "
    )
    typed = desk.do("transcriptions", source="a-book", citation="p. 4", title="akhila", lyric=OTHER_LYRIC)
    ids = documents_of(desk, batch)
    desk.do("retractions", documents=[ids["b.txt"]], reason="a copy")
    before = sources(desk)
    for chosen, target, why in [
        ({"documents": [ids["a.txt"]]}, "WWW.Blog.example", "of blog.example already"),
        ({"documents": [ids["b.txt"]]}, "other.example", "restore it first"),
        ({"documents": [ids["c.html"]]}, "other.example", "names itself a page of karnatik.com"),
        ({"documents": [ids["d.txt"]]}, "other.example", "never been read"),
        ({"batch": typed["correlationId"]}, "other.example", "typed in"),
        ({"batch": batch}, "blog.example", "None of them can be moved"),
    ]:
        assert why in desk.do("retractions", 409, **chosen, moveTo=target, reason="misfiled")["detail"]
    assert sources(desk) == before

    command = Grantha(desk.store.settings)
    moving = ["retract", "--move-to", "other.example", "--reason", "misfiled"]
    assert "restore it first" in command(*moving, "--document", ids["b.txt"], code=2).stderr
    assert "c.html stays: it names itself" in command(*moving, "--batch", batch, "--dry-run").stderr
    moved = desk.do("retractions", batch=batch, moveTo="other.example", reason="misfiled")
    assert {each["id"] for each in moved["left"]} == {ids["b.txt"], ids["c.html"], ids["d.txt"]}
    assert sources(desk) == {"other.example": 1, "karnatik.com": 1, "a-book": 1}


def test_the_page_says_which_documents_a_move_would_leave_before_it_moves_the_rest(tab, desk):
    batch = desk.upload("blog.example", **{"a_txt": LYRIC, "ಕೃತಿ 1_html": SAVED_PAGE + html(SONGS[1])})
    sign_in(tab, desk, then=f"/retractions?batch={batch}")
    tab.get_by_label("Why").fill("misfiled")
    tab.get_by_label("Or keep them").fill("other.example")
    tab.get_by_role("button", name="Dry run").click()
    expect(tab.locator("#impact")).to_contain_text("ಕೃತಿ 1.html would stay")
    tab.get_by_role("button", name="Retract or move").click()
    tab.get_by_role("button", name="Go ahead").click()
    expect(tab.locator("dialog")).to_contain_text("Only 1 of the 2 documents can be moved.ಕೃತಿ 1.html stays")
    assert "other.example" not in sources(desk)
    press(tab, "Go ahead")
    desk.settle()
    assert sources(desk) == {"other.example": 1, "karnatik.com": 1}


def test_a_retracted_harvest_or_source_is_restored_at_once(tab, store, on_loopback):
    pages = {f"/{at}.html": html(each) for at, each in enumerate(SONGS[:3])}
    index = "".join(
        f'<p><a href="{path}">{song.title}</a></p>' for path, song in zip(pages, SONGS, strict=False)
    )
    with serving(pages | {"/index.html": index}) as site, open_desk(store) as desk:
        harvest = desk.do("harvests", name=f"{site.url}/index.html", source="songs.example")["correlationId"]
        desk.upload("songs.example", other_txt=text(SONGS[3]))
        sign_in(tab, desk)
        for chosen, button, left in [
            ({"batch": harvest}, "harvest", 1),
            ({"source": "songs.example"}, "source", 0),
        ]:
            desk.do("retractions", **chosen, reason="a mistake")
            assert desk.read("krithis")["total"] == left
            tab.goto(f"{desk.url}/retractions")
            press(tab, f"Restore the {button}", sure=True)
            desk.settle()
            assert (sources(desk), desk.read("retractions")["total"]) == ({"songs.example": 4}, 0)


def failed(desk):
    return sum(each["documents"] for each in desk.read("quality/dashboard")["failures"])


def test_failed_documents_are_cleared_from_the_dashboard_and_put_back(tab, desk):
    desk.upload("blog.example", a_txt=" ", b_txt="  ", c_txt="   ")
    sign_in(tab, desk)
    with tab.expect_navigation():
        tab.get_by_role("link", name="failed documents").click()
    press(tab, "Clear", tab.locator("#results table"))
    assert failed(desk) == 2
    press(tab, "Undo")
    assert failed(desk) == 3
    tab.get_by_label("Reason").fill("they are blank")
    press(tab, "Clear all", sure=True)
    rebuild(desk.store, service_class("projector"))
    assert failed(desk) == 0
    desk.do("failures/clearances", 409, everything=True)
    desk.do("failures/clearances", 422)
    tab.goto(f"{desk.url}/pipeline?cleared=true")
    expect(tab.locator("#results tr").first).to_contain_text("Cleared by a curator")
    press(tab, "Put back")
    assert failed(desk) == 1

    command = Grantha(desk.store.settings)
    assert "the file is empty" in command("failures", "list").stdout
    assert "1 failed document cleared" in command("failures", "clear", "--source", "blog.example").stderr
    assert "failed:" not in command("status").stdout


def test_a_cleared_document_is_counted_again_only_if_it_fails_anew(store, on_loopback):
    with serving({"/a.html": [403, 403, 404, html(SONGS[0]), 404]}) as site, open_desk(store) as desk:

        def fetched_again():
            desk.do("imports", urls=[f"{site.url}/a.html"])
            count = failed(desk)
            desk.do("failures/clearances", 200 if count else 409, documents=[f"{site.url}/a.html"])
            return count

        assert [fetched_again() for _ in range(5)] == [1, 0, 1, 0, 1]


def test_a_gap_that_a_sitemap_lists_has_a_title_and_leads_to_its_krithi(tab, store, on_loopback):
    with serving({"/1.html": html(SONGS[0])}) as site, open_desk(store) as desk:
        listed = "".join(f"<url><loc>{site.url}/{name}.html</loc></url>" for name in ("1", "r%C4%81ma"))
        site.pages["/sitemap.xml"] = (
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</urlset>'
        )
        desk.do("harvests", name=f"{site.url}/sitemap.xml", source="songs.example")
        sign_in(tab, desk, then="/gaps?source=songs.example")
        expect(tab.locator("tr .title")).to_have_text([SONGS[0].title, "rāma.html"])
        link = tab.get_by_role("link", name=SONGS[0].title)
        expect(link).to_have_attribute("href", f"/review/{desk.krithi(SONGS[0].title)['id']}")
