"""A tala's stated angas reach the notation of its krithis."""

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.editing.notation import rows_in
from grantha_carnatic.names.facts import KnownFacts, StatedFact, as_stated
from grantha_contracts.notation import Notation
from grantha_voter.proposal import propose
from services.voter.tests.witnesses import TIER_3, resolved, witness

AS_READ = Notation(
    rows=tuple(rows_in("S R G M P D N S S N D P ||\nM G R S S R G M P D N S ||")),
    angas=(1, 2),
    kalai=2,
    nadai=4,
    eduppu=0.5,
    inferred=("kalai", "nadai", "eduppu"),
    avartanams=2,
)
KRITHI = resolved(witness(TIER_3, tala="Rupakam", notation=AS_READ))


def record_with(angas):
    facts = KnownFacts([StatedFact("tala", "rupaka", "angas", angas, "Meera")])
    return propose(KRITHI, packaged_rules(), facts=facts).composition


def test_the_same_beats_in_other_angas_need_no_review():
    record = record_with((2, 1))
    assert (record.notation[0].angas, record.notation[0].angas_from) == ((2, 1), "Meera")
    assert as_stated(record) == as_stated(propose(KRITHI, packaged_rules()).composition)


@pytest.mark.parametrize(
    ("angas", "kalai", "eduppu", "flags"),
    [((2, 4), 1, 1, []), ((3, 4), 1, 1, ["length"] * 2), (None, 2, 0.5, [])],
)
def test_another_number_of_beats_has_the_notation_counted_again(angas, kalai, eduppu, flags):
    (notation,) = record_with(angas).notation
    assert (notation.angas, notation.kalai, notation.eduppu) == (angas or (), kalai, eduppu)
    assert [each.code for each in notation.flags] == flags
