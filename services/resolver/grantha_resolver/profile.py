"""What is compared of a witness: small enough to load for every candidate."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from grantha_carnatic.names.reference import Reference
from grantha_carnatic.text.keys import loosen, match_key, without_cues
from grantha_contracts.identity import NameKind, Resolution, ResolvedWitness
from grantha_contracts.model import Model
from grantha_contracts.record import ExtractionRecord, Witness

_GRAM = 6
_OPENING = 64  # letters: a long pallavi
_SOLFA = {"CHITTASWARAM", "SOLKATTU_SWARA", "MUKTAYI_SWARA", "ETTUGADA_SWARA"}
_LONGEST_LYRIC = 8000  # letters: several times the longest krithi, so only a misread document is cut


class Names(NamedTuple):
    composer: Resolution | None
    ragas: tuple[Resolution, ...]
    tala: Resolution | None
    deity: Resolution | None


class PrintedNames(Model):
    composer: str | None = None
    ragas: tuple[tuple[str, int | None], ...] = ()
    """Each with the mela that the source claims."""
    tala: str | None = None
    deity: str | None = None

    def resolve(self, reference: Reference) -> Names:
        composer = reference.resolve("composer", self.composer) if self.composer else None
        composer_id = composer.entity.id if composer and composer.entity else None

        def look_up(kind: NameKind, name: str, mela: int | None = None) -> Resolution:
            return reference.resolve(kind, name, composer_id=composer_id, mela=mela)

        return Names(
            composer,
            tuple(look_up("raga", name, mela) for name, mela in self.ragas),
            look_up("tala", self.tala) if self.tala else None,
            look_up("deity", self.deity) if self.deity else None,
        )


class Profile(Model):
    """It depends on the witness alone, and not on the reference tables, which change."""

    rank: tuple[int, str, str, int, int, str]
    """The source's tier, then the witness's place. It breaks every tie."""
    titles: tuple[str, ...]
    """Match keys."""
    lyric: str
    """A loosened match key."""
    printed: PrintedNames

    @classmethod
    def of(cls, witness: Witness) -> Self:
        record = witness.record
        titles = (match_key(title) for title in (record.title, record.alternate_title) if title)
        return cls(
            rank=(record.source_tier, *witness.place),
            titles=tuple(filter(None, titles)),
            lyric=_lyric_key(record),
            printed=PrintedNames(
                composer=record.composer,
                ragas=tuple((raga.name, raga.mela) for raga in record.ragas),
                tala=record.tala,
                deity=record.deity,
            ),
        )

    @property
    def id(self) -> str:
        return self.rank[-1]


@dataclass
class ResolvedProfile:
    """A profile with its names looked up, ready to compare."""

    profile: Profile
    names: Names

    @classmethod
    def of(cls, profile: Profile, reference: Reference) -> Self:
        return cls(profile, profile.printed.resolve(reference))

    @cached_property
    def grams(self) -> frozenset[str]:
        """Runs of letters, which survive reordered, repeated and missing sections."""
        return _grams(self.profile.lyric)

    @cached_property
    def opening(self) -> frozenset[str]:
        return _grams(self.profile.lyric[:_OPENING])

    def resolved(self, witness: Witness) -> ResolvedWitness:
        return ResolvedWitness(**dict(witness), **self.names._asdict())


def _grams(lyric: str) -> frozenset[str]:
    return frozenset([lyric[start : start + _GRAM] for start in range(len(lyric) - _GRAM + 1)])


def _lyric_key(record: ExtractionRecord) -> str:
    """Every script gives the one lyric, so the fullest speaks for all. Sol-fa is alike in all works."""
    if not record.lyric_variants:
        return ""
    fullest = max(record.lyric_variants, key=lambda each: (len(each.sections), each.script != "tamil"))
    solfa = {section.order for section in record.sections if section.type in _SOLFA}
    words = [section for section in fullest.sections if section.section_order not in solfa]
    text = "\n".join(without_cues(section.text) for section in words or fullest.sections)
    return loosen(match_key(text))[:_LONGEST_LYRIC]
