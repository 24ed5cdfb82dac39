"""From the songs of a document's versions to its witnesses, each with the id that belongs to its work."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from grantha_contracts.ids import witness_id
from grantha_contracts.record import ExtractionRecord, Witness
from grantha_extractor.sameness import SongSketch, pairs

_OPENING = 120
# A page that is saved again with another advertisement has another checksum and the same reading.
_NO_DIFFERENCE = {"extraction_timestamp", "reader_version", "checksum"}


class Known(NamedTuple):
    """What was last said of a witness."""

    song: SongSketch
    fingerprint: str | None
    is_live: bool


class _Reading(NamedTuple):
    record: ExtractionRecord
    ordinal: int
    song: SongSketch


def fingerprint(record: ExtractionRecord) -> str:
    """Defaults are left out, so that a field which a later release adds is no difference."""
    reading = record.model_dump_json(exclude=_NO_DIFFERENCE, exclude_defaults=True)
    return hashlib.sha256(reading.encode()).hexdigest()


def opening_of(record: ExtractionRecord) -> str:
    return next((text.text for variant in record.lyric_variants for text in variant.sections), "")[:_OPENING]


@dataclass
class Works:
    """The songs of one document. Add its versions newest first: a song's witness is its newest reading."""

    document_id: str
    known: Mapping[str, Known]
    is_one_work: bool = False
    """A transcription is one song, whatever its corrections change."""
    is_marked: bool = False
    """Marks cut and join songs, so a song's page and its place on the page no longer tell which it is."""
    _versions: list[dict[int, _Reading]] = field(default_factory=list)
    """Each version's readings, by the number of their work."""
    _newest: list[_Reading] = field(default_factory=list)
    _ids: dict[int, str] = field(default_factory=dict)

    def add(self, records: Sequence[ExtractionRecord]) -> list[int]:
        """Adds the records of the next older version, and returns the number of each record's work."""
        songs = dict(enumerate(map(SongSketch.of, records)))
        oldest = {work: each.song for version in self._versions for work, each in version.items()}
        work_of = pairs(songs, oldest)
        started: Counter[int] = Counter()
        version = {}
        for at, record in enumerate(records):
            started[record.first_page] += 1
            reading = _Reading(record, started[record.first_page], songs[at])
            if at not in work_of:
                work_of[at] = len(self._newest)
                self._newest.append(reading)
            version[work_of[at]] = reading
        self._versions.append(version)
        self._recognise(version, is_live=True)
        return list(version)

    def missing(self) -> dict[str, SongSketch]:
        """The live witnesses that no version so far has."""
        return self._unclaimed(is_live=True)

    def witnesses(self) -> list[Witness]:
        """The witnesses, indexed by work. A new song gets an id that no song of the document has ever had."""
        for version in self._versions:
            self._recognise(version, is_live=False)
        for version in self._versions:
            self._recognise_by_place(version)
        taken = {*self.known, *self._ids.values()}
        for work, (record, ordinal, _) in enumerate(self._newest):
            if work not in self._ids:
                places = (witness_id(self.document_id, record.first_page, n) for n in count(ordinal))
                self._ids[work] = next(each for each in places if each not in taken)
                taken.add(self._ids[work])
        return [
            Witness(id=self._ids[work], document_id=self.document_id, ordinal=ordinal, record=record)
            for work, (record, ordinal, _) in enumerate(self._newest)
        ]

    def _recognise(self, version: Mapping[int, _Reading], *, is_live: bool) -> None:
        nameless = {work: each.song for work, each in version.items() if work not in self._ids}
        self._ids |= pairs(nameless, self._unclaimed(is_live=is_live))
        if self.is_marked:  # without a checksum, a song is compared as if it came from another version
            moved = {work: replace(it, checksum="") for work, it in nameless.items() if work not in self._ids}
            self._ids |= pairs(moved, self._unclaimed(is_live=is_live))

    def _recognise_by_place(self, version: Mapping[int, _Reading]) -> None:
        """The same place in the same bytes is the same song, however badly an older reader read it."""
        free = self._unclaimed(is_live=True) | self._unclaimed(is_live=False)
        for work, (record, ordinal, song) in version.items():
            own = witness_id(self.document_id, record.first_page, ordinal)
            if work not in self._ids and own in free:
                was = free[own]
                is_in_place = was.checksum == record.checksum and was.first_page in (0, record.first_page)
                is_credible = not self.is_marked or was.title == song.title or len(self.known) == 1
                if self.is_one_work or (is_in_place and is_credible):
                    self._ids[work] = own

    def _unclaimed(self, *, is_live: bool) -> dict[str, SongSketch]:
        claimed = set(self._ids.values())
        return {
            own: was.song for own, was in self.known.items() if was.is_live == is_live and own not in claimed
        }
