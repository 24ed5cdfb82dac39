"""From what a run read to what changed."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grantha_carnatic._pages import Pages
from grantha_contracts.events.fetching import SourceFetched
from grantha_contracts.ids import witness_id
from grantha_contracts.record import ExtractionRecord, Witness

# A page that is saved again with another advertisement has another checksum and the same reading.
_NO_DIFFERENCE = {"extraction_timestamp", "reader_version", "checksum"}


class Known(NamedTuple):
    first_page: int
    fingerprint: str


@dataclass(frozen=True)
class Changes:
    found: tuple[str, ...]
    changed: tuple[Witness, ...]
    withdrawn: tuple[str, ...]


def fingerprint(record: ExtractionRecord) -> str:
    """Defaults are left out, so that a field which a later release adds is no difference."""
    reading = record.model_dump_json(exclude=_NO_DIFFERENCE, exclude_defaults=True)
    return hashlib.sha256(reading.encode()).hexdigest()


def witnesses_of(document_id: str, records: Sequence[ExtractionRecord]) -> list[Witness]:
    started: Counter[int] = Counter()
    witnesses = []
    for record in records:
        started[record.first_page] += 1
        ordinal = started[record.first_page]
        own_id = witness_id(document_id, record.first_page, ordinal)
        witnesses.append(Witness(id=own_id, document_id=document_id, ordinal=ordinal, record=record))
    return witnesses


def changes(known: Mapping[str, Known], witnesses: Sequence[Witness], pages: Pages) -> Changes:
    found = {witness.id: witness for witness in witnesses}
    return Changes(
        found=tuple(found),
        changed=tuple(
            witness
            for witness in witnesses
            if witness.id not in known or known[witness.id].fingerprint != fingerprint(witness.record)
        ),
        withdrawn=tuple(
            sorted(id for id, was in known.items() if was.first_page in pages and id not in found)
        ),
    )


def all_that_was_imported(fetches: Sequence[SourceFetched]) -> SourceFetched:
    """The latest fetch, with every page that any fetch asked for, and the last word of each kind of list.

    Listings outlive their batch, so that fetching the bare URL again changes no witness.
    """
    in_order = sorted(fetches, key=lambda fetch: fetch.version)
    selections = {fetch.pages for fetch in fetches}
    listings = {(each.by != "manifest", each.pages or ""): each for f in in_order for each in f.listings}
    return in_order[-1].but(
        pages=None if None in selections else ",".join(sorted(filter(None, selections))),
        listings=tuple(listings[manifests_first] for manifests_first in sorted(listings)),
    )
