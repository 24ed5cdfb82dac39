"""Whose word counts for more: by composer and field, then by tier."""

from collections.abc import Iterable
from dataclasses import dataclass

from grantha_contracts.identity import ResolvedWitness
from grantha_contracts.record import Witness
from grantha_contracts.rules import Rules

SURENESS = {"HIGH": 0, "MEDIUM": 1, "LOW": 2}


@dataclass(frozen=True)
class Precedence:
    """The order of the sources for the works of one composer."""

    rules: Rules
    composer_id: str | None = None

    def tier(self, witness: Witness) -> int:
        """Today's tier: the one in the record is as old as the extraction."""
        return self.rules.source(witness.record.source_name).tier

    def standing(self, witness: Witness, field: str) -> tuple[int, int]:
        """Lower is better. A rule for the field outranks one for the composer, and both outrank tiers."""
        applicable = [
            rule
            for rule in self.rules.authority
            if rule.composer_id in (None, self.composer_id) and rule.field in (None, field)
        ]
        applicable.sort(key=lambda rule: (rule.field is None, rule.composer_id is None))
        listed = [source for rule in applicable for source in rule.sources]
        name = witness.record.source_name
        return listed.index(name) if name in listed else len(listed), self.tier(witness)

    def ranked(self, witnesses: Iterable[ResolvedWitness], field: str) -> list[ResolvedWitness]:
        """Most authoritative first. Among equals, the surer extraction, and then the one in Latin script."""
        return sorted(
            witnesses,
            key=lambda witness: (
                self.standing(witness, field),
                SURENESS[witness.record.confidence_level],
                all(variant.script != "latin" for variant in witness.record.lyric_variants),
                -witness.record.confidence,
                witness.place,
            ),
        )
