import pytest

from grantha_carnatic.text.english import english_share, is_english
from grantha_carnatic.text.language import language_named, language_of
from grantha_carnatic.text.scripts import script_of, sound


@pytest.mark.parametrize(
    ("lyric", "language"),
    [
        ("akhilāṇḍeśvari rakṣa māṁ lambodara guruguha pūjite", "sa"),
        ("వాతాపి గణపతిం భజేహం ప్రపూజితం", "sa"),
        ("nagumOmu ganalEni nAjAli delisi nannu brOva rAdA", "te"),
        ("ऎन्दरो महानुभावुलु अन्दरिकि वन्दनमुलु", "te"),
        ("unnai allAl vErE gati illai ammA", "ta"),
        ("kereya nIranu kerege celli purandara viTThala", "kn"),
        ("karuNa ceyvAn entu tAmasam kRSNA kazhaliNa kaitozhunnEn", "ml"),
        ("mErE tO giridhar gOpAl dUsarO na kOI jAkE sir mOr mukuT mErO pati sOI", "hi"),
        ("ambA vANi nannAdarincavE shambarAri vairi sahOdari kamalEshvari ninnu bhajiyincE", "te"),
        ("வாதாபி கணபதிம் பஜேஹம் வாரணாஸ்யம் வரப்ரதம் பூதாதி ஸம்ஸேவித சரணம்", "sa"),
        ("dhIm tana dhirana", None),
    ],
)
def test_a_lyric_shows_its_language_in_any_script_or_leaves_it_null(lyric, language):
    assert language_of(lyric) == language


def test_languages_are_known_by_name():
    assert [*map(language_named, ("MalayaaLam", "Thamizh", "தமிழ்", "", "Elvish"))] == [
        "ml",
        "ta",
        "ta",
        None,
        None,
    ]


def test_english_prose_is_told_from_a_romanised_lyric():
    assert is_english("You are the ocean of mercy")
    assert not is_english("rAm to sab in nainan")


def test_the_script_is_that_of_most_letters():
    texts = ("rāma ॥", "ராம 4", "a रामचन्द्र", "rAma candra (ராம)", "12 ||")
    assert [*map(script_of, texts)] == ["latin", "tamil", "devanagari", "latin", None]


def test_a_word_sounds_alike_in_six_scripts():
    spellings = ("Bhaavayaami", "bhāvayāmi", "भावयामि", "பா⁴வயாமி", "భావయామి", "ಭಾವಯಾಮಿ", "ഭാവയാമി")
    assert {*map(sound, spellings)} == {"pavayami"}


@pytest.mark.parametrize("line", ["fragrance of fresh blossoms, incenses", "Streaming playlist"])
def test_english_words_that_no_list_has_are_told_by_their_letters(line):
    assert english_share(line) > 0.6


@pytest.mark.parametrize("line", ["Sree Gananatha Sindhoora Varna", "teliso illa mulugiso ninna"])
def test_a_casually_spelt_lyric_has_no_english(line):
    assert english_share(line) == 0
