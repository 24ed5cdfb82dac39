"""Which songs of two readings of one document are the same work."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

from rapidfuzz import fuzz

from grantha_carnatic.text.scripts import sound
from grantha_contracts.record import ExtractionRecord

A = TypeVar("A")
B = TypeVar("B")
_KEPT_CHARACTERS = 600
_RUN, _OPENING, _TELLING = 6, 64, 40
"""Lengths in letters. Different works may share an opening, so the rest is compared if it is long enough."""
_SHARED, _ALIKE = 0.55, 80
_CANDIDATES = 8


@dataclass(frozen=True)
class SongSketch:
    """As much of a reading as tells it from the other songs of its document."""

    title: str
    lyric: str
    first_page: int
    checksum: str | None

    @classmethod
    def of(cls, record: ExtractionRecord) -> Self:
        lyric = "\n".join(each.text for variant in record.lyric_variants[:1] for each in variant.sections)
        title, lyric = (text.replace("\0", "") for text in (record.title or "", lyric[:_KEPT_CHARACTERS]))
        return cls(title, lyric, record.first_page, record.checksum)

    @cached_property
    def letters(self) -> str:
        return sound(self.lyric)

    @cached_property
    def runs(self) -> set[str]:
        return _runs(self.letters)


def pairs(these: Mapping[A, SongSketch], those: Mapping[B, SongSketch]) -> dict[A, B]:
    """Each song has at most one partner. Songs that read the same are paired first, then the most alike."""
    found: dict[A, B] = {}
    free = dict(those)
    same_text = defaultdict(list)
    for key, song in those.items():
        same_text[song.title, song.lyric, song.first_page].append(key)
    for own, song in these.items():
        if twins := same_text[song.title, song.lyric, song.first_page]:
            found[own] = twins.pop(0)
            del free[found[own]]
    rest = {own: song for own, song in these.items() if own not in found}
    scored = [(_likeness(rest[own], free[key]), own, key) for own, key in _candidates(rest, free)]
    for likeness, own, key in sorted(scored, key=lambda each: -each[0]):
        if likeness and own not in found and key in free:
            found[own] = key
            del free[key]
    return found


def is_same_work(one: SongSketch, other: SongSketch) -> bool:
    shorter, longer = sorted((one, other), key=lambda song: len(song.letters))
    if not shorter.runs:
        return bool(sound(one.title)) and sound(one.title) == sound(other.title)
    start = _OPENING if len(shorter.letters) >= _OPENING + _TELLING else 0
    own = _runs(shorter.letters[start:])
    # Scattered slips, as OCR makes, break most runs and leave most letters.
    return (
        len(own & longer.runs) >= _SHARED * len(own)
        or fuzz.ratio(shorter.letters[start:], longer.letters[start : len(shorter.letters)]) >= _ALIKE
    )


def _candidates(these: Mapping[A, SongSketch], those: Mapping[B, SongSketch]) -> Iterator[tuple[A, B]]:
    """Pairs each song of `these` with the few songs of `those` that share most terms with it."""
    having = defaultdict(list)
    for key, song in those.items() if these else ():
        for term in _terms(song):
            having[term].append(key)
    for own, song in these.items() if those else ():
        shared = Counter(key for term in sorted(_terms(song)) for key in having.get(term, ()))
        yield from ((own, key) for key, _ in shared.most_common(_CANDIDATES))


def _terms(song: SongSketch) -> set[str]:
    return {*song.runs, f"title {sound(song.title)}", f"page {song.first_page}"}


def _likeness(one: SongSketch, other: SongSketch) -> float:
    """A score, which is 0 for different songs. In the same bytes, the same page and opening are enough."""
    opening = fuzz.ratio(one.letters[:_OPENING], other.letters[:_OPENING])
    is_in_place = one.first_page == other.first_page
    if one.checksum == other.checksum:
        is_same = is_in_place and (opening >= _ALIKE or is_same_work(one, other))
    else:
        is_same = is_same_work(one, other)
    return 1 + opening + fuzz.ratio(one.letters, other.letters) + is_in_place if is_same else 0


def _runs(letters: str) -> set[str]:
    return {letters[at : at + _RUN] for at in range(len(letters) - _RUN + 1)}
