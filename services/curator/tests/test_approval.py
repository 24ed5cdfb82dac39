"""What is approved without a person, at and around every boundary."""

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_carnatic.names.facts import PACKAGED
from grantha_contracts.composition import Attribution, NamedRaga
from grantha_contracts.identity import Match, PossibleDuplicate
from grantha_contracts.proposal import Dissent
from grantha_curator.family import Occasion
from grantha_curator.proposals import LatestProposal
from grantha_curator.reviews import Reviews
from tests.support.builders import proposal, variant, witness_ref

TIER_1, TIER_2 = "tier 1 above 85", "tier 2 above 90"
DOUBT = Match(witness_ids=("w1", "w9"), verdict="doubtful", similarity=0.6, reasons=("half is shared",))


def judged(proposed):
    latest, rules = {"k1": LatestProposal(version=1, proposal=proposed)}, packaged_rules()
    reviews = Reviews(
        Occasion("a request", 1), rules, latest, {}, {}, {}, {}, {}, {}, PACKAGED, {}, lambda *_: []
    )
    return next(reviews.reconsider("k1")).standing


def tier(number, method="PDF_TEXT"):
    return {"witnesses": (witness_ref(tier=number, method=method),)}


CASES = {
    "tier 1 at 100": ({"score": 100}, TIER_1),
    "tier 1 just above 85": ({"score": 85.1}, TIER_1),
    "tier 1 at 85": ({"score": 85}, None),
    "tier 1 just below 85": ({"score": 84.9}, None),
    "tier 2 just above 90": (tier(2) | {"score": 90.1}, TIER_2),
    "tier 2 at 90": (tier(2) | {"score": 90}, None),
    "tier 2 above tier 1's bar": (tier(2) | {"score": 88}, None),
    "tier 3 at 100": (tier(3) | {"score": 100}, None),
    "tier 4 at 100": (tier(4) | {"score": 100}, None),
    "tier 5 at 100": (tier(5) | {"score": 100}, None),
    "a MEDIUM vote": ({"vote": "MEDIUM"}, TIER_1),
    "a LOW vote": ({"vote": "LOW"}, None),
    "MEDIUM names": ({"entity_resolution": "MEDIUM"}, None),
    "LOW names": ({"entity_resolution": "LOW"}, None),
    "an open duplicate": ({"duplicates": (PossibleDuplicate(krithi_id="k9", match=DOUBT),)}, None),
    "OCR": (tier(1, "OCR"), None),
    "a model's reading": (tier(1, "MODEL"), None),
    "OCR beside a sound witness": ({"witnesses": (witness_ref(), witness_ref("w2", 4, "OCR"))}, None),
    "generated text": ({"lyric_variants": (variant(), variant(script="tamil", generated=True))}, None),
    "a blog beside tier 1": ({"witnesses": (witness_ref(), witness_ref("w2", 5, "HTML"))}, TIER_1),
    "tier 1 outvoted": (
        {
            "witnesses": (witness_ref(), witness_ref("w2", 3, "HTML")),
            "provenance": {"sections": Attribution(witness_id="w2")},
        },
        None,
    ),
    "no composer": ({"composer": None, "composer_id": None}, None),
    "an unknown raga": ({"ragas": (NamedRaga(name="Nosuchraga"),)}, None),
    "no lyric that fits": ({"lyric_variants": (variant(fits=False),)}, None),
}


@pytest.mark.parametrize(("changes", "rule"), CASES.values(), ids=CASES)
def test_only_a_rule_approves_and_it_is_recorded(changes, rule):
    standing = judged(proposal(**changes))
    if rule:
        approval = standing.approval
        assert (standing.state, approval.rule, approval.rules_version) == (
            "published",
            rule,
            packaged_rules().version,
        )
    else:
        assert (standing.state, standing.approval, bool(standing.review.reasons)) == ("in_review", None, True)


@pytest.mark.parametrize(
    ("moves", "causes"),
    [
        ([("a.example", 3), ("a.example", 3)], None),
        ([("a.example", 3), ("b.example", 1)], None),
        ([("a.example", 3), ("b.example", 3)], ("moved",)),
    ],
)
def test_a_moved_line_needs_review_when_two_sources_agree_on_its_place(moves, causes):
    dissents = [
        Dissent(
            witness_id="w", source_name=source, kind="moved", description="", voted_order=2, own_order=order
        )
        for source, order in moves
    ]
    moved = proposal().but(vote=proposal().vote.but(dissents=tuple(dissents)))
    review = judged(moved).review
    assert (review and review.causes) == causes
