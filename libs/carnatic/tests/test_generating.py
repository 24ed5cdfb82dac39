import pytest

from grantha_carnatic.text.generating import generate_scripts
from grantha_contracts.record import SectionText
from services.voter.tests.witnesses import BLOG, PAC, TIER_1, TIER_3, TIER_4, C, P, lyric, proposed, witness

CASUAL = [(P, "Endaro Mahaanubhaavulu Andariki Vandanamulu")]
HARVARD_KYOTO = [(P, "endarO mahAnubhAvulu andariki vandanamulu")]
TELUGU = [(P, "ఎందరో మహానుభావులు అందరికి వందనములు")]


def generated(*witnesses):
    return generate_scripts({"k": proposed(*witnesses).composition})["k"]


def test_the_missing_scripts_are_generated_section_by_section_and_marked_so():
    book = witness(TIER_1)
    variants, notes = generated(book)
    assert [each.script for each in variants] == ["devanagari", "tamil", "telugu", "kannada", "malayalam"]
    assert {(each.generated, each.primary, each.language) for each in variants} == {(True, False, "sa")}
    assert {(each.attribution.witness_id, each.attribution.method) for each in variants} == {
        (book.id, "transliterated from IAST")
    }
    assert [section.section_order for section in variants[0].sections] == [1, 2, 3]
    assert variants[0].sections[0].text == "वातापि गणपतिं भजेऽहं\nवारणास्यं वरप्रदं श्री"
    assert notes == ()


def test_a_script_that_a_witness_gives_is_left_alone_and_the_more_exact_text_beats_the_higher_tier():
    telugu = witness(BLOG, TELUGU, script="telugu")
    variants, _ = generated(witness(TIER_4, HARVARD_KYOTO), telugu)
    assert [each.script for each in variants] == ["devanagari", "tamil", "kannada", "malayalam"]
    assert {each.attribution.witness_id for each in variants} == {telugu.id}


def test_a_scan_is_less_exact_than_any_text_that_was_typed():
    typed = witness(BLOG, HARVARD_KYOTO)
    variants, _ = generated(witness(TIER_1, TELUGU, script="telugu", extraction_method="OCR"), typed)
    assert {each.attribution.witness_id for each in variants} == {typed.id}


def test_from_a_casual_spelling_nothing_is_generated_and_a_note_says_why():
    assert generated(witness(TIER_3, CASUAL)) == (
        (),
        (
            "Nothing is generated from the Latin text of shivkumar.org: its spelling is casual,"
            " and doesn't reliably show vowel length or retroflexion.",
        ),
    )


def test_an_exact_text_that_does_not_fit_the_vote_is_not_used():
    variants, notes = generated(witness(TIER_1, CASUAL), witness(BLOG, [*HARVARD_KYOTO, PAC[2]]))
    assert variants == ()
    assert notes[1].endswith("of guru-guha.blogspot.com: it doesn't fit the voted structure.")


def test_a_script_of_which_the_witnesses_give_only_a_part_is_generated_whole():
    part = witness(BLOG, [(P, "वातापि गणपतिं भजेऽहं वारणास्यं वरप्रदं श्री")], script="devanagari")
    assert generated(witness(TIER_1), part).variants[0].script == "devanagari"


def test_an_unmarked_e_is_long_in_sanskrit_and_short_in_telugu():
    def written(language):
        return (
            generated(witness(TIER_4, [(P, "rAma sItApate")], language=language)).variants[0].sections[0].text
        )

    assert (written("sa"), written("te")) == ("राम सीतापते", "राम सीतापतॆ")


@pytest.mark.parametrize(
    ("romanised", "scripts"),
    [
        ("tAyE undan kuRai tIrkka nAn enru pADuvEn", 5),
        ("Thaayae undhan kurai theerkka naan endru paaDuvEn", 1),
    ],
)
def test_a_tamil_lyric_is_generated_in_tamils_own_spelling(romanised, scripts):
    variants = {
        each.script: each for each in generated(witness(TIER_4, [(P, romanised)], language="ta")).variants
    }
    assert (variants["tamil"].sections[0].text, len(variants)) == (
        "தாயே உந்தன் குறை தீர்க்க நான் என்று பாடுவேன்",
        scripts,
    )
    assert variants["tamil"].generated and variants["tamil"].attribution.method.startswith("respelt in Tamil")


def test_a_krithi_with_no_lyric_gets_a_note():
    assert generated(witness(TIER_1, ())).notes == ("Nothing is generated: no witness has a lyric.",)


def test_the_madhyamakala_stays_at_its_line():
    section = SectionText(section_order=1, text=PAC[2][1], madhyamakala_line=1)
    book = witness(TIER_1, [(C, section.text)], lyric_variants=(lyric([]).but(sections=(section,)),))
    assert {each.sections[0].madhyamakala_line for each in generated(book).variants} == {1}


def test_a_krithi_is_enriched_the_same_alone_as_in_a_batch():
    witnesses = [
        witness(TIER_1),
        witness(BLOG, TELUGU, script="telugu"),
        witness(TIER_3, CASUAL),
        witness(TIER_4),
    ]
    together = generate_scripts({each.id: proposed(each).composition for each in witnesses})
    assert together == {each.id: generated(each) for each in witnesses}
