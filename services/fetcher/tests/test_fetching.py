import gzip
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from grantha_contracts.events.fetching import FetchFailed, SourceFetched
from grantha_fetcher.download import seconds_to_wait
from grantha_fetcher.service import Fetcher
from tests.support.broker import free_port
from tests.support.site import CUT, STALL, Reply, redirect

PAGE = "<html><title>A krithi</title>pallavi</html>"


def test_only_what_robots_txt_allows_is_requested_and_the_agent_is_honest(ask, site, monkeypatch):
    monkeypatch.setenv("GRANTHA_CONTACT", "mailto:owner@example.org")
    robots = "\ufeffUser-agent: *\nDisallow: /\nAllow: /kritis/\nDisallow: /kritis/*.pdf$\n"
    own = site({"/robots.txt": robots, "/kritis/a.html": PAGE, "/kritis/moved": redirect("/private")})
    outcomes = ask(*(own.url + path for path in ("/kritis/a.html", "/kritis/a.pdf", "/b", "/kritis/moved")))
    assert own.paths == ["/robots.txt", "/kritis/a.html", "/kritis/moved"]
    assert ["robots.txt" in getattr(each, "reason", "") for each in outcomes] == [False, True, True, True]
    agent = own.log[0].headers["User-Agent"]
    assert agent.startswith("SangeethaGrantha/") and "+mailto:owner@example.org" in agent


def test_a_site_whose_robots_txt_fails_is_left_alone_until_it_is_asked_for_anew(ask, site):
    own = site({"/robots.txt": [503, 503, 503, 404], "/0": PAGE})
    failures = ask(*(f"{own.url}/{number}" for number in range(10)))
    assert own.paths == ["/robots.txt"] * 3
    assert len(failures) == 10 and all("robots.txt" in each.reason for each in failures)
    assert isinstance(ask(f"{own.url}/0")[0], SourceFetched)


def test_retry_after_is_obeyed_as_a_date_and_outlasted_when_it_is_nonsense(ask, site):
    def in_two_seconds():
        return Reply(
            429, headers={"Retry-After": format_datetime(datetime.now(UTC) + timedelta(seconds=2), True)}
        )

    own = site({"/a": [in_two_seconds, Reply(429, headers={"Retry-After": "-5"}), PAGE]})
    (fetched,) = ask(f"{own.url}/a")
    assert (type(fetched), fetched.version) == (SourceFetched, 1)
    assert own.gaps[1] >= 1


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("", 0), ("soon", 0), ("Mon, 01 Jan 2001 00:00:00 GMT", 0), ("²", 0)]
)
def test_retry_after_is_read(header, seconds):
    assert seconds_to_wait(header) == seconds


def test_the_interval_holds_across_replicas_and_redirects_and_crawl_delay_lengthens_it(
    ask, site, monkeypatch
):
    monkeypatch.setenv("GRANTHA_HOST_INTERVAL_SECONDS", "0.05")
    pages = {f"/{n}": redirect(f"/to/{n}") for n in range(4)} | {f"/to/{n}": f"{PAGE}{n}" for n in range(4)}
    brisk, slow = site(pages), site(pages | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.15"})
    outcomes = ask(*(f"{own.url}/{n}" for own in (brisk, slow) for n in range(4)), replicas=2)
    assert {each.redirected_to.rpartition("/")[0] for each in outcomes} == {
        f"{brisk.url}/to",
        f"{slow.url}/to",
    }
    assert (len(brisk.log), len(slow.log)) == (9, 9)
    assert min(brisk.gaps) >= 0.05 and min(slow.gaps) >= 0.15


def test_a_slow_host_holds_up_no_other(ask, site):
    other_is_done = threading.Event()
    many = range(2 * Fetcher.workers)
    slow = site({f"/{n}": lambda n=n: f"{PAGE}{n}" if other_is_done.wait(20) else 410 for n in many})
    quick = site({"/a": lambda: other_is_done.set() or PAGE})
    outcomes = ask(*(f"{slow.url}/{n}" for n in many), f"{quick.url}/a")
    assert {type(each) for each in outcomes} == {SourceFetched}


def test_an_unchanged_page_is_not_sent_again_and_a_changed_or_vanished_one_is_told(ask, site, store):
    own = site({"/a": PAGE})
    (first,), (same,) = ask(f"{own.url}/a"), ask(f"{own.url}/a")
    assert own.log[-1].headers["If-None-Match"] == first.etag
    assert (first.changed, same.changed, same.blob, same.etag) == (None, False, first.blob, first.etag)

    store.blobs.delete(first.blob)
    ask(f"{own.url}/a")
    assert store.blobs.get(first.blob) == PAGE.encode()

    own.pages["/a"] = PAGE + "more"
    assert ask(f"{own.url}/a")[0].changed
    own.pages["/a"] = 410
    (gone,) = ask(f"{own.url}/a")
    assert (gone.vanished, gone.status, gone.version) == (True, 410, 5)


def test_each_failure_is_named_and_no_error_page_is_stored(ask, site, store, monkeypatch):
    monkeypatch.setenv("GRANTHA_FETCH_SILENCE_SECONDS", "0.3")
    monkeypatch.setenv("GRANTHA_FETCH_ATTEMPTS", "2")
    object.__setattr__(store, "settings", store.settings.model_copy(update={"max_document_bytes": 5000}))
    causes = {
        "/dead": (404, "404 Not Found"),
        "/broken": (500, "500 Internal Server Error"),
        "/later": (Reply(503, headers={"Retry-After": "86400"}), "more than an hour"),
        "/stall": (STALL, "silent"),
        "/cut": (CUT, "broke off"),
        "/loop": (redirect("/loop"), "redirects more than 10"),
        "/empty": ("", "empty"),
        "/large": ("x" * 5001, "GRANTHA_MAX_DOCUMENT_BYTES"),
        "/bomb": (
            Reply(200, gzip.compress(b"x" * 10**6), {"Content-Encoding": "gzip"}),
            "MAX_DOCUMENT_BYTES",
        ),
        "/soft": ("<html><title>Page Not Found</title>", "error page"),
        "/a.pdf": (
            Reply(200, "<html><title>Sign in</title>", {"Content-Type": "application/pdf"}),
            "web page",
        ),
        "/retired": (redirect("/"), "front page"),
    }
    own = site({"/": PAGE} | {path: reply for path, (reply, _) in causes.items()})
    failures = {
        each.url: each
        for each in ask(*(own.url + path for path in causes), f"http://127.0.0.1:{free_port()}/")
    }
    for path, (_, cause) in causes.items():
        assert cause in failures.pop(own.url + path).reason
    assert ["refused" in each.reason for each in failures.values()] == [True]
    assert (own.paths.count("/dead"), own.paths.count("/broken")) == (1, 2)
    assert list(store.blobs.stored_before(datetime.max.replace(tzinfo=UTC))) == []


def test_a_page_that_was_never_there_has_not_vanished(ask, site):
    (failure,) = ask(f"{site().url}/a")
    assert (type(failure), failure.vanished) == (FetchFailed, False)
