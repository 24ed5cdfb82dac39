"""What is compared of a witness: small enough to load for every candidate."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from grantha_carnatic.keys import loosen, match_key, without_cues
from grantha_carnatic.reference import Reference
from grantha_contracts.identity import NameKind, Resolution, ResolvedWitness
from grantha_contracts.model import Model
from grantha_contracts.record import LyricVariant, Witness

_GRAM = 6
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
            lyric=_lyric_key(record.lyric_variants),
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
class Reading:
    """A profile with its names looked up, ready to compare."""

    profile: Profile
    names: Names

    @classmethod
    def of(cls, profile: Profile, reference: Reference) -> Self:
        return cls(profile, profile.printed.resolve(reference))

    @cached_property
    def grams(self) -> frozenset[str]:
        """Runs of letters, which survive reordered, repeated and missing sections."""
        lyric = self.profile.lyric
        return frozenset(lyric[start : start + _GRAM] for start in range(len(lyric) - _GRAM + 1))

    def resolved(self, witness: Witness) -> ResolvedWitness:
        return ResolvedWitness(**dict(witness), **self.names._asdict())


def _lyric_key(variants: tuple[LyricVariant, ...]) -> str:
    """Every script gives the one lyric, so the variant with the most sections speaks for all."""
    if not variants:
        return ""
    fullest = max(variants, key=lambda variant: (len(variant.sections), variant.script != "tamil"))
    text = "\n".join(without_cues(section.text) for section in fullest.sections)
    return loosen(match_key(text))[:_LONGEST_LYRIC]
