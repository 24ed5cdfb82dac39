"""What a source's indexes name and the canon lacks."""

import json
from collections import defaultdict

from grantha_carnatic.documents.sources import site_name
from grantha_carnatic.names.likeness import same_name, title_key
from grantha_catalogue.queries import documents, failures
from grantha_catalogue.queries.catalogue import Catalogue, NotFound
from grantha_catalogue.queries.witnesses import Attested, attested
from grantha_contracts.events.fetching import Listing
from grantha_contracts.events.harvesting import IndexEntry
from grantha_contracts.model import Model
from grantha_pipeline.urls import document_at
from grantha_runtime.storage.blobs import Blobs


class Gap(Model):
    title: str | None
    raga: str | None
    composer: str | None
    url: str | None
    why: str
    krithi_id: str | None = None
    """The unpublished krithi that its page attests, if there is one."""


def gaps(catalogue: Catalogue, blobs: Blobs, source: str) -> list[Gap]:
    """An entry is in the canon if its page attests a published krithi, or one has its title and raga."""
    states: dict[str, set[str]] = defaultdict(set)
    read_from: dict[str, Attested] = {}
    by_title: dict[str, list[Attested]] = defaultdict(list)
    for row in attested(catalogue):
        for witness in row.witnesses:
            states[witness.document_id].add(row.state)
            read_from.setdefault(witness.document_id, row)
        if row.state == "published" and row.title:
            by_title[title_key(row.title)].append(row)
    reasons = {each.id: each.failure for each in failures.failed(catalogue, with_cleared=True)}
    found = []
    for entry in _entries(catalogue, blobs, site_name(source)):
        listing = entry.listing or Listing(by="index")
        document = document_at(entry.url) if entry.url else ""
        namesakes = by_title[title_key(listing.title or "")]
        if "published" in states[document] or any(_is_listed(row, listing) for row in namesakes):
            continue
        why = ", ".join(sorted(states[document])).replace("_", " ") or reasons.get(document)
        why = why or ("not imported" if entry.url else "no page was found for it")
        gap = Gap(title=listing.title, raga=listing.raga, composer=listing.composer, url=entry.url, why=why)
        found.append(_with_what_was_read(gap, read_from.get(document)))
    return found


def _with_what_was_read(gap: Gap, krithi: Attested | None) -> Gap:
    """A sitemap names no song, so the page's own reading has to."""
    if not krithi:
        return gap
    read = (
        {}
        if gap.title
        else {name: getattr(gap, name) or getattr(krithi, name) for name in ("title", "raga", "composer")}
    )
    return gap.but(**read, krithi_id=krithi.id)


def _entries(catalogue: Catalogue, blobs: Blobs, source: str) -> list[IndexEntry]:
    if not (latest := documents.index_entries(catalogue, source)):
        raise NotFound(f"No index of {source!r} has been read. Harvest it first; a limit of 0 only reads it.")
    listed = (each for blob in latest for each in json.loads(blobs.get(blob)))
    return list(dict.fromkeys(map(IndexEntry.model_validate, listed)))


def _is_listed(krithi: Attested, listing: Listing) -> bool:
    return (
        bool(listing.raga and krithi.raga)
        and same_name("raga", listing.raga or "", krithi.raga or "")
        and (not listing.composer or same_name("composer", listing.composer, krithi.composer or ""))
    )
