import random
from collections import Counter

import pytest

from grantha_carnatic.text.transliteration import SCHEMES, transliterate
from grantha_contracts.record import Meaning, Raga, SectionText, VariantReading
from services.voter.tests.witnesses import (
    ANUPALLAVI,
    BLOG,
    CHARANAM,
    PA,
    PAC,
    PACC,
    PALLAVI,
    SECOND_CHARANAM,
    STRAY,
    TIER_1,
    TIER_3,
    TIER_4,
    A,
    C,
    P,
    S,
    lyric,
    overridden,
    proposed,
    witness,
)

SCRIPTS = ["latin", "devanagari", "tamil", "telugu", "kannada", "malayalam"]
TEXTS = [text for _, text in PACC]
FIRST_HALF, SECOND_HALF = ANUPALLAVI.rsplit("\n", 1)

# What a blog prints; its text for each of the four voted sections; what is unplaced; its dissents.
DEPARTURES = {
    "none": (PACC, TEXTS, [], []),
    "fewer": (
        [PACC[0], PACC[1], PACC[3]],
        [PALLAVI, ANUPALLAVI, None, SECOND_CHARANAM],
        [],
        [("fewer", "lacks the charanam 1")],
    ),
    "more": ([*PACC[:2], (C, STRAY), *PACC[2:]], TEXTS, [STRAY], [("more", "adds its charanam 1")]),
    "merged": (
        [*PA, (C, f"{CHARANAM}\n{SECOND_CHARANAM}")],
        TEXTS,
        [],
        [("merged", "runs the charanam 1 and charanam 2 together as its charanam")],
    ),
    "all in one line": (
        [(P, " ".join(TEXTS))],
        TEXTS,
        [],
        [("merged", "runs the pallavi, anupallavi, charanam 1 and charanam 2 together as its pallavi")],
    ),
    "split": (
        [PACC[0], (A, FIRST_HALF), (C, SECOND_HALF), *PACC[2:]],
        TEXTS,
        [],
        [("split", "splits the anupallavi into its anupallavi and charanam 1")],
    ),
    "relabelled": (
        [PACC[0], (S, ANUPALLAVI), *PACC[2:]],
        TEXTS,
        [],
        [("relabelled", "calls the anupallavi its samashti charanam")],
    ),
    "reordered": (
        [*PA, PACC[3], PACC[2]],
        TEXTS,
        [],
        [("reordered", "puts the charanam 1 after the charanam 2")],
    ),
    "another charanam in the same place": (
        [*PAC, (C, STRAY)],
        [*TEXTS[:3], None],
        [STRAY],
        [("fewer", "lacks the charanam 2"), ("more", "adds its charanam 2")],
    ),
    "another anupallavi": ([PACC[0], (A, STRAY), *PACC[2:]], [PALLAVI, STRAY, *TEXTS[2:]], [], []),
    "the pallavi sung again within a charanam": (
        [*PA, (C, f"{CHARANAM}\n{PALLAVI}"), PACC[3]],
        [PALLAVI, ANUPALLAVI, f"{CHARANAM}\n{PALLAVI}", SECOND_CHARANAM],
        [],
        [],
    ),
}


def written(text, script):
    return text and transliterate(text, SCHEMES["iast"], script)


def texts_of(variant, count=4):
    texts = {section.section_order: section.text for section in variant.sections}
    return [texts.get(order) for order in range(1, count + 1)]


@pytest.mark.parametrize("script", ["latin", "tamil", "telugu"])
@pytest.mark.parametrize(("printed", "placed", "unplaced", "dissents"), DEPARTURES.values(), ids=DEPARTURES)
def test_sections_are_placed_by_their_text_and_each_departure_is_named(
    script, printed, placed, unplaced, dissents
):
    blog = witness(BLOG, [(kind, written(text, script)) for kind, text in printed], script=script)
    proposal = proposed(witness(TIER_1, PACC), blog)
    variant = proposal.composition.lyric_variants[1]
    assert texts_of(variant) == [written(text, script) for text in placed]
    assert list(variant.unplaced) == [written(text, script) for text in unplaced]
    assert variant.fits == (all(placed) and not unplaced)
    assert [(each.kind, each.description.partition(", “")[0]) for each in proposal.vote.dissents] == dissents


@pytest.mark.parametrize("seed", range(60))
def test_no_word_is_lost_or_doubled_however_a_witness_divides_its_text(seed):
    chance = random.Random(seed)
    stanzas = chance.sample([*TEXTS, STRAY, PALLAVI, "(vātāpi)", "||"], chance.randint(1, 8))
    words = " ".join(stanzas).split()
    cuts = sorted(chance.choices(range(len(words)), k=chance.randint(0, 5)))
    parts = [words[start:end] for start, end in zip([0, *cuts], [*cuts, len(words)], strict=True)]
    script = chance.choice(SCRIPTS)
    sections = [(chance.choice([P, A, C, S]), written(" ".join(part), script)) for part in parts]
    override = chance.choice([None, overridden(tuple(chance.choices([P, A, C], k=chance.randint(1, 6))))])
    blog = witness(BLOG, sections, script=script)
    variant = proposed(witness(TIER_1, PACC), blog, override=override).composition.lyric_variants[1]
    kept = [*(section.text for section in variant.sections), *variant.unplaced]
    assert Counter(" ".join(kept).split()) == Counter(" ".join(text for _, text in sections).split())


def test_what_points_into_a_merged_section_follows_its_text():
    text = SectionText(section_order=1, text=f"{PALLAVI}\n{ANUPALLAVI}", madhyamakala_line=4)
    blog = witness(
        BLOG,
        [(P, text.text), (C, CHARANAM)],
        lyric_variants=(lyric([]).but(sections=(text, SectionText(section_order=2, text=CHARANAM))),),
        ragas=(Raga(name="Todi", section=1, line=0), Raga(name="Sri", order=2, section=1, line=3)),
        meanings=(Meaning(text="Worshipped of old by Agastya", section_order=2),),
        variant_readings=(VariantReading(text="tribhuvana", section_order=2),),
    )
    composition = proposed(witness(TIER_1, raga=None), blog).composition
    variant = composition.lyric_variants[1]
    assert [section.madhyamakala_line for section in variant.sections] == [None, 2, None]
    assert [(raga.section, raga.line) for raga in composition.ragas] == [(1, 0), (2, 1)]
    assert (composition.meanings[0].section_order, variant.variant_readings[0].section_order) == (3, 3)


def test_a_script_that_lacks_a_heading_is_divided_by_the_scripts_that_have_it():
    telugu = [written(text, "telugu") for text in TEXTS[:3]]
    variants = lyric([telugu[0], "\n".join(telugu[1:]), ""], "telugu"), lyric(TEXTS[:3])
    proposal = proposed(witness(BLOG, lyric_variants=variants))
    assert [texts_of(each, 3) for each in proposal.composition.lyric_variants] == [TEXTS[:3], telugu]


def test_the_primary_text_of_a_script_is_the_most_authoritative_that_fits():
    sanskrit = witness(BLOG, [(kind, written(text, "devanagari")) for kind, text in PAC], script="devanagari")
    variants = proposed(witness(TIER_1, PA), witness("shivkumar.org"), sanskrit).composition.lyric_variants
    assert [(each.script, each.fits, each.primary) for each in variants] == [
        ("latin", False, False),
        ("devanagari", True, True),
        ("latin", True, True),
    ]


def test_a_structure_that_no_witness_has_keeps_their_text_and_invents_none():
    (shorter,) = proposed(witness(TIER_1), override=overridden((P, C))).composition.lyric_variants
    assert (texts_of(shorter, 2), shorter.unplaced) == ([PALLAVI, CHARANAM], (ANUPALLAVI,))
    (longer,) = proposed(witness(TIER_1), override=overridden((P, A, C, C))).composition.lyric_variants
    assert (texts_of(longer), longer.fits) == ([*TEXTS[:3], None], False)


@pytest.mark.parametrize("count", [1, 2])
def test_a_line_in_another_section_is_a_dissent_that_costs_score(count):
    lines = ANUPALLAVI.splitlines()
    shifted = ((P, PALLAVI), (A, "\n".join(lines[:-count])), (C, " ".join([CHARANAM, *lines[-count:]])))
    agreed, proposal = (proposed(witness(TIER_1), witness(TIER_4, each)) for each in (PAC, shifted))
    (dissent,) = proposal.vote.dissents
    assert (dissent.kind, dissent.source_name, dissent.voted_order, dissent.own_order) == (
        "moved",
        TIER_4,
        2,
        3,
    )
    assert dissent.description == f"has “{lines[-count]} …” in the charanam, not the anupallavi"
    assert proposal.quality.score == agreed.quality.score - 5


def test_a_refrain_that_one_witness_writes_out_has_not_moved():
    repeated = (*PA, (C, f"{CHARANAM}\n{PALLAVI}"))
    assert proposed(witness(TIER_1), witness(TIER_4, repeated)).vote.dissents == ()


def test_a_clean_lyric_is_the_base_before_a_garbled_one_of_a_better_tier():
    sheet = witness(TIER_3, [(kind, f",,,,{text.replace(' ', ' | ', 1)}") for kind, text in PAC])
    composition = proposed(sheet, clean := witness(TIER_4)).composition
    (primary,) = (each for each in composition.lyric_variants if each.primary)
    assert primary.attribution.witness_id == composition.provenance["sections"].witness_id == clean.id
