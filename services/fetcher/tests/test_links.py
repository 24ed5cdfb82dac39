"""Redirects and refreshes, among our own servers on the loopback interface."""

import pytest

from grantha_fetcher.links import refresh_of
from tests.support.site import Reply, redirect

PAGE = "<html><title>A krithi</title>pallavi</html>"
HERE = "https://songs.example/a/b"


def refresh(content):
    return f'<html><META HTTP-EQUIV="Refresh" CONTENT="{content}"><title>Page not found here</title>'


@pytest.mark.parametrize(
    ("page", "path"),
    [
        (refresh("0; url=c"), "/a/c"),
        (refresh(" 5 ,URL = '../c d' and more"), "/c%20d"),
        (refresh(".5 c?x=1&amp;y=2#top"), "/a/c?x=1&y=2"),
        (refresh("0;urlish"), "/a/urlish"),
        ('<base href="/z/">' + refresh("0;c"), "/z/c"),
        (refresh("soon; url=c") + refresh("1; url=d"), "/a/d"),
        (refresh("1") + refresh("1; url=d"), None),
        (refresh("300; url=c"), None),
        (refresh("9" * 5000 + "; url=c"), None),
        (refresh("0; url=b#top"), None),
        (refresh("0; url=javascript:go()"), None),
        (refresh("0; url=http://["), None),
        (f"<noscript>{refresh('0; url=c')[6:]}</noscript>", None),
        (f"<!-- {refresh('0; url=c')} -->", None),
        (f"A text that quotes {refresh('0; url=c')}", None),
    ],
    ids=lambda value: str(value)[-70:],
)
def test_a_refresh_is_read_as_a_browser_reads_it(page, path):
    assert refresh_of(HERE, {}, page.encode()) == (path and f"https://songs.example{path}")


def test_a_file_that_is_served_as_text_has_no_refresh():
    assert refresh_of(HERE, {"content-type": "text/plain"}, refresh("0; url=c").encode()) is None


def test_redirects_and_refreshes_are_followed_and_only_the_last_page_is_kept(ask, site, store):
    pages = {
        "/a/1": redirect("..\\b\\2 x"),
        "/b/2%20x": refresh("2; url=3"),
        "/b/3": Reply(200, "Moved", {"Refresh": "0; url=http:4"}),
        "/b/4": PAGE,
    }
    own = site(pages)
    (first,), (again,) = ask(f"{own.url}/a/1"), ask(f"{own.url}/a/1")
    assert (first.redirected_to, store.blobs.get(first.blob)) == (f"{own.url}/b/4", PAGE.encode())
    assert again.changed is False


def test_a_refresh_passes_the_same_guards_as_a_redirect(ask, site, monkeypatch):
    monkeypatch.setenv("GRANTHA_ALLOW_HOSTS", "localhost")
    hidden = site({"/secret": PAGE})
    front = site({"/robots.txt": "User-agent: *\nDisallow: /private", "/private": PAGE})
    causes = {
        "/a": (f"{hidden.url}/secret", "not public"),
        "/b": ("/private", "robots.txt"),
        "/c": (f"http://me:word@localhost:{front.server_port}/", "not an http or https URL"),
        "/d": ("/e", "more than 10 times"),
        "/e": ("/d", "more than 10 times"),
    }
    front.pages |= {path: refresh(f"0; url={link}") for path, (link, _) in causes.items()}
    failures = ask(*(f"http://localhost:{front.server_port}{path}" for path in causes))
    assert len(failures) == len(causes)
    for failure in failures:
        assert causes[failure.url[-2:]][1] in failure.reason
    assert hidden.log == [] and "/private" not in front.paths
