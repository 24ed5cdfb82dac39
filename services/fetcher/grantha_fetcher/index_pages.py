"""Tells what was fetched for an index: a web page, a sitemap or a feed, or else a document."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from parsel import Selector
from w3lib.encoding import html_to_unicode

from grantha_fetcher.download import HttpAnswer
from grantha_fetcher.failures import NotFetched
from grantha_fetcher.links import base_of

_MOST_BYTES = 50 * 2**20  # the sitemap protocol's own limit
_HEAD = 2000
_TAG = re.compile("<[a-z!?]", re.IGNORECASE)
_ADDRESS = re.compile(r"^[ \t]*(https?://\S.*)", re.IGNORECASE | re.MULTILINE)
_PAGE_END = re.compile("</(?:html|body)>", re.IGNORECASE)
_OF_A_DOCUMENT = re.compile(r"(?s:.{0,1024}?%PDF-)|\s*(?:\[\s*)*{\s*\"|\s*\[\s*[\"\[]")


class NoIndex(NotFetched):
    """It is a file such as a PDF, which names no other."""


class IndexPage(NamedTuple):
    url: str
    base: str
    markup: Selector
    listed: Sequence[str] | None
    """A sitemap's addresses. None for a web page, whose links are for its site's reader to pick."""


def index_page(answer: HttpAnswer) -> IndexPage:
    data = _unzipped(answer.data) if answer.data.startswith(b"\x1f\x8b") else answer.data
    kind = answer.headers.get("content-type")
    head = html_to_unicode(kind, data[:_HEAD])[1].lstrip()
    lines = list(filter(str.strip, head.splitlines()))
    is_list = not head.startswith("<") and sum(bool(_ADDRESS.match(it)) for it in lines) > len(lines) / 2
    is_binary = "\0" in head and not head.startswith("<")
    if is_binary or _OF_A_DOCUMENT.match(head) or not (is_list or _TAG.search(head) or not head):
        raise NoIndex("it is a document, and no index")
    if len(data) > _MOST_BYTES:
        raise NotFetched(f"an index may have at most {_MOST_BYTES >> 20} MB")
    _, text = html_to_unicode(kind, data)
    if is_list:
        return IndexPage(answer.url, answer.url, Selector("<p/>"), _ADDRESS.findall(text.replace("\r", "\n")))
    is_xml = any(root in head for root in ("<urlset", "<sitemapindex", "<feed"))
    # An include may close the page before its list.
    page = Selector(_PAGE_END.sub("", text), type="xml" if is_xml else "html")
    page.remove_namespaces()
    listed = page.xpath("/urlset/url/loc/text()").getall() if is_xml else None
    return IndexPage(answer.url, base_of(page, answer.url), page, listed)


def _unzipped(data: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(data, _MOST_BYTES + 1)
    except zlib.error as error:
        raise NotFetched(f"its gzip is damaged ({error})") from error
