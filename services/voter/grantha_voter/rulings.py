"""A ruling is a curator's decision on what a heading means in every document of one source."""

from collections.abc import Sequence

from grantha_contracts.events.judgements import RulingMade
from grantha_contracts.identity import ResolvedWitness


def ruled(
    witnesses: Sequence[ResolvedWitness], composer_id: str | None, rulings: Sequence[RulingMade]
) -> tuple[list[ResolvedWitness], list[str]]:
    """The witnesses with their headings as meant, and a clause for each ruling that changed one."""
    result, applied = [], list[str]()
    for witness in witnesses:
        meant = {
            ruling.heading: ruling
            for ruling in sorted(rulings, key=lambda each: bool(each.composer_id))
            if ruling.composer_id in (None, composer_id) and _applies(ruling, witness)
        }
        sections = tuple(
            each.but(type=meant[each.type].means) if each.type in meant else each
            for each in witness.record.sections
        )
        result.append(witness.but(record=witness.record.but(sections=sections)) if meant else witness)
        applied += map(described, meant.values())
    return result, list(dict.fromkeys(applied))


def described(ruling: RulingMade) -> str:
    heading, means = _named(ruling.heading), _named(ruling.means or "")
    return f"{ruling.signature.author} ruled that the {heading} of {ruling.source_name} is a {means}"


def _applies(ruling: RulingMade, witness: ResolvedWitness) -> bool:
    """A samashti charanam stands for both anupallavi and charanam, so it has neither beside it."""
    types = [section.type for section in witness.record.sections]
    if not (ruling.means and ruling.source_name == witness.record.source_name and ruling.heading in types):
        return False
    return (
        ruling.means != "SAMASHTI_CHARANAM"
        or sum(each.endswith(("ANUPALLAVI", "CHARANAM")) for each in types) <= 1
    )


def _named(section_type: str) -> str:
    return section_type.lower().replace("_", " ")
