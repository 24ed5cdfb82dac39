"""Which reader takes which site's pages."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from typing import NamedTuple

from parsel import Selector

from grantha_extractor.formats.html import blogs, general, karnatik, shivkumar
from grantha_extractor.formats.html.page import text_at
from grantha_extractor.text.lines import Passage

Read = Callable[[Selector], list[Passage]]


class Site(NamedTuple):
    source: str
    read: Read
    title: str | None = None
    """How its pages' titles start, by which a saved page is known whatever source it is filed under."""


SITES = (
    Site("guru-guha.blogspot.com", blogs.read, "Guru Guha Vaibhavam"),
    Site("thyagaraja-vaibhavam.blogspot.com", blogs.read, "Thyagaraja Vaibhavam"),
    Site("syamakrishnavaibhavam.blogspot.com", blogs.read, "Shyama Krishna Vaibhavam"),
    Site("karnatik.com", karnatik.read, "Carnatic Songs -"),
    Site("shivkumar.org", shivkumar.read),
)


@cache
def _sites() -> tuple[Site, ...]:
    """Every site that has a reader. Those of installed packages come first, so that one can replace ours."""
    return (*(each.load() for each in entry_points(group="grantha.sites")), *SITES)


def read_page(page: Selector, source: str) -> list[Passage]:
    """A site's reader returns nothing for a page of another layout, and the general one takes it."""
    title = text_at(page, "/html/head/title")
    by_title = (site for site in _sites() if site.title and title.startswith(site.title))
    site = next(by_title, None) or next((site for site in _sites() if site.source == source), None)
    found = [replace(each, is_from_plug_in=site not in SITES) for each in site.read(page)] if site else []
    return found or general.read(page)


def canonical_link(page: Selector) -> str | None:
    return page.xpath("/html/*/link[@rel='canonical']/@href").get()
