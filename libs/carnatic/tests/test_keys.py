import pytest
from aksharamukha import transliterate
from hypothesis import given, settings, strategies as st

from grantha_carnatic.text.keys import loosen, match_key, without_cues, word_keys

ONE_KEY = [
    (
        "akhilāṇḍeśvari rakṣa mām",
        "akhilāṇḍēśvari rakṣa māṁ",
        "akhilANDezvari rakSa mAm",
        "akhilANDESvari raksha mAM",
        "akhilaaNDEshwari rakSamaam",
        "Akhilaandeshwari Rakshamaam",
        "अखिलाण्डेश्वरि रक्ष माम्",
        "అఖిలాండేశ్వరి రక్ష మాం",
        "ಅಖಿಲಾಂಡೇಶ್ವರಿ ರಕ್ಷ ಮಾಂ",
        "അഖിലാണ്ഡേശ്വരി രക്ഷ മാം",
        "அகி2லாண்டே3ஸ்1வரி ரக்ஷ மாம்",
    ),
    ("பா⁴வயாமி", "பா4வயாமி", "ப4ாவயாமி", "பா₄வயாமி", "bhāvayāmi"),
    ("ಜಗನ್\u200cಮಾತೆ", "ಜಗನ್ಮಾತೆ", "jaganmAte"),
    ("శంకర గణపతిం", "शङ्कर गणपतिम्", "zaGkara gaNapatim", "Shankara Ganapathim"),
    ("kṛṣṇa", "kr̥ṣṇa", "kRshNa", "krSNa", "Krishna", "Krushna", "कृष्ण", "க்ரு2ஷ்ண"),
    ("ṛṣabha", "Rshabha", "Rishabha", "ऋषभ"),
    ("jñāna", "jJAna", "jnAna", "Gnana", "gnyaana", "ज्ञान"),
    ("namaḥ śivāya", "namaH SivAya", "Nama Shivaaya", "नमः शिवाय"),
    ("Gaula", "Gowla", "gouLa", "ഗൗള", "ഗൌള"),
    ("śrī", "Shree", "SHREE", "SrI", "ಶ್ರೀ"),
    ("Muthuswami Dikshitar", "Muttuswaamee Dikshithar"),
    ("mA(y)ammA", "māyammā", "Maayamma"),
    ("tamiḻ", "tamizh", "தமிழ்"),
    ("darbār", "ദർബാർ"),
]


@pytest.mark.parametrize("spellings", ONE_KEY, ids=lambda spellings: spellings[-1])
def test_spellings_of_one_text_have_one_key(spellings):
    assert len({match_key(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("काली", "कूल"),
        ("Kanada", "Kannada"),
        ("bRhadISvaraM", "bRhadISvarIM"),
        ("mama", "nama"),
        ("hari", "ari"),
        ("gaṇa", "kaṇa"),
        ("歌", "曲"),
    ],
)
def test_different_words_have_different_keys_and_none_is_empty(first, second):
    assert len({match_key(first), match_key(second), ""}) == 3


CONSONANTS = "k kh g gh c ch j ṭ ḍ ṇ t th d dh n p b bh m y r l v ś ṣ s h kṣ jñ tr ṅg ñc nd mb tt nn rv śr"
SYLLABLES = st.tuples(st.sampled_from(CONSONANTS.split()), st.sampled_from([*"aāiīuūeo", "ai", "au"]))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(SYLLABLES.map("".join), min_size=1, max_size=12))
def test_the_key_depends_on_neither_script_nor_word_breaks(syllables):
    word = "".join(syllables)
    scripts = ("Devanagari", "Telugu", "Kannada", "Malayalam", "Tamil", "ISO")
    written = [transliterate.process("IAST", script, word, nativize=False) for script in scripts]
    assert {match_key(text) for text in [*written, " ".join(syllables)]} == {match_key(word)}


def test_plain_tamil_meets_the_other_scripts_once_loosened():
    assert loosen(match_key("பாவயாமி கோபால பாலம்")) == loosen(match_key("bhāvayāmi gopāla bālam"))


@pytest.mark.parametrize(
    ("text", "sung"),
    [
        ("dina dinamuna ninnu (kana)", "dina dinamuna ninnu"),
        ("nammitini SrI kanci\n(kAmAkshi)", "nammitini SrI kanci"),
        ("brOva rAvE (mA(y)ammA)", "brOva rAvE"),
        ("pAhi mAm (SrI rAma)\nparama pAvana [SrI] ॥", "pAhi mAm\nparama pAvana"),
        ("mA(y)ammA nannu brOvu(m)", "mA(y)ammA nannu brOvu(m)"),
        ("rAma (nI) daya rAdA", "rAma (nI) daya rAdA"),
        ("(rAma)", "(rAma)"),
    ],
)
def test_refrain_cues_are_dropped_and_sung_brackets_stay(text, sung):
    assert without_cues(text) == sung


@given(st.lists(st.text("aeiouAEOhnmrygjkpwGJ(1āṃகஹி்³कृं", max_size=6)))
def test_words_have_the_same_keys_together_as_alone(words):
    assert word_keys(words) == [key for key in map(match_key, words) if key]
