import pytest

from services.voter.tests.witnesses import (
    BLOG,
    PA,
    PAC,
    PACC,
    TIER_1,
    TIER_2,
    TIER_3,
    TIER_4,
    A,
    C,
    P,
    S,
    overridden,
    proposed,
    with_tier,
    witness,
)

BLOGS = [BLOG, "one.example", "two.example", "three.example"]


def types(sections):
    return tuple(kind for kind, _ in sections)


TABLE = {
    "all agree": ({TIER_4: PAC, BLOG: PAC}, PAC, "unanimous", "HIGH"),
    "a majority": ({TIER_3: PACC, TIER_4: PAC, BLOG: PAC}, PAC, "majority", "MEDIUM"),
    "a majority with tier 1": ({TIER_1: PA, TIER_4: PA, BLOG: PAC}, PA, "majority", "MEDIUM"),
    "a majority with tier 3 against tier 1": (
        {TIER_1: PA, TIER_3: PAC, BLOG: PAC},
        PAC,
        "majority",
        "MEDIUM",
    ),
    "tier 1 against tier 4": ({TIER_1: PA, TIER_4: PAC}, PA, "authority", "MEDIUM"),
    "tier 1 against many of 4 and 5": (
        {TIER_1: PA, TIER_4: PAC} | dict.fromkeys(BLOGS, PAC),
        PA,
        "authority",
        "MEDIUM",
    ),
    "tier 1 against tier 3": ({TIER_1: PA, TIER_3: PAC}, PA, "no-consensus", "LOW"),
    "tier 1 against tier 3, and blogs against both": (
        {TIER_1: PA, TIER_3: PAC} | dict.fromkeys(BLOGS, PACC),
        PA,
        "no-consensus",
        "LOW",
    ),
    "two against two": (
        {TIER_4: PA, BLOG: PA, "one.example": PACC, "two.example": PACC},
        PA,
        "no-consensus",
        "LOW",
    ),
    "each its own, and the longest doesn't win": (
        {TIER_2: PAC, TIER_3: PACC, "one.example": PA},
        PAC,
        "no-consensus",
        "LOW",
    ),
    "tier 1 alone": ({TIER_1: PAC}, PAC, "single-source", "HIGH"),
    "tier 2 alone": ({TIER_2: PAC}, PAC, "single-source", "MEDIUM"),
    "tier 3 alone": ({TIER_3: PAC}, PAC, "single-source", "MEDIUM"),
    "tier 4 alone": ({TIER_4: PAC}, PAC, "single-source", "LOW"),
    "an unknown source alone": ({"one.example": PAC}, PAC, "single-source", "LOW"),
}


@pytest.mark.parametrize(("said", "winner", "outcome", "confidence"), TABLE.values(), ids=TABLE)
def test_the_vote_follows_its_table_and_flags_every_dissenter(said, winner, outcome, confidence):
    vote = proposed(*(witness(source, sections) for source, sections in said.items())).vote
    assert (vote.winner, vote.outcome, vote.confidence) == (types(winner), outcome, confidence)
    assert {each.source_name for each in vote.dissents} == {
        source for source in said if said[source] != winner
    }


def test_two_editions_of_one_source_are_not_unanimous():
    assert proposed(witness(TIER_1), witness(TIER_1)).vote.outcome == "single-source"


def test_many_pages_of_one_source_make_no_majority():
    vote = proposed(witness(TIER_4, PA), *(witness(BLOG, PAC) for _ in range(5))).vote
    assert (vote.winner, vote.outcome) == ((P, A), "no-consensus")


def test_a_source_that_contradicts_itself_says_what_its_surest_extraction_says():
    scans = [witness(TIER_1, PA, confidence_level="MEDIUM") for _ in range(2)]
    vote = proposed(*scans, witness(TIER_1, PAC)).vote
    assert [(each.sections, each.sources) for each in vote.candidates] == [
        ((P, A, C), (TIER_1,)),
        ((P, A), ()),
    ]


def test_the_vote_lists_every_candidate_with_who_asserted_it_and_why_one_won():
    book, site, blog = witness(TIER_1, PA), witness(TIER_4, PAC), witness(BLOG, PAC)
    vote = proposed(blog, site, book).vote
    assert [(each.sections, each.sources, each.witness_ids) for each in vote.candidates] == [
        ((P, A), (TIER_1,), (book.id,)),
        ((P, A, C), (TIER_4, BLOG), (site.id, blog.id)),
    ]
    assert vote.reason == (
        "the authority of guruguha.org (tier 1) prevails over karnatik.com (tier 4)"
        " and guru-guha.blogspot.com (tier 5)"
    )


def test_a_witness_with_no_sections_abstains():
    vote = proposed(witness(TIER_1, ()), witness(TIER_4)).vote
    assert (vote.winner, vote.outcome, vote.dissents) == ((P, A, C), "single-source", ())


def test_with_no_sections_at_all_the_vote_is_low():
    vote = proposed(witness(TIER_1, ())).vote
    assert (vote.winner, vote.confidence) == ((), "LOW")


def test_a_tier_is_taken_from_the_rules_and_not_from_the_record():
    proposal = proposed(witness(TIER_1, PA), witness(TIER_4), rules=with_tier(TIER_1, 3))
    assert proposal.vote.outcome == "no-consensus"
    assert proposal.composition.witnesses[0].source_tier == 3


def test_an_override_beats_every_source_and_names_its_author_and_reason():
    proposal = proposed(witness(TIER_1), witness(TIER_4), override=overridden((P, A, S)))
    assert (proposal.vote.winner, proposal.vote.outcome) == ((P, A, S), "override")
    assert proposal.vote.reason == "curator set the structure: as sung in the school"
    assert proposal.composition.provenance["sections"].curator == "curator"
    assert [each.kind for each in proposal.vote.dissents] == ["relabelled", "relabelled"]
    assert all(variant.fits for variant in proposal.composition.lyric_variants)


HOME_SPELT = (
    (P, "vAtApi gaNapatim bhajE ham vAraNAsyam vara pradam SrI"),
    (A, "bhUtAdi samsEvita caraNam bhUta bhautika prapanca bharaNam"),
)


def test_sites_with_one_home_made_spelling_are_one_voice():
    copied = [witness(source, HOME_SPELT) for source in (TIER_4, "one.example", "two.example")]
    vote = proposed(*copied, witness(TIER_3, PAC)).vote
    assert (vote.outcome, vote.copies) == ("no-consensus", {"one.example": TIER_4, "two.example": TIER_4})
    assert proposed(*copied).vote.outcome == "single-source"


def test_below_the_editions_an_exact_spelling_is_the_base_before_a_casual_one():
    casual = [(kind, text.replace("A", "aa").lower()) for kind, text in HOME_SPELT]
    exact = witness(TIER_4, HOME_SPELT)
    for source, is_exact in [(TIER_3, True), (TIER_1, False)]:
        base = proposed(witness(source, casual), exact).composition.lyric_variants[0]
        assert (base.attribution.witness_id == exact.id) == is_exact
