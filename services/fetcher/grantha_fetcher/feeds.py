"""Finds, in a blog's own feed, the post of an entry that has no link."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parsel import Selector

from grantha_carnatic.names.likeness import same_name, title_key
from grantha_contracts.events.fetching import Listing

FEED = "/feeds/posts/summary?max-results=150"
_AT_BLOGGER = re.compile(r"^https?://(?:www\.)?blogger\.com/feeds/\d+/")
_PARTING = re.compile(r"\s+[-–—]\s*|\s*[-–—]\s+|:\s")
_RAGA = re.compile(r"\s*\bra+gam?\b\s*", re.IGNORECASE)


class Post(NamedTuple):
    link: str
    keys: tuple[str, ...]
    """Of the parts of a title such as `Dikshitar Kriti - Vatapi Ganapatim - Raga Hamsadhvani`."""
    raga: str | None


def at_the_blog(link: str) -> str:
    """Blogger links a feed's next page on its own host, which is not the site's. The blog serves it too."""
    return _AT_BLOGGER.sub("/feeds/", link)


def posts_in(feed: Selector) -> Iterator[Post]:
    for entry in feed.xpath("//entry"):
        parts = _PARTING.split(entry.xpath("normalize-space(title)").get(""))
        raga = _RAGA.sub(" ", parts.pop()).strip() if len(parts) > 1 and _RAGA.search(parts[-1]) else None
        if link := entry.xpath("link[@rel = 'alternate']/@href").get():
            yield Post(link, tuple(map(title_key, parts)), raga)


def post_of(listing: Listing, posts: Sequence[Post]) -> str | None:
    """Null unless one post alone fits. A post's title may be longer or shorter than the list's."""
    key = title_key(listing.title or "")
    near = [post for post in posts if any(_opens(key, own) or _opens(own, key) for own in post.keys)]
    in_raga = [post for post in near if post.raga and same_name("raga", listing.raga or "", post.raga)]
    exact = [post for post in near if key in post.keys]
    for found in ([post for post in exact if post in in_raga], in_raga, [p for p in exact if not p.raga]):
        if found:
            return found[0].link if len({post.link for post in found}) == 1 else None
    return None


def _opens(start: str, whole: str) -> bool:
    return start == whole or (len(start) >= 6 and whole.startswith(start))
