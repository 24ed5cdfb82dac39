"""From what a run read to what changed."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from rapidfuzz import fuzz, process

from grantha_carnatic._pages import Pages
from grantha_carnatic._scripts import sound
from grantha_contracts.events.fetching import SourceFetched
from grantha_contracts.ids import witness_id
from grantha_contracts.record import ExtractionRecord, Witness

_OPENING, _SAME_OPENING = 120, 80
# A page that is saved again with another advertisement has another checksum and the same reading.
_NO_DIFFERENCE = {"extraction_timestamp", "reader_version", "checksum"}


class Known(NamedTuple):
    first_page: int
    fingerprint: str
    opening: str | None = None


@dataclass(frozen=True)
class Changes:
    found: tuple[str, ...]
    changed: tuple[Witness, ...]
    withdrawn: tuple[str, ...]


def fingerprint(record: ExtractionRecord) -> str:
    """Defaults are left out, so that a field which a later release adds is no difference."""
    reading = record.model_dump_json(exclude=_NO_DIFFERENCE, exclude_defaults=True)
    return hashlib.sha256(reading.encode()).hexdigest()


def opening_of(record: ExtractionRecord) -> str:
    return next((text.text for variant in record.lyric_variants for text in variant.sections), "")[:_OPENING]


def witnesses_of(
    document_id: str, records: Sequence[ExtractionRecord], known: Mapping[str, Known] | None = None
) -> list[Witness]:
    """An id comes from a place on a page. But a song that is `known` keeps its id if its place shifts."""
    started: Counter[int] = Counter()
    ordinals = []
    for record in records:
        started[record.first_page] += 1
        ordinals.append(started[record.first_page])
    by_place = [
        witness_id(document_id, r.first_page, ordinal) for r, ordinal in zip(records, ordinals, strict=True)
    ]
    ids = _kept_ids(records, by_place, known) if known else {}
    taken = {*ids.values()}
    for at, record in enumerate(records):
        if at not in ids:
            later = (
                witness_id(document_id, record.first_page, n) for n in count(started[record.first_page] + 1)
            )
            ids[at] = (
                by_place[at]
                if by_place[at] not in taken
                else next(n for n in later if n not in taken and n not in (known or {}))
            )
            taken.add(ids[at])
    return [
        Witness(id=ids[at], document_id=document_id, ordinal=ordinals[at], record=record)
        for at, record in enumerate(records)
    ]


def _kept_ids(
    records: Sequence[ExtractionRecord], by_place: Sequence[str], known: Mapping[str, Known]
) -> dict[int, str]:
    """By a record's index, the id of the witness on its page that opened as it does."""
    heard = [sound(opening_of(record)) for record in records]
    free: dict[int, dict[str, str]] = defaultdict(dict)
    for own_id, was in known.items():
        if was.opening:
            free[was.first_page][own_id] = sound(was.opening)
    kept = {at: own for at, own in enumerate(by_place) if free[records[at].first_page].get(own) == heard[at]}
    for at, own in kept.items():
        del free[records[at].first_page][own]
    for at, record in enumerate(records):
        others = free[record.first_page]
        if at not in kept and (
            best := process.extractOne(heard[at], others, scorer=fuzz.ratio, score_cutoff=_SAME_OPENING)
        ):
            kept[at] = best[2]
            del others[best[2]]
    return kept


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
