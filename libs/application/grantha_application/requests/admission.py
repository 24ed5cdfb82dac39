"""What an import may not do: bring erased bytes back, copy a document, or change a document's source."""

from collections import defaultdict
from functools import cached_property

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.documents.sources import UNKNOWN_SOURCE, how_to_move, site_name, source_of
from grantha_carnatic.documents.versions import pages_of
from grantha_catalogue.queries import documents, holdings
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_contracts.events.fetching import ERASED, ImportRequested
from grantha_contracts.ids import document_id
from grantha_tables.decoding import decoded


class NothingNew(ValueError):
    """The request would add nothing, and nothing is lost by leaving it out."""


def canonical_link_in(page: bytes) -> str | None:
    from parsel import Selector  # every command loads this module, and some images have no parser

    from grantha_extractor.formats.html.sites import canonical_link

    return canonical_link(Selector(decoded(page)))


class Admission:
    """Checks the requests of one batch against the documents that the store already has."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._admitted_with: dict[str, list[ImportRequested]] = defaultdict(list)

    def admitted(
        self, request: ImportRequested, upload_uri: str | None = None, data: bytes = b""
    ) -> ImportRequested:
        """The request, redirected to an existing document if one has the same bytes. Raises ValueError.

        `upload_uri` is what the file would be called if a browser had sent it.
        """
        checksum = request.upload.checksum if request.upload else None
        if self._erased & {request.document_id, checksum, upload_uri and document_id(upload_uri)}:
            raise ValueError(ERASED)
        if checksum:
            request = self._for_the_holder(request, checksum, data)
        if filed := self._other_source(request.document_id, request.source_name):
            raise ValueError(
                f"it is already a document of {filed}, and a document has one source. "
                f"To move all of it: {how_to_move(request.url, request.source_name or '')}"
            )
        if checksum:
            self._admitted_with[checksum].append(request)
        return request

    def _for_the_holder(self, request: ImportRequested, checksum: str, data: bytes) -> ImportRequested:
        """Another source's copy of a file is that source's own document, under its own rights."""
        found = holdings.holders(self._catalogue, checksum)
        if any(each.id == request.document_id for each in found):
            return request
        if found and b"canonical" in data:
            request = request.but(source_name=self._source_of_page(request, data))
        source = request.source_name
        if not (found := [each for each in found if self._may_be_of(each, source)]):
            earlier = self._admitted_with[checksum]
            first = next((e for e in earlier if not source or e.source_name in (None, source)), request)
            return request.but(document_id=first.document_id, url=first.url)
        holder = max(found, key=lambda each: each.has_them_now)
        request = request.but(document_id=holder.id, url=holder.url)
        if not holder.has_them_now:  # an old copy must not undo the corrections of a newer version
            history = documents.history_of(self._catalogue, [holder.id])[holder.id]
            read = pages_of(each.fetch for each in history if each.fetch.blob == request.upload)
            if not Pages.parse(request.pages) - read:
                raise NothingNew(f"a duplicate of an earlier version of {holder.url}")
        return request

    def _source_of_page(self, request: ImportRequested, data: bytes) -> str | None:
        """A saved page of a listed site is that site's, whatever source its import names."""
        shown = source_of(self._catalogue.rules(), request.url, canonical=canonical_link_in(data)).name
        return shown if shown in self._listed else request.source_name

    def _may_be_of(self, holder: holdings.Holder, source: str | None) -> bool:
        if source and not holdings.filing(self._catalogue, holder.id):
            return not holder.asked_as or source in map(site_name, holder.asked_as)
        return not self._other_source(holder.id, source)

    def _other_source(self, document: str, source: str | None) -> str | None:
        """The document's present source, if importing it as `source` would change that. Otherwise None.

        A source that an earlier import named is allowed, so the same command still works after a move.
        """
        if not (source and (filing := holdings.filing(self._catalogue, document))):
            return None
        filed, asked = filing.source_name, set(map(site_name, filing.asked_as))
        # A page that shows itself to be of a listed site is that site's, whatever source an import names.
        shows_itself = filed == filing.first_source_name and filed not in asked and filed in self._listed
        return None if filed in (source, UNKNOWN_SOURCE) or source in asked or shows_itself else filed

    @cached_property
    def _erased(self) -> set[str]:
        return holdings.erased(self._catalogue)

    @cached_property
    def _listed(self) -> set[str]:
        return {source.name for source in self._catalogue.rules().sources}
