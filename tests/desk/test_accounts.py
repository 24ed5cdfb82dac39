"""Every input is accounted for, and every figure is that of its list."""

from itertools import islice

import pymupdf
from parsel import Selector

from tests.support.command import Grantha
from tests.support.desk import LYRIC, OTHER_LYRIC, open_desk
from tests.support.invented import works, write_book
from tests.support.site import serving


def page(desk, address):
    return Selector(desk.get(desk.url + address).raise_for_status().text)


def words(selected):
    return " ".join(" ".join(selected.css("::text").getall()).split())


def test_the_rows_of_a_manifest_add_up_each_with_its_end(desk, tmp_path):
    write_book(tmp_path / "book.pdf", islice(works(), 4))
    rows = ["book.pdf,1-2", "book.pdf,4-", "book.pdf,9", "book.pdf,1-2", "book.pdf,x", "none.pdf,1"]
    (tmp_path / "list.csv").write_text("\n".join(["url,pages", *rows]))
    Grantha(desk.store.settings)("import", tmp_path / "list.csv", code=1)
    (batch,) = desk.read("imports")["items"]
    items = sorted(desk.read(f"imports/{batch['id']}/items")["items"], key=lambda each: each["place"])
    ends = [("read", 2), ("read", 1), ("failed", 0), ("skipped", 0), ("failed", 0), ("failed", 0)]
    assert [(each["outcome"], each["witnesses"]) for each in items] == ends
    assert (
        all(each["reason"] for each in items[2:]) and items[2]["reason"] == "no composition begins on page 9"
    )
    assert batch["total"] == len(desk.get(f"imports/{batch['id']}/report").text.splitlines()) - 1 == len(rows)


def test_the_same_bytes_from_one_source_are_one_document(desk):
    batches = [
        desk.upload("blog.example", **files)
        for files in ({"x.txt": LYRIC, "copy.txt": LYRIC}, {"x (1).txt": LYRIC})
    ]
    counts = [{k: n for k, n in desk.read(f"imports/{each}")["counts"].items() if n} for each in batches]
    assert counts == [{"read": 1, "skipped": 1}, {"unchanged": 1}]
    desk.upload("other.example", y_txt=LYRIC)
    assert len(desk.krithi("varalakshmi")["composition"]["witnesses"]) == 2


def test_each_figure_of_the_dashboard_is_the_length_of_its_list(desk, tmp_path):
    desk.upload_samples()
    book = write_book(tmp_path / "book.pdf", islice(works(), 55)).read_bytes()
    batch = desk.upload("blog.example", book_pdf=book, a_txt=LYRIC, empty_txt=" ", bad_pdf="%PDF-1.4")
    desk.do("imports", urls=["ftp://nowhere"])

    def length(address):
        listed = page(desk, address)
        rows = len(listed.css("#backlog tr" if "#" in address else "#results tr:has(td), tr[data-id]"))
        following = listed.xpath("//nav[@class='pager']/a[contains(., 'Next')]/@href").get()
        return rows + (length(following) if following else 0)

    dashboard = page(desk, "/")
    figures = {each.attrib["href"]: words(each.css("b")) for each in dashboard.css(".tiles a")}
    figures |= {
        row.css("th a").attrib["href"]: words(row.css(".figure")) for row in dashboard.xpath("//tr[th/a]")
    }
    figures |= {
        each.attrib["href"]: each.attrib["title"].split()[0] for each in dashboard.css(".coverage td a")
    }
    assert len(figures) > 25 and figures["/pipeline"] == "2"
    assert not dashboard.xpath("//table[@class='bars']//tr[td/progress][not(th/a)]")
    assert {address: str(length(address)) for address in figures} == figures
    pages = (page(desk, f"/imports/{batch}?krithis_offset={offset}") for offset in (0, 50))
    assert sum(len(each.css("a.title")) for each in pages) == 56


def test_the_source_viewer_has_every_page(desk):
    with pymupdf.open() as book:
        for number, work in enumerate(islice(works(), 14)):
            lines = (work.title, *work.lines) if not number else ("caraNam", *work.lines[-6:])
            book.new_page().insert_text((72, 90), lines, fontsize=11)
        desk.upload("blog.example", long_pdf=book.tobytes())
    (card,) = desk.read("krithis")["items"]
    assert len(page(desk, f"/review/{card['id']}").css(".pages img")) == 14


def test_a_name_that_only_resembles_a_known_one_waits_on_the_names_page(desk):
    desk.upload("guruguha.org", a_txt=f"Composer: Dikshitar\nRaga: Karaharapria\nTala: Adi\n{LYRIC}")
    assert desk.read("reviews", reason="loose-name")["total"] == 1
    (waiting,) = desk.read("names")["items"]
    meaning = waiting["candidates"][0]["entity"]["id"]
    desk.do("names", verdict="alias", kind="raga", name=waiting["name"], meaning=meaning)
    assert desk.read("reviews", reason="loose-name")["total"] == desk.read("names")["total"] == 0


def test_a_finding_goes_when_mended_and_stays_dismissed_until_it_changes(desk):
    desk.upload(
        "blog.example", a_txt=f"Raga: Lakshmipriya\n{LYRIC}", b_txt=f"Raga: Nosuchraga\n{OTHER_LYRIC}"
    )
    audit = "quality/audits/unresolved-entities"

    def found(**query):
        items = desk.read(f"{audit}/findings", **query)["items"]
        return {each["remedy"]["name"]: each for each in items if each["remedy"]["name"]}

    desk.do("quality/audits")
    desk.do("names", verdict="alias", kind="raga", name="Lakshmipriya", meaning="Sri")
    assert found().keys() == {"Nosuchraga"}
    desk.do(f"{audit}/dismissals", findingId=found()["Nosuchraga"]["id"], reason="It is so printed")
    desk.do("quality/audits")
    assert found() == {} and found(dismissed=True)["Nosuchraga"]["dismissal"]["author"] == "a admin"
    desk.upload("site.example", b_txt=f"Raga: Stillnoraga\n{OTHER_LYRIC}")
    desk.do("sources", name="site.example", tier=2, reason="why", seenVersion=desk.read("sources")["version"])
    desk.do("quality/audits")
    assert found().keys() == {"Stillnoraga"}


def test_a_harvest_links_to_its_gaps_and_only_it_can_be_repeated(store, monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0.01")
    song = f"<h1>varalakshmi</h1><p>{LYRIC.replace(chr(10), '<br>')}</p>"
    index = '<p><a href="/a.html">varalakshmi</a> <a href="/b.html">lost</a></p>'
    with serving({"/index.html": index, "/a.html": song}) as site, open_desk(store) as desk:
        harvest = desk.do("harvests", name=f"{site.url}/index.html", source="songs.example")["correlationId"]
        desk.upload("blog.example", b_txt=OTHER_LYRIC)
        for address in (f"/imports/{harvest}", "/sources"):
            gaps = page(desk, address).css("a[href^='/gaps']").attrib["href"]
            assert "b.html" in words(page(desk, gaps).css("table"))
        assert page(desk, "/sources").css("[name=names]::attr(value)").getall() == ["songs.example"]
        desk.do(
            "sources", name="songs.example", tier=2, reason="why", seenVersion=desk.read("sources")["version"]
        )
        again = desk.do("reharvests", names=["songs.example"])["correlationId"]
        assert any("If-None-Match" in each.headers for each in site.log)
        assert desk.read(f"imports/{again}")["counts"]["unchanged"] == 1
