import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from grantha_carnatic.editing import edited, with_changes
from grantha_carnatic.text import generating
from grantha_carnatic.text.generating import NO_SPELLINGS, EditedText, generate_scripts
from grantha_contracts.record import SectionText
from grantha_contracts.standing import Change
from services.voter.tests.witnesses import (
    BLOG,
    PAC,
    TIER_1,
    TIER_3,
    TIER_4,
    C,
    P,
    lyric,
    proposed,
    signed,
    witness,
)

CASUAL = [(P, "Endaro Mahaanubhaavulu Andariki Vandanamulu")]
HARVARD_KYOTO = [(P, "endarO mahAnubhAvulu andariki vandanamulu")]
TELUGU = [(P, "ఎందరో మహానుభావులు అందరికి వందనములు")]


def generated(*witnesses, spellings=NO_SPELLINGS):
    return generate_scripts(proposed(*witnesses).composition, spellings)


def first_lines(*witnesses, **given):
    return {each.script: each.sections[0].text for each in generated(*witnesses, **given).variants}


def test_the_missing_scripts_are_generated_section_by_section_and_marked_so():
    book = witness(TIER_1)
    variants, notes, *_ = generated(book)
    assert [each.script for each in variants] == ["devanagari", "tamil", "telugu", "kannada", "malayalam"]
    assert {(each.generated, each.primary, each.language) for each in variants} == {(True, False, "sa")}
    assert {(each.attribution.witness_id, each.attribution.method) for each in variants} == {
        (book.id, "transliterated from IAST")
    }
    assert [section.section_order for section in variants[0].sections] == [1, 2, 3]
    assert variants[0].sections[0].text == "वातापि गणपतिं भजेऽहं\nवारणास्यं वरप्रदं श्री"
    assert notes == ()


def test_every_script_comes_from_the_first_text_and_one_that_a_witness_gives_is_left_alone():
    first, telugu = witness(TIER_4, HARVARD_KYOTO, language="te"), witness(BLOG, TELUGU, script="telugu")
    variants = generated(first, telugu).variants
    assert [each.script for each in variants] == ["latin", "devanagari", "tamil", "kannada", "malayalam"]
    assert {each.attribution.witness_id for each in variants} == {first.id}
    assert variants[0].sections[0].text == "endarō mahānubhāvulu andariki vandanamulu"


@pytest.mark.parametrize(
    ("printed", "language", "is_edited"),
    [
        ("endarō mahānubhāvulu andariki vandanamulu", "te", False),
        ("vātāpi gaṇapatiṁ bhaje vāraṇāsyaṁ", "sa", False),
        ("vātāpi gaṇapatiṁ bhaje vāraṇ(ā)syaṁ", "sa", True),
        ("vAtApi gaNapatiM bhajE vAraNAsyaM", "sa", True),
    ],
)
def test_a_latin_text_is_generated_unless_a_source_prints_it_in_house_style(printed, language, is_edited):
    assert ("latin" in first_lines(witness(TIER_1, [(P, printed)], language=language))) == is_edited


def test_a_casual_spelling_gets_all_six_scripts():
    assert len(generated(witness(TIER_3, CASUAL)).variants) == 6


def test_a_correction_of_another_text_does_not_switch_the_source_and_is_flagged():
    first, telugu = witness(TIER_4, HARVARD_KYOTO, language="te"), witness(BLOG, TELUGU, script="telugu")
    record = proposed(first, telugu).composition
    change = Change(field="text", section_order=1, script="telugu", value="ఎందరో మహానుభావులు అందరికి వందనము")
    variants = generate_scripts(edited(record, with_changes(record, (), [change], signed()))).variants
    assert {(each.attribution.witness_id, each.disagrees_at) for each in variants} == {(first.id, (1,))}


def test_tamil_letters_for_another_language_give_way_to_the_same_pages_latin():
    tamil = lyric(["வாதாபி கணபதிம் பஜே"], script="tamil")
    page = witness(TIER_4, [(P, "vAtApi")], lyric_variants=(tamil, lyric(["vAtApi gaNapatiM bhajE"])))
    assert first_lines(page)["telugu"] == "వాతాపి గణపతిం భజే"


def test_a_ruling_holds_in_its_language_in_every_script_and_is_noted():
    song = witness(TIER_4, HARVARD_KYOTO, language="te")
    ruled = generated(song, spellings={"te": {"andariki": "andarikī"}})
    (emendation,) = ruled.variants[0].emendations
    assert (emendation.section_order, emendation.edited, emendation.reason) == (1, "andarikī", "ruling")
    assert "అందరికీ" in ruled.variants[3].sections[0].text
    assert {"andariki", "andarikī"} <= {*ruled.words}
    assert generated(song, spellings={"kn": {"andariki": "andarikī"}}) == generated(song)


def test_one_ruling_holds_for_a_last_m_however_it_is_written():
    song = witness(TIER_4, [(P, "vAtApi gaNapatiM bhajE gaNapatim")])
    line = first_lines(song, spellings={"sa": {"gaṇapatim": "gaṇapatīm"}})["latin"]
    assert line == "vātāpi gaṇapatīṁ bhajē gaṇapatīm"


def test_a_word_that_no_script_can_have_is_named_and_is_in_doubt(monkeypatch):
    monkeypatch.setattr(generating, "ill_formed", lambda text: re.findall("అందరికి", text))
    latin, *others = generated(witness(TIER_4, HARVARD_KYOTO, language="te")).variants
    assert {each.script: each.ill_formed for each in others if each.ill_formed} == {"telugu": ("అందరికి",)}
    (doubt,) = (each for each in latin.doubtful_words if each.is_ill_formed)
    assert (doubt.word, doubt.line) == ("andariki", latin.sections[0].text)


def test_a_word_that_cannot_be_sung_fails_every_script_until_it_is_ruled_on():
    song = witness(TIER_4, [(P, "eppDi pADinarO aDiyAr")], language="ta")
    assert {each.script: each.ill_formed for each in generated(song).variants}.items() >= {
        ("latin", ("eppḍi",)),
        ("tamil", ("எப்ப்டி",)),
    }
    ruled = generated(song, spellings={"ta": {"eppḍi": "eppaḍi"}}).variants
    assert [each.ill_formed for each in ruled] == [()] * 6


def test_a_page_in_two_scripts_has_one_voice_on_a_spelling():
    book = witness(TIER_1, [(P, "రామా నీ భవ మేమో తెలియదు")], script="telugu", language="te")
    both = (
        lyric(["rAmA nI bhAva mEmO teliyadu"], language="te"),
        lyric(["ರಾಮಾ ನೀ ಭಾವ ಮೇಮೋ ತೆಲಿಯದು"], "kannada", "te"),
    )
    pages = [witness(source, [(P, "")], lyric_variants=both) for source in (BLOG, TIER_4)]
    assert first_lines(book, pages[0])["latin"] == "rāmā nī bhava mēmō teliyadu"
    assert first_lines(book, *pages)["latin"] == "rāmā nī bhāva mēmō teliyadu"


def test_a_script_of_which_the_witnesses_give_only_a_part_is_generated_whole():
    part = witness(BLOG, [(P, "वातापि गणपतिं भजेऽहं वारणास्यं वरप्रदं श्री")], script="devanagari")
    assert generated(witness(TIER_1), part).variants[0].script == "devanagari"


def test_an_unmarked_e_is_long_in_sanskrit_and_short_in_telugu():
    def written(language):
        return first_lines(witness(TIER_4, [(P, "rAma sItApate")], language=language))["devanagari"]

    assert (written("sa"), written("te")) == ("राम सीतापते", "राम सीतापतॆ")


def test_a_tamil_lyric_is_generated_in_tamils_own_spelling():
    song = witness(TIER_4, [(P, "tAyE undan kuRai tIrkka nAn enru pADuvEn")], language="ta")
    (tamil,) = (each for each in generated(song).variants if each.script == "tamil")
    assert tamil.sections[0].text == "தாயே உந்தன் குறை தீர்க்க நான் என்று பாடுவேன்"
    assert tamil.attribution.method.startswith("respelt in Tamil")


def test_a_krithi_with_no_lyric_gets_a_note():
    assert generated(witness(TIER_1, ())).notes == ("Nothing is generated: no witness has a lyric.",)


def test_the_madhyamakala_stays_at_its_line():
    section = SectionText(section_order=1, text=PAC[2][1], madhyamakala_line=1)
    book = witness(TIER_1, [(C, section.text)], lyric_variants=(lyric([]).but(sections=(section,)),))
    assert {each.sections[0].madhyamakala_line for each in generated(book).variants} == {1}


def test_a_lyric_that_two_services_get_at_once_is_edited_once():
    words = " ".join(f"rAma{a}A{b}I{c}u" for a in "kgtdpb" for b in "kgtdpb" for c in "kgtdpbmn")
    composition = proposed(witness(TIER_4, [(P, words)], language="te")).composition
    with ThreadPoolExecutor(2) as services:
        first, second = services.map(EditedText.of, [composition] * 2)
    assert first.edited is second.edited
