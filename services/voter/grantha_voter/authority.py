"""Whose word counts for more: by composer and field, then by tier."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grantha_carnatic.text.letters import Orthography
from grantha_contracts.identity import ResolvedWitness
from grantha_contracts.record import Witness
from grantha_contracts.rules import Rules

SURENESS = {"HIGH": 0, "MEDIUM": 1, "LOW": 2}
_OF_NOTATION = re.compile(r"[,;] ?[,;]|(?<=\w) \| (?=\w)")
_MOST_MARKS = 2
_EDITED = 2
"""The last tier whose texts have had an editor."""


def is_garbled(witness: Witness) -> bool:
    """Its lyric still has the holds and bars of the notation that it was taken from."""
    worded = {section.order for section in witness.record.sections if "SWARA" not in section.type}
    texts = (text for variant in witness.record.lyric_variants[:1] for text in variant.sections)
    lyric = "\n".join(text.text for text in texts if text.section_order in worded)
    return len(_OF_NOTATION.findall(lyric)) > _MOST_MARKS


@dataclass(frozen=True)
class Precedence:
    """The order of the sources for the works of one composer."""

    rules: Rules
    composer_id: str | None = None

    def tier(self, witness: Witness) -> int:
        """Today's tier: the one in the record is as old as the extraction."""
        return self.rules.source(witness.record.source_name).tier

    def rank(self, witness: Witness, field: str) -> tuple[int, int]:
        """Lower is better. A rule for the field outranks one for the composer, and both outrank tiers."""
        name = witness.record.source_name
        listed = self._listed(field)
        return listed.index(name) if name in listed else len(listed), self.tier(witness)

    def _listed(self, field: str) -> list[str]:
        applicable = [
            rule
            for rule in self.rules.authority
            if rule.composer_id in (None, self.composer_id) and rule.field in (None, field)
        ]
        applicable.sort(key=lambda rule: (rule.field is None, rule.composer_id is None))
        return [source for rule in applicable for source in rule.sources]

    def by_text(self, ranked: Sequence[ResolvedWitness]) -> list[ResolvedWitness]:
        """Editions keep their rank. Below them an exact spelling comes first, and a garbled lyric is last."""

        def is_casual(witness: Witness) -> bool:
            return self.tier(witness) > _EDITED and not any(
                map(Orthography.of, witness.record.lyric_variants)
            )

        return (
            sorted(ranked, key=lambda each: (is_garbled(each), is_casual(each))) if ranked[1:] else [*ranked]
        )

    def ranked(self, witnesses: Iterable[ResolvedWitness], field: str) -> list[ResolvedWitness]:
        """Most authoritative first. Among equals, the surer extraction, and then the one in Latin script."""
        if len(witnesses := [*witnesses]) == 1:
            return witnesses
        return sorted(
            witnesses,
            key=lambda witness: (
                self.rank(witness, field),
                SURENESS[witness.record.confidence_level],
                all(variant.script != "latin" for variant in witness.record.lyric_variants),
                -witness.record.confidence,
                witness.place,
            ),
        )
