"""Which sources have copied their text from another."""

from collections.abc import Sequence
from itertools import combinations

from rapidfuzz import fuzz

from grantha_carnatic.text.letters import Orthography
from grantha_contracts.record import Witness

_FEWEST_WORDS = 12
_ALIKE = 95


def copies(ranked: Sequence[Witness]) -> dict[str, str]:
    """Each copying source, with the best of the sources that have its text.

    Independent editions agree in IAST or an Indic script, which spell a word one way. To agree word for word
    in a home-made spelling, with its capitals and its breaks, is to have a common original.
    A source that gives the very same file is a copy too.
    """
    if len({witness.record.source_name for witness in ranked}) < 2:
        return {}
    spelt = [(witness.record, words) for witness in ranked if (words := _home_made(witness))]
    found: dict[str, str] = {}
    first_with: dict[str, str] = {}
    for record in (witness.record for witness in ranked):
        if (original := first_with.setdefault(record.checksum, record.source_name)) != record.source_name:
            found.setdefault(record.source_name, found.get(original, original))
    for (better, its), (worse, own) in combinations(spelt, 2):
        original = found.get(better.source_name, better.source_name)
        is_alike = [s.type for s in better.sections] == [s.type for s in worse.sections]
        if original != worse.source_name and is_alike and fuzz.ratio(its, own) >= _ALIKE:
            found.setdefault(worse.source_name, original)
    return found


def _home_made(witness: Witness) -> list[str]:
    for variant in witness.record.lyric_variants:
        if variant.script == "latin" and not ((how := Orthography.of(variant)) and how.scheme.looseness == 0):
            words = [word for section in variant.sections for word in section.text.split()]
            return words if len(words) >= _FEWEST_WORDS else []
    return []
