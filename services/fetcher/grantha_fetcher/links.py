"""Where a link or a refresh leads, by the rules that browsers follow (WHATWG's URL and HTML standards)."""

import re
from collections.abc import Mapping

from ada_url import join_url
from parsel import Selector
from w3lib.encoding import html_to_unicode

LONGEST_REFRESH = 15
"""In seconds. A page that waits longer before it moves on is meant to be read."""
_HEAD = 65536
_REFRESH = re.compile(
    r"""\s*(?=[\d.])(?P<delay>\d{0,9}+)[\d.]*+(?:$|[\s;,]\s*+[;,]?\s*+)(?:url\s*=\s*)?+"""
    r"""(?:'(?P<single>[^']*)|"(?P<double>[^"]*)|(?P<bare>.*))""",
    re.ASCII | re.DOTALL | re.IGNORECASE,
)
_REFRESHES = """//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh']
    [not(ancestor::noscript or ancestor::template)]/@content"""


def resolved(link: str, base: str) -> str | None:
    """The link's address without its fragment, or None if it is no URL."""
    try:
        return join_url(base, link).partition("#")[0]
    except ValueError:
        return None


def base_of(page: Selector, url: str) -> str:
    """What the page's links are relative to."""
    base = resolved(page.xpath("//base[not(ancestor::template)]/@href").get(""), url)
    return base if base and not base.startswith(("data:", "javascript:")) else url


def refresh_of(url: str, headers: Mapping[str, str], data: bytes) -> str | None:
    """The other web address to which a page soon moves on, by a `Refresh` header or a `<meta>` tag."""
    said, kind = [(headers.get("refresh", ""), url)], headers.get("content-type", "text/html")
    if "html" in kind.lower() and (text := html_to_unicode(kind, data[:_HEAD])[1].lstrip()).startswith("<"):
        page = Selector(text, type="html")
        said += [(content, base_of(page, url)) for content in page.xpath(_REFRESHES).getall()]
    for content, base in said:
        if found := _REFRESH.match(content):  # only the first counts
            link = found[found.lastgroup or "bare"].strip()
            target = resolved(link, base) if link and int(found["delay"] or 0) <= LONGEST_REFRESH else None
            is_elsewhere = target and target.startswith(("http:", "https:")) and target != resolved("", url)
            return target if is_elsewhere else None
    return None
