import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.identity import Match, PossibleDuplicate
from grantha_contracts.record import ReadingWarning
from grantha_contracts.rules import Weights
from grantha_voter.proposal import propose
from services.voter.tests.witnesses import (
    BLOG,
    PA,
    PAC,
    TIER_1,
    TIER_2,
    TIER_4,
    C,
    proposed,
    resolved,
    witness,
)

PAGE = {"extraction_method": "HTML", "confidence_level": "MEDIUM"}


def lost(proposal):
    return {
        part.name: (part.out_of - part.points, *part.notes) for part in proposal.quality.parts if part.notes
    }


def test_a_sound_witness_of_tier_1_is_enough_for_full_marks():
    proposal = proposed(witness(TIER_1))
    assert (proposal.quality.score, proposal.quality.grade, proposal.entity_resolution) == (
        100,
        "GOLD",
        "HIGH",
    )
    assert [part.points for part in proposal.quality.parts] == [25, 25, 20, 20, 10]


def test_a_sound_page_of_tier_2_can_pass_90():
    assert proposed(witness(TIER_2, **PAGE)).quality.score > 90


@pytest.mark.parametrize("sections", [(), PAC[1:], (*PA, (C, ""))], ids=["none", "no pallavi", "one empty"])
def test_an_unsound_lyric_does_not_pass_85_even_at_tier_1(sections):
    assert proposed(witness(TIER_1, sections)).quality.score <= 85


@pytest.mark.parametrize(
    ("code", "score"), [("unplaced-header", 100), ("unplaced-text", 95), ("cut-short", 85)]
)
def test_only_a_warning_about_the_lyric_costs_structure_points(code, score):
    warning = ReadingWarning(code=code, message="", text="num")
    assert proposed(witness(TIER_1, warnings=(warning,))).quality.score == score


def test_every_lost_point_has_its_reason():
    proposal = proposed(witness(TIER_4, raga="Zyxqvi", tala=None, **PAGE))
    assert lost(proposal) == {
        "completeness": (5, "no tala"),
        "structure": (15, "the vote is LOW (single-source)"),
        "entityResolution": (13.3, "the raga Zyxqvi is not resolved", "no tala to resolve"),
        "authority": (11, "its text is from karnatik.com, of tier 4", "extraction confidence is MEDIUM"),
    }
    assert (proposal.quality.score, proposal.entity_resolution) == (55.7, "LOW")


@pytest.mark.parametrize(
    ("fields", "grade"),
    [
        ({}, "SILVER"),
        ({"tala": None}, "BRONZE"),
        ({"tala": None, "raga": None, "title": None}, "NEEDS_REVIEW"),
    ],
)
def test_the_grade_follows_the_score(fields, grade):
    assert proposed(witness(BLOG, **PAGE, **fields)).quality.grade == grade


def test_a_possible_duplicate_costs_the_whole_of_its_weight_in_the_rules():
    match = Match(witness_ids=("a", "b"), verdict="doubtful", similarity=0.7, reasons=())
    krithi = resolved(witness(TIER_1), possible_duplicates=(PossibleDuplicate(krithi_id="j", match=match),))
    weights = Weights(completeness=20, structure=20, entity_resolution=10, authority=10, uniqueness=40)
    proposal = propose(krithi, packaged_rules().but(weights=weights))
    assert lost(proposal) == {"uniqueness": (40, "may duplicate another krithi")}
    assert proposal.possible_duplicates == krithi.possible_duplicates
