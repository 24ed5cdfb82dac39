"""What weaker sources would add to a published record, which is all that a sample of additions asks about."""

from typing import NamedTuple

from grantha_carnatic.records.fields import FIELDS
from grantha_catalogue.queries.catalogue import Krithi
from grantha_contracts.composition import AttestedMeaning, AttestedNotation, AttestedVariant, Attribution


class Addition(NamedTuple):
    texts: list[AttestedVariant]
    meanings: list[AttestedMeaning]
    notation: list[AttestedNotation]
    fields: list[tuple[str, str, Attribution]]
    """Each field's name and value, and who gives it."""

    @property
    def witness_ids(self) -> list[str | None]:
        parts: list[AttestedVariant | AttestedMeaning | AttestedNotation]
        parts = [*self.texts, *self.meanings, *self.notation]
        givers = [*(each.attribution for each in parts), *(by for _, _, by in self.fields)]
        return list(dict.fromkeys(by.witness_id for by in givers))


def addition_to(krithi: Krithi) -> Addition | None:
    """None unless an addition waits for review."""
    standing, proposal = krithi.standing, krithi.proposal
    if not (proposal and standing and standing.accepted and standing.review):
        return None
    has, offered = standing.accepted, proposal.composition
    texts = [(each.attribution, each.sections) for each in has.lyric_variants]
    addition = Addition(
        texts=[each for each in offered.lyric_variants if (each.attribution, each.sections) not in texts],
        meanings=[each for each in offered.meanings if each not in has.meanings],
        notation=[each for each in offered.notation if each not in has.notation],
        fields=[
            (each.json_name, value, offered.provenance.get(each.json_name, Attribution()))
            for each in FIELDS
            if (value := each.text_in(offered)) and value != each.text_in(has)
        ],
    )
    return addition if "addition" in standing.review.causes and any(addition) else None
