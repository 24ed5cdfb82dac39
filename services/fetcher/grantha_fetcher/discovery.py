"""From a site's index or sitemap to the requests of a harvest."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from pydantic import TypeAdapter

from grantha_carnatic.documents.sources import site_name
from grantha_contracts.events.batches import EntrySkipped
from grantha_contracts.events.fetching import Blob, ImportRequested, authority_of
from grantha_contracts.events.harvesting import HarvestRequested, IndexEntry, IndexRead
from grantha_contracts.payload import Payload
from grantha_fetcher import feeds, indexes
from grantha_fetcher.error_pages import refuse_error_page
from grantha_fetcher.failures import NotFetched, NotNow
from grantha_fetcher.index_pages import IndexPage, NoIndex, index_page
from grantha_fetcher.links import resolved
from grantha_fetcher.visit import Visit
from grantha_pipeline.urls import canonical_url, document_at
from grantha_runtime.storage.blobs import Blobs

MOST_PAGES, MOST_ENTRIES = 200, 100_000
_ENTRIES = TypeAdapter(list[IndexEntry])


class Discovery:
    def __init__(self, request: HarvestRequested, visit: Visit, blobs: Blobs) -> None:
        self._request, self._visit, self._blobs = request, visit, blobs
        self._pages: dict[str, Blob] = {}
        self._sites = {request.source_name, authority_of(request.url)}
        self._unread: dict[str, str] = {}

    def outputs(self, batch_id: str, fetched_before: Callable[[list[str]], Collection[str]]) -> list[Payload]:
        request = self._request
        try:
            entries = list(dict.fromkeys(self._with_links(list(self._entries()))))
        except NoIndex:
            entries = [IndexEntry(url=request.url)]
        if not entries:
            raise NotFetched(f"it names no document of this site, read as an index of {request.source_name}")
        if len(entries) > MOST_ENTRIES:
            raise NotFetched(f"it names more than {MOST_ENTRIES:,} documents")
        wanted: dict[str, ImportRequested] = {}
        for entry in entries:
            if entry.url and fnmatchcase(entry.url, request.match or "*"):
                own = document_at(entry.url)
                listings = (entry.listing,) if entry.listing else ()
                asked = ImportRequested(
                    document_id=own, url=entry.url, source_name=request.source_name, listings=listings
                )
                wanted.setdefault(own, asked)
        known = fetched_before(list(wanted)) if request.only_new else ()
        read = IndexRead(
            url=request.url,
            source_name=request.source_name,
            entries=self._blobs.put(_ENTRIES.dump_json(entries)),
            entry_count=len(entries),
            pages=tuple(self._pages.values()),
        )
        new = [each for own, each in wanted.items() if own not in known]
        return [*self._skipped(batch_id, entries), *new[: request.limit], read]

    def _skipped(self, batch_id: str, entries: list[IndexEntry]) -> Iterator[EntrySkipped]:
        for url, reason in self._unread.items():
            yield EntrySkipped(batch_id=batch_id, place=url, url=url, reason=reason)
        is_whole_site = self._request.limit is None and not (self._request.match or self._request.only_new)
        for number, entry in enumerate(entries if is_whole_site else (), 1):
            if entry.listing and not entry.url:
                yield EntrySkipped(
                    batch_id=batch_id,
                    place=f"entry {number} of the index",
                    reason="it has no link, and no single post in the blog's feed has its title and raga",
                    title=entry.listing.title,
                    raga=entry.listing.raga,
                )

    def _entries(self) -> Iterator[IndexEntry]:
        read = indexes.reader_for(self._request.source_name)
        for url, base, page, listed in self._series(self._request.url):
            self._sites.add(authority_of(url))
            for link, listing in read(page) if listed is None else map(indexes.IndexLink, listed):
                if not link:
                    yield IndexEntry(listing=listing)
                elif (target := self._on_site(base, link)) and target not in self._pages and target != url:
                    yield IndexEntry(url=target, listing=listing)

    def _with_links(self, entries: list[IndexEntry]) -> Iterator[IndexEntry]:
        posts: list[feeds.Post] = []
        if not all(entry.url for entry in entries):
            feed = resolved(feeds.FEED, self._request.url) or ""
            posts = [post for page in self._series(feed) for post in feeds.posts_in(page.markup)]
        for entry in entries:
            link = not entry.url and entry.listing and feeds.post_of(entry.listing, posts)
            yield entry.but(url=self._on_site(self._request.url, link)) if link else entry

    def _series(self, first: str) -> Iterator[IndexPage]:
        """A page, the pages after it, and the sitemaps that any of them lists. Only the index is a must."""
        waiting = [first]
        for url in waiting:
            if len(self._pages) + len(self._unread) >= MOST_PAGES:
                raise NotFetched(f"it runs to more than {MOST_PAGES} pages. Harvest its parts one by one")
            try:
                page = self._page(url)
            except NotFetched as failure:
                if url == self._request.url or isinstance(failure, NotNow):
                    raise
                self._unread[url] = str(failure)
                continue
            yield page
            nested = page.markup.xpath("/sitemapindex/sitemap/loc/text()").getall()
            for link in filter(None, (*nested, indexes.next_page(page.markup))):
                if (target := self._on_site(page.base, feeds.at_the_blog(link))) and target not in waiting:
                    waiting.append(target)

    def _page(self, url: str) -> IndexPage:
        answer = self._visit.get(url)
        refuse_error_page(answer)
        page = index_page(answer)
        self._pages[url] = self._blobs.put(answer.data)
        return page

    def _on_site(self, base: str, link: str) -> str | None:
        """A link to another site would lend it this one's tier."""
        with suppress(ValueError):
            url = canonical_url(resolved(link, base) or "")
            return url if site_name(authority_of(url)) in self._sites else None
        return None
