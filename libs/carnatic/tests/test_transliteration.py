import random
import re
from itertools import permutations

import pytest
from aksharamukha.transliterate import process

from grantha_carnatic.text.transliteration import (
    SCHEMES,
    InexactSpelling,
    detect_scheme,
    transliterate,
    transliterate_all,
)

INDIC = ["devanagari", "tamil", "telugu", "kannada", "malayalam"]
SPELLINGS = {
    "iso": "śrī kr̥ṣṇaṁ bhajē’haṁ maṅgaḷa jñāna cañcala namaḥ",
    "iast": "śrī kṛṣṇaṃ bhaje'haṁ maṅgaḷa jñāna cañcala namaḥ",
    "hk": "SrI kRshNaM bhajE'haM mangaLa jnAna cancala nama:",
    "hk-sh": "shrI krSNaM bhajE'haM mangaLa jnAna caHncala namaH",
    "devanagari": "श्री कृष्णं भजेऽहं मङ्गळ ज्ञान चञ्चल नमः",
    "malayalam": "ശ്രീ കൃഷ്ണം ഭജേഽഹം മങ്ഗള ജ്ഞാന ചഞ്ചല നമഃ",
}


@pytest.mark.parametrize(("name", "text"), SPELLINGS.items())
def test_each_exact_spelling_is_detected_and_read_alike(name, text):
    assert detect_scheme(text).name == name
    assert transliterate(text, SCHEMES[name], "devanagari") == SPELLINGS["devanagari"]


@pytest.mark.parametrize(
    ("text", "scheme", "script", "written"),
    [
        ("deva", "iast", "telugu", "దేవ"),
        ("ఎందరో", "telugu", "latin", "eṁdarō"),
        ("ఎందరో", "telugu", "devanagari", "ऎंदरो"),
        ("endarō", "iso", "telugu", "ఎందరో"),
        ("endarO", "hk", "kannada", "ಎಂದರೋ"),
        ("Śyāmaḷe kḷpta", "iast", "devanagari", "श्यामळे कॢप्त"),
        ("śaṅkara gaṇapatim", "iast", "telugu", "శంకర గణపతిం"),
        ("bhāvayāmi śiva kṛpā", "iast", "tamil", "பா⁴வயாமி ஸி¹வ க்ரு²பா"),
        ("பா4வயாமி ஸி1வ க்ரு2பா", "tamil", "latin", "bhāvayāmi śiva kr̥pā"),
        ("mA(y)ammA pankaj(A)ksha (rAvE)", "hk", "telugu", "మాయమ్మా పంకజాక్ష (రావే)"),
        ("(a)nna kAvalen(a)yya", "hk", "devanagari", "अन्न कावलॆनय्य"),
        ("kṛṣṇa dēva", "iso", "devanagari", "कृष्ण देव"),
        ("baṛā zarā ham̐sa", "iso", "devanagari", "बड़ा ज़रा हँस"),
        ("बड़ा ज़रा हँस गइ", "devanagari", "latin", "baṛā zarā ham̐sa ga:i"),
        ("samsAra ambA avan", "hk", "malayalam", "സംസാര അംബാ അവൻ"),
        ("त(न)य", "devanagari", "latin", "tanaya"),
    ],
)
def test_a_text_is_written_as_its_readers_expect(text, scheme, script, written):
    assert transliterate(text, SCHEMES[scheme], script) == written


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Akhilaandeshwari Rakshamaam", "casual"),
        ("Akhilandesvari Raksha Mam", "casual"),
        ("akhilandesvari raksha mam", "casual"),
        ("AKHILANDESVARI RAKSHA MAM", "casual"),
        ("akhilANDESvari rakshamaam Agama sampradaaya nipuNE shree", "casual"),
        ("Vatapi Ganapatim bhajEham Varanasyam Vara pradam shrI", "casual"),
        ("vAthApi gaNapathim bhUthAdi samsEvitha", "casual"),
        ("வாதாபி கணபதிம்", "pronunciation digits"),
        ("vātāpi गणपतिं", "mixes scripts"),
        ("|| 1 ||", "no letters"),
        ("", "no letters"),
    ],
)
def test_an_inexact_spelling_is_refused_with_the_reason(text, why):
    with pytest.raises(InexactSpelling, match=why):
        detect_scheme(text)


@pytest.mark.parametrize(
    ("text", "name"), [("dEsha janulu", "hk-sh"), ("dESa janulu", "hk"), ("kAmAkshi mahisha", "hk")]
)
def test_the_two_harvard_kyotos_are_told_apart_on_little_evidence(text, name):
    assert detect_scheme(text).name == name


def test_letters_with_diacritics_count_as_latin():
    assert detect_scheme("ā ī ū").name == "iast"


def random_lyric(chance):
    """In ISO 15919."""
    consonants = "k kh g gh c ch j jh ṭ ṭh ḍ ḍh ṇ t th d dh n p ph b bh m y r l ḷ v ś ṣ s h".split()
    clusters = "kṣ jñ tr dhy śv ṅk ñc ṇḍ nt mb rm rt ll nn mm ṣṭ st ddh".split()
    vowels = [*"aaaāiīuūeēoō", "ai", "au"]

    def word():
        syllables = (
            chance.choice(consonants + clusters[:5] + clusters * bool(place)) + chance.choice(vowels)
            for place in range(chance.randint(1, 5))
        )
        opening = chance.choice(["", "", "", "", "kr̥", "hr̥", *vowels])
        return opening + "".join(syllables) + chance.choice(["", "", "", "ṁ", "ḥ", "n"])

    return "\n".join(
        " ".join(word() for _ in range(chance.randint(1, 5))) for _ in range(chance.randint(1, 3))
    )


def nasals_aside(text):
    return re.sub(r"[ṅñṇnm](?=[kgcjṭḍtdpb])|m\b", "ṁ", text)


LYRICS = [random_lyric(random.Random(seed)) for seed in range(200)]


def through(lyrics, *scripts):
    scheme = SCHEMES["iso"]
    for script in scripts:
        lyrics, scheme = transliterate_all(lyrics, scheme, script), SCHEMES[script]
    return transliterate_all(lyrics, scheme, "latin")


def test_devanagari_round_trips_exactly():
    assert through(LYRICS, "devanagari") == LYRICS


@pytest.mark.parametrize("scripts", [*zip(INDIC), *permutations(INDIC, 2)], ids="-".join)
def test_every_script_round_trips_but_for_the_spelling_of_nasals(scripts):
    assert [*map(nasals_aside, through(LYRICS, *scripts))] == [*map(nasals_aside, LYRICS)]


@pytest.mark.parametrize(("script", "written"), [("latin", "dēva | dēva ||"), ("telugu", "దేవ । దేవ ॥")])
def test_dandas_stay_dandas(script, written):
    text = "देव । देव ॥"
    assert transliterate(text, detect_scheme(text), script) == written


@pytest.mark.parametrize("script", ["devanagari", "telugu", "kannada", "malayalam"])
def test_another_converter_reads_back_what_is_written(script):
    text = "\n".join(LYRICS)
    theirs = process(script.title(), "ISO", transliterate(text, SCHEMES["iso"], script), nativize=False)
    assert nasals_aside(theirs).split("\n") == nasals_aside(text).split("\n")
