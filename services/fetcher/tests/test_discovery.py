import gzip

import pytest
from parsel import Selector

from grantha_contracts.events.harvesting import HarvestRequested, IndexFailed
from grantha_fetcher import indexes


@pytest.fixture
def harvest(ask, site):
    """Gives each request's path with what the index says of it, and the entries that were skipped."""

    def harvest(source, pages, **options):
        own = site()
        own.pages |= {path: page(own.url) if callable(page) else page for path, page in pages.items()}
        said = ask(
            HarvestRequested(url=own.url + next(iter(pages)), source_name=source, **options),
            topics=("requests", "batches", "indexes"),
        )
        if isinstance(said[-1], IndexFailed):
            return said[-1].reason
        requests = [each for each in said if hasattr(each, "listings")]
        assert {each.source_name for each in requests} <= {source}
        found = {
            each.url.removeprefix(own.url): [(n.title, n.raga, n.composer) for n in each.listings]
            for each in requests
        }
        return found, [
            each.title or each.url.removeprefix(own.url) for each in said if hasattr(each, "failed")
        ]

    return harvest


KARNATIK = """<html><body>karnATik</body></html><SELECT><OPTION VALUE="index.shtml">Home
<OPTION VALUE="c1373.shtml">vaataapi - hamsadhwani - Dikshitar
<OPTION VALUE="c2.shtml">raama - raama - tODi - Tyaagaraaja
<OPTION VALUE="c1373.shtml">vaataapi - hamsadhwani - Dikshitar
<OPTION VALUE="c3.shtml">siva-kaama - kalyaaNi</SELECT>"""


def test_karnatiks_options(harvest):
    assert harvest("karnatik.com", {"/lyrics.shtml": KARNATIK})[0] == {
        "/c1373.shtml": [("vaataapi", "hamsadhwani", "Dikshitar")],
        "/c2.shtml": [("raama - raama", "tODi", "Tyaagaraaja")],
        "/c3.shtml": [("siva-kaama", "kalyaaNi", None)],
    }


def test_a_pattern_and_a_limit_narrow_a_harvest(harvest):
    assert list(harvest("karnatik.com", {"/i": KARNATIK}, match="*/c?.shtml", limit=1)[0]) == ["/c2.shtml"]


def test_a_blogs_list_and_its_feed_for_the_entries_without_a_link(harvest):
    def feed(posts, more=""):
        return lambda url: "<feed xmlns='http://www.w3.org/2005/Atom'>{}{}</feed>".format(
            more and f"<link rel='next' href='{url}{more}'/>",
            "".join(
                f"<entry><title>Dikshitar Kriti - {title}</title>"
                f"<link rel='alternate' href='{url}{path}'/></entry>"
                for path, title in posts.items()
            ),
        )

    listing = """<a href="/2009/01/elsewhere.html">Sidebar - link</a><div class="post-body">A<br>
        <a href="/2007/07/abhaya.html">abhayAmbA - kalyANi</a><br>2. <a href="/2007/08/ananda.html?m=1">Ananda
        naTana</a>-kEdAraM<br><a href="https://other.example/2007/01/x.html">not ours - tODi</a><br>
        kumbhESvarAya namastE - kEdAraM<br>vAtApi gaNapatiM - haMsa dhvani<br>SrI varalakshmi - SrI</div>"""
    second = {
        "/2008/01/k2.html": "Kumbhesvaraaya Namaste - Raga Kedaram",
        "/2008/01/v.html": "Vaataapi Ganapatim Bhajeham - Raga Hamsadhvani",
    }
    pages = {
        "/list.html": listing,
        "/feeds/posts/summary?max-results=150": feed(
            {"/2008/01/k1.html": "Kumbhesvaraaya Namaste - Raga Kalyani"}, "/feeds/2"
        ),
        "/feeds/2": feed(second),
    }
    assert harvest("guru-guha.blogspot.com", pages) == (
        {
            "/2007/07/abhaya.html": [("abhayAmbA", "kalyANi", None)],
            "/2007/08/ananda.html?m=1": [("Ananda naTana", "kEdAraM", None)],
            "/2008/01/k2.html": [("kumbhESvarAya namastE", "kEdAraM", None)],
            "/2008/01/v.html": [("vAtApi gaNapatiM", "haMsa dhvani", None)],
        },
        ["SrI varalakshmi"],
    )


def test_shivkumars_items_give_one_format_each(harvest):
    index = """<p><a href="varnams.html">Varnams</a>
        <ol><li><b>Alai Payudhe</b>: Kanada; Adi (<a href="alai.htm">html</a>,
        <a href="alai.doc">Word</a>, <a href="alai.pdf">PDF</a>) <a href="alai.mp3">Class</a>
        <li>Naadupai; Madhyamavathi <a href="naadupai.doc">Word</a> <a href="naadupai.htm">html</a></ol>"""
    assert harvest("shivkumar.org", {"/music/index.html": index})[0] == {
        "/music/alai.pdf": [("Alai Payudhe", "Kanada", None)],
        "/music/naadupai.htm": [("Naadupai", "Madhyamavathi", None)],
    }


def test_the_festivals_index_runs_over_pages(harvest):
    pages = {
        "/compositions": """<nav><a href="/compositions/menu">Menu</a></nav><a href="/about">About</a>
            <a href="/compositions/deva-deva">Deva Deva</a><a rel="next" href="?page=2">Next</a>""",
        "/compositions?page=2": '<a href="compositions/bhavayami">Bhavayami</a>',
    }
    assert list(harvest("swathithirunalfestival.org", pages)[0]) == [
        "/compositions/deva-deva",
        "/compositions/bhavayami",
    ]


def test_sitemaps_nest_and_are_zipped_and_a_lost_one_is_reported(harvest):
    def sitemap(root, item, *paths):
        return lambda url: (
            "<?xml version='1.0'?><{0} xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{1}</{0}>".format(
                root, "".join(f"<{item}><loc> {url}{path} </loc></{item}>" for path in paths)
            )
        )

    pages = {
        "/sitemap.xml": sitemap("sitemapindex", "sitemap", "/1.xml.gz", "/lost.xml", "/sitemap.xml"),
        "/1.xml.gz": lambda url: gzip.compress(
            sitemap("urlset", "url", "/a?x=1&amp;y=2", "/b#top")(url).encode()
        ),
    }
    assert harvest("lyrics.example", pages) == ({"/a?x=1&y=2": [], "/b": []}, ["/lost.xml"])


def test_an_index_that_is_dead_or_names_nothing_fails_with_the_cause(harvest):
    assert "404" in harvest("karnatik.com", {"/i": 404})
    assert "names no document" in harvest("karnatik.com", {"/i": "<p>Redesigned</p>"})


@pytest.mark.parametrize(
    ("read", "entry"),
    [
        (indexes.blog, "Dikshitar Kriti - vAtApi - Raga hamsadhvani - Adi"),
        (indexes.blog, "vAtApi - hamsadhvani - Adi - Dikshitar"),
        (indexes.shivkumar, "vAtApi: hamsadhvani; Adi; Dikshitar; learnt from a teacher (html"),
        (indexes.shivkumar, "vAtApi; Composer: Dikshitar, Ragam: hamsadhvani, Talam: Adi [Word"),
    ],
)
def test_an_index_keeps_the_names_that_it_gives(read, entry):
    link = "/2008/01/v.html" if read is indexes.blog else "v.pdf"
    (found,) = read(Selector(f'<div class="post-body"><li><a href="{link}">{entry}</a></li></div>'))
    said = found.listing
    assert (said.title, said.raga, said.tala, said.composer) == ("vAtApi", "hamsadhvani", "Adi", "Dikshitar")


def test_a_feed_is_followed_to_its_last_page_at_the_blog_itself(harvest):
    def page(start, title):
        following = (
            f"<link rel='next' href='https://www.blogger.com/feeds/42/posts/summary?start-index={start}'/>"
        )
        return lambda url: (
            f"<feed xmlns='http://www.w3.org/2005/Atom'>{following if start else ''}<entry>"
            f"<title>{title}</title><link rel='alternate' href='{url}/2008/01/{start}.html'/></entry></feed>"
        )

    pages = {
        "/list.html": '<div class="post-body">SrI varalakshmi - SrI</div>',
        "/feeds/posts/summary?max-results=150": page(101, "Another"),
        "/feeds/posts/summary?start-index=101": page(201, "Yet another"),
        "/feeds/posts/summary?start-index=201": page(0, "Sri Varalakshmi - Raga Sri"),
    }
    assert list(harvest("guru-guha.blogspot.com", pages)[0]) == ["/2008/01/0.html"]


def test_links_lead_where_they_would_in_a_browser(harvest):
    index = """<base target="_top"><base href="../songs/"><base href="/ignored/">
        <a href="a.html">.</a><a href="..\\old\\b.html">.</a><a href=" c\n.ht\tml ">.</a>
        <a href="http:d.html">.</a><a href="x/%2e%2e/e f.html">.</a><a href="deep//g.html">.</a>
        <a href="http://[">.</a><a href="\\\\other.example/h.html">.</a><a href="javascript:go()">.</a>
        <a rel="next" href="?page=2">.</a>"""
    pages = {
        "/start": '<meta http-equiv="refresh" content="0; url=lists/all">',
        "/lists/all": index,
        "/songs/?page=2": '<a href="i.html">.</a>',
    }
    assert list(harvest("lyrics.example", pages)[0]) == [
        "/songs/a.html",
        "/old/b.html",
        "/songs/c.html",
        "/songs/d.html",
        "/songs/e%20f.html",
        "/songs/deep//g.html",
        "/songs/i.html",
    ]


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_sitemap_may_be_plain_text(harvest, packed):
    def listed(url):
        lines = ["\ufeff", f"{url}/a?x=1&copy=2 ", "", "# a remark", "https://other.example/b", f"{url}/ಪ"]
        return packed("\r\n".join(lines).encode())

    assert list(harvest("lyrics.example", {"/sitemap.txt": listed})[0]) == ["/a?x=1&copy=2", "/%E0%B2%AA"]


@pytest.mark.parametrize(
    "data",
    [
        b"%PDF-1.7\n1 0 obj <</Title <a href='x'>>> \xff\0",
        b"PK\x03\x04\x14\0\0\0<w:document/>",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b'[{"lyric": "<p>vAtApi</p>"}]',
        b"1904",
        b"https://lyrics.example/source\npallavi\nvAtApi gaNapatim",
    ],
    ids=["pdf", "docx", "png", "json", "number", "text"],
)
def test_a_document_that_is_harvested_is_imported(harvest, data):
    assert harvest("lyrics.example", {"/book": data}) == ({"/book": []}, [])


def test_a_document_that_stands_for_a_next_page_is_reported(harvest):
    pages = {"/i": '<a href="a">.</a><a rel="next" href="b.pdf">.</a>', "/b.pdf": b"%PDF-1.7\0"}
    assert harvest("lyrics.example", pages) == ({"/a": []}, ["/b.pdf"])
