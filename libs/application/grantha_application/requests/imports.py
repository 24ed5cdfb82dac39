"""From links, files and manifests to the requests of one batch."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote
from uuid import uuid4

from grantha_application.requests.admission import Admission, NothingNew
from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.documents.sources import site_name
from grantha_catalogue.queries.catalogue import Catalogue
from grantha_contracts.events.batches import BatchKind, BatchOpened, EntrySkipped
from grantha_contracts.events.fetching import Blob, Format, ImportRequested, Listing, RowOfPages
from grantha_contracts.events.judgements import Signature
from grantha_contracts.ids import document_id
from grantha_contracts.payload import Payload
from grantha_pipeline.urls import canonical_url, document_at
from grantha_runtime.storage.blobs import blob_of
from grantha_tables.manifests import is_manifest, read_manifest
from grantha_tables.spreadsheet import NotATable, bare

OpenFile = Callable[[str], tuple[str, bytes]]
"""Gives the URI and the bytes of the file that a manifest's row names, or raises ValueError."""

_UPLOADS = "file:///uploads/"
_LONGEST_CELL = 300
_SCHEME = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_BARE_HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*\.(com|org|net|in|edu|info)/", re.IGNORECASE)
_FORMATS: dict[str, Format] = {
    **dict.fromkeys(["html", "htm", "web", "webpage"], "html"),
    **dict.fromkeys(["docx", "doc", "word"], "docx"),
    **dict.fromkeys(["text", "txt"], "text"),
    **dict.fromkeys(["image", "png", "jpg", "jpeg", "tiff"], "image"),
    "pdf": "pdf",
}


class Submission(NamedTuple):
    """A batch's id and its events, ready for `store.submit(payloads, batch_id)`."""

    batch_id: str
    payloads: list[Payload]


def open_batch(kind: BatchKind, name: str, signature: Signature, batch_id: str | None = None) -> Submission:
    batch_id = batch_id or str(uuid4())
    return Submission(
        batch_id, [BatchOpened(batch_id=batch_id, kind=kind, name=_short(name), signature=signature)]
    )


def checked_source(source: str | None) -> str | None:
    """The source's usual name, such as karnatik.com for www.Karnatik.com. Raises ValueError."""
    if source and ("://" in source or len(source) > _LONGEST_CELL):
        raise ValueError("give the source's name, such as karnatik.com, and not a URL")
    return site_name(source or "") or None


@dataclass
class Intake:
    """Gathers a batch's requests. An entry that can't be requested goes to `skipped`, with its reason."""

    keep: Callable[[bytes], Blob]
    source: str | None = None
    pages: str | None = None
    batch_id: str = field(default_factory=lambda: str(uuid4()))
    skipped: list[EntrySkipped] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict, kw_only=True)
    catalogue: Catalogue | None = field(default=None, kw_only=True)
    """If it is given, `Admission` checks each request against what the store has."""
    _admission: Admission | None = field(default=None, kw_only=True)
    _stored: set[Blob] = field(default_factory=set, kw_only=True)
    _requests: dict[str, ImportRequested] = field(default_factory=dict)
    _places: dict[tuple[str, Blob | None, str | None], str] = field(default_factory=dict)
    _names: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.source, self.pages = checked_source(self.source), self.pages or None
        Pages.parse(self.pages)
        self._admission = Admission(self.catalogue) if self.catalogue else None

    @property
    def requests(self) -> list[ImportRequested]:
        return list(self._requests.values())

    def add_url(self, link: str) -> None:
        self._names.append(link)
        try:
            self._add(self._admitted(self._on_the_web(link)))
        except ValueError as error:
            self.skip(link, str(error))

    def add_file(self, uri: str, data: bytes) -> None:
        name = _short(unquote(uri.rpartition("/")[2]))
        try:
            request = self._admitted(self._uploaded(uri, data), data)
        except ValueError as error:
            place = name if uri.startswith(_UPLOADS) else unquote(uri.removeprefix("file://"))
            return self.skip(place, str(error), failed=not isinstance(error, NothingNew))
        return self._add(request if request.url == uri else request.but(place=name))

    def add_upload(self, name: str, data: bytes) -> None:
        """A file from a browser: a document, or a manifest that may name no file."""
        name = PureWindowsPath(_short(name)).name or "upload"
        self._names.append(name)
        if is_manifest(name, data, self.columns):
            self.add_manifest(name, data)
        else:
            self.add_file(_upload_uri(blob_of(data), name), data)

    def add_manifest(self, name: str, data: bytes, open_file: OpenFile | None = None) -> None:
        try:
            entries = read_manifest(name, data)
        except NotATable as error:
            return self.skip(name, str(error))
        files: dict[str, ImportRequested] = {}
        for entry in entries:
            place, cells, content = f"{name}, {entry.place}", entry.cells, None
            try:
                if fault := entry.fault or _fault(cells):
                    raise ValueError(fault)
                link = cells["url"].strip("<>")
                if _SCHEME.match(link) or _BARE_HOST.match(link):
                    request = self._on_the_web(link if _SCHEME.match(link) else f"https://{link}")
                elif link in files and files[link].upload in self._stored:
                    request = files[link]
                elif open_file:
                    uri, content = open_file(link)
                    request = files[link] = self._uploaded(uri, content)
                else:
                    raise ValueError(f"{link!r} is not an http or https URL")
                self._add(self._admitted(_as_listed(request, cells), content).but(place=_short(place)), cells)
            except ValueError as error:
                self.skip(place, str(error), cells, failed=not isinstance(error, NothingNew))
        return None

    def skip(self, place: str, reason: str, cells: Mapping[str, str] = {}, *, failed: bool = True) -> None:
        said = {name: _short(cells[name]) for name in ("url", "title", "raga") if name in cells}
        self.skipped.append(
            EntrySkipped(
                batch_id=self.batch_id, place=_short(place), reason=_short(reason), failed=failed, **said
            )
        )

    def submission(self, signature: Signature, name: str | None = None) -> Submission:
        opened = open_batch("import", name or ", ".join(self._names), signature, self.batch_id)
        return Submission(self.batch_id, [*opened.payloads, *self.skipped, *self.requests])

    def _on_the_web(self, link: str) -> ImportRequested:
        url = canonical_url(link)
        return self._request(document_id=document_at(url), url=url)

    def _uploaded(self, uri: str, data: bytes) -> ImportRequested:
        return self._request(document_id=document_id(uri), url=uri, upload=blob_of(data))

    def _request(self, **document: Any) -> ImportRequested:
        return ImportRequested(**document, source_name=self.source, pages=self.pages, columns=self.columns)

    def _admitted(self, request: ImportRequested, data: bytes | None = None) -> ImportRequested:
        """A file's bytes are stored only once its request is let in. Raises ValueError."""
        blob = request.upload
        if self._admission:
            name = unquote(request.url.rpartition("/")[2])
            try:
                request = self._admission.admitted(
                    request, _upload_uri(blob, name) if blob else None, data or b""
                )
            except NothingNew:
                self._store(blob, data)  # the user may be offering the file again to mend a damaged blob
                raise
        first = self._requests.get(request.document_id)
        if first and len({first.source_name, request.source_name} - {None}) > 1:
            raise ValueError(
                f"{first.place or first.url} gives it to {first.source_name}, and a document has one source"
            )
        self._store(blob, data)
        return request

    def _store(self, blob: Blob | None, data: bytes | None) -> None:
        if data is not None and blob not in self._stored:
            self._stored.add(self.keep(data))

    def _add(self, request: ImportRequested, cells: Mapping[str, str] = {}) -> None:
        """Rows that name different pages of one document become one request, so it is fetched once."""
        key, place = (request.document_id, request.upload, request.pages), request.place or request.url
        if key in self._places:
            return self.skip(place, f"a duplicate of {self._places[key]}", cells, failed=False)
        self._places[key] = place
        if first := self._requests.get(request.document_id):
            if len({first.upload, request.upload} - {None}) > 1:
                other = first.place or first.url
                return self.skip(place, f"it is another version of {other}. Import it on its own", cells)
            pages = first.pages and request.pages and f"{first.pages},{request.pages}"
            request = first.but(
                pages=pages,
                source_name=first.source_name or request.source_name,
                listings=first.listings + request.listings,
                rows=(*(first.rows or [_row(first)]), _row(request)),
            )
        self._requests[request.document_id] = request
        return None


def _upload_uri(blob: Blob, name: str) -> str:
    return f"{_UPLOADS}{blob.checksum[:12]}/{quote(name)}"


def _row(request: ImportRequested) -> RowOfPages:
    listing = request.listings[0] if request.listings else Listing(by="manifest")
    return RowOfPages(
        place=request.place or request.url, pages=request.pages, title=listing.title, raga=listing.raga
    )


def _fault(cells: Mapping[str, str]) -> str | None:
    for name, cell in cells.items():
        if name not in ("url", "pages") and len(cell) > _LONGEST_CELL:
            return f"its {name} is longer than {_LONGEST_CELL} characters"
    return None if "url" in cells else "it has no link"


def _as_listed(request: ImportRequested, cells: Mapping[str, str]) -> ImportRequested:
    pages = None if bare(cells.get("pages", "")) in ("all", "whole") else cells.get("pages")
    Pages.parse(pages)
    pages = pages and pages.replace(" ", "").replace("–", "-")
    said = {name: cells[name] for name in ("title", "raga", "tala", "composer") if name in cells}
    source = cells.get("source", "")
    return request.but(
        pages=pages or request.pages,
        listings=(Listing(by="manifest", pages=pages, **said),) if said else (),
        format=_FORMATS.get(bare(cells.get("format", ""))),
        source_name=request.source_name
        or (site_name(source) if re.fullmatch(r"[\w.-]+\.\w+", source) else None),
    )


def _short(text: str) -> str:
    """A file's name may hold bytes that are no text, and an event can't."""
    text = text.encode(errors="replace").decode()
    return text if len(text) <= 2 * _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…{text[-_LONGEST_CELL:]}"
