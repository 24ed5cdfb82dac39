"""The requests of one job: each allowed by robots.txt, to a public address, and in its host's turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import httpx
from protego import Protego

from grantha_contracts.events.fetching import authority_of
from grantha_fetcher import hosts
from grantha_fetcher.addresses import addresses_of
from grantha_fetcher.download import AGENT, Downloader, HttpAnswer
from grantha_fetcher.failures import NotFetched, NotNow
from grantha_fetcher.links import refresh_of, resolved
from grantha_fetcher.settings import FetcherSettings
from grantha_runtime.storage.database import Db

_MOST_REDIRECTS = 10
_ROBOTS_READ = 512 * 1024
"""RFC 9309 lets a crawler ignore what comes after this."""
_parsed = lru_cache(64)(Protego.parse)


@dataclass
class Visit:
    db: Db
    settings: FetcherSettings
    downloader: Downloader
    max_bytes: int
    asked_at: datetime
    _is_under_way: bool = False

    def get(self, url: str, conditions: Mapping[str, Mapping[str, str]] = {}) -> HttpAnswer:
        """`conditions` has the headers of a conditional request, by the URL that they were given for."""
        return self._follow(url, conditions, obeying=True)

    def _follow(self, url: str, conditions: Mapping[str, Mapping[str, str]], *, obeying: bool) -> HttpAnswer:
        for _ in range(_MOST_REDIRECTS + 1):
            place = _checked(url)
            addresses = addresses_of(place.raw_host.decode(), self.settings.allow_hosts)
            interval = self._interval_allowed(place) if obeying else self.settings.host_interval_seconds
            with hosts.turn(self.db, authority_of(str(place)), interval, is_under_way=self._is_under_way):
                self._is_under_way = True
                answer = self.downloader.get(str(place), addresses, conditions.get(url, {}), self.max_bytes)
            link = answer.location or (obeying and refresh_of(answer.url, answer.headers, answer.data))
            if not link:
                return answer
            url = str(_checked(resolved(link, answer.url) or link))
        raise NotFetched(f"it redirects more than {_MOST_REDIRECTS} times")

    def _interval_allowed(self, url: httpx.URL) -> float:
        origin = f"{url.scheme}://{url.netloc.decode()}"
        row = self.db.execute(
            """SELECT rules, failure FROM robots WHERE origin = %s
               AND read_at > CASE WHEN failure IS NULL THEN now() - interval '1 day' ELSE %s END""",
            [origin, self.asked_at],
        ).fetchone()
        rules, failure = row or (self._read_robots(origin), None)
        if failure:
            raise NotFetched(failure)
        robots = _parsed(rules)
        delay = min(robots.crawl_delay(AGENT) or 0, hosts.LONGEST_INTERVAL)
        if not row:
            hosts.put_off(self.db, authority_of(origin), delay)
        if not robots.can_fetch(str(url), AGENT):
            raise NotFetched(f"robots.txt of {url.host} disallows it")
        return max(self.settings.host_interval_seconds, delay)

    def _read_robots(self, origin: str) -> str:
        """As RFC 9309 has it: a site without the file allows all, and one that fails allows nothing."""
        try:
            data = self._follow(f"{origin}/robots.txt", {}, obeying=False).data
        except NotNow as failure:
            failure.args, failure.status = (f"{failure}, when asked for robots.txt",), None
            failure.unreachable_origin = origin
            raise
        except NotFetched as failure:
            if (failure.status or 0) >= 500 or failure.status == httpx.codes.TOO_MANY_REQUESTS:
                raise NotFetched(f"{failure}, when asked for robots.txt") from failure
            data = b""
        rules = data[:_ROBOTS_READ].decode("utf-8-sig", "replace").replace("\0", "")
        note_robots(self.db, origin, rules=rules)
        return rules


def note_robots(db: Db, origin: str, *, rules: str = "", failure: str | None = None) -> None:
    """A `failure` answers at once for every request that was made before it: the site is down."""
    db.execute(
        """INSERT INTO robots VALUES (%s, %s, %s, now()) ON CONFLICT (origin)
           DO UPDATE SET (rules, failure, read_at) = (excluded.rules, excluded.failure, now())""",
        [origin, rules, failure],
    )


def _checked(link: str) -> httpx.URL:
    try:
        url = httpx.URL(link)
        if url.scheme in ("http", "https") and url.host and not url.userinfo and (url.port or 0) < 2**16:
            return url.copy_with(fragment=None)
    except (httpx.InvalidURL, ValueError):
        pass
    raise NotFetched(f"it leads to {link[:200]!r}, which is not an http or https URL")
