"""The checks that need the witnesses' own records."""

from collections.abc import Iterator

from grantha_contracts.proposal import Flaw
from grantha_contracts.record import Witness
from grantha_voter.fields import Fields


def witness_flaws(base: Witness, fields: Fields) -> Iterator[Flaw]:
    record = base.record
    if record.confidence_level == "LOW":
        why = next((f": {each.message}" for each in record.warnings if each.line), "")
        yield Flaw(
            check="reading",
            message=f"the reader doubts its reading of {record.source_name}{why}",
            witness_id=base.id,
        )
    for claim in fields.rivals("ragas"):
        named = ", ".join(name.preferred for name in claim.names)
        yield Flaw(
            check="raga",
            message=f"{claim.witness.record.source_name} gives the raga {named}",
            witness_id=claim.witness.id,
        )
    for warning in record.warnings:
        if warning.code == "contradicts-listing" and " gives the title " not in warning.message:
            check = "raga" if " gives the raga " in warning.message else "composer"
            yield Flaw(
                check=check, message=warning.message[0].lower() + warning.message[1:], witness_id=base.id
            )
