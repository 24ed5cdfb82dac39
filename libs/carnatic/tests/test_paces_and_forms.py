import pytest

from grantha_carnatic.music.forms import form_shown, form_suggested
from grantha_carnatic.music.paces import pace_in, with_jati, with_pace
from grantha_carnatic.names.likeness import other_name
from grantha_carnatic.names.reference import reference_with

PALLAVI, ANUPALLAVI = (
    "viribONi ninnE kOri marulu konnadirA",
    "sarasuDau dakShiNa dwAraka sAmi shrI rAjagOpAla dEva",
)


@pytest.mark.parametrize(
    ("printed", "written"),
    [
        ("aadi (two kalai)", "Adi (2 kalai)"),
        ("Adi 2-kalai, Khanda Gathi", "Adi (2 kalai, khanda nadai)"),
        ("ஆதி (2 களை, திஸ்ர நடை)", "Adi (2 kalai, tisra nadai)"),
        ("Tisra Adi", "Adi (tisra nadai)"),
        ("Chatusra Adi", "Adi"),
        ("Chatusra Jati Triputa", "Adi"),
        ("tishra gati eka", "Eka (tisra nadai)"),
        ("chatusra gati eka", "Eka (chaturasra nadai)"),
        ("caturaśra ekam", "Chaturasra Eka"),
        ("ಮಿಶ್ರ ಝಂಪೆ", "Misra Jhampa"),
        ("khaNDa jaati ata", "Khanda Ata"),
        ("khaNDa triputa", "Khanda Triputa"),
        ("Rupakam - Tisra", "Tisra Rupaka"),
        ("Jhampa (Misra jati)", "Misra Jhampa"),
        ("aadi, tishram", "Adi (tisra nadai)"),
        ("Eka (chatusram gati)", "Eka (chaturasra nadai)"),
        ("jhampa", "Jhampa"),
        ("miSra cApu", "Misra Chapu"),
    ],
)
def test_a_tala_is_written_with_the_jati_kalai_and_nadai_that_were_stated(printed, written):
    def usual(name):
        return reference_with().resolve("tala", name).entity

    tala = usual(printed) or usual(printed.split()[0])
    assert with_pace(with_jati(tala.name, printed), pace_in(printed)) == written
    assert usual(written) == tala


@pytest.mark.parametrize(
    ("printed", "other"),
    [
        ("gamakakriyA", "Gamakakriya"),
        ("ಗಮಕಕ್ರಿಯ", "Gamakakriya"),
        ("Purvikalyani / Gamakakriya", "Gamakakriya"),
        ("devakriya", "Devakriya"),
        ("jujāvanti", "Jujavanti"),
        ("poorvakalyaaNi", None),
        ("shuruTTi", None),
        ("Kalavati", None),
    ],
)
def test_another_name_of_a_raga_is_told_from_another_spelling(printed, other):
    raga = reference_with().resolve("raga", printed, composer_id="muthuswami-dikshitar").entity
    assert other_name(printed, raga) == other


@pytest.mark.parametrize(
    ("title", "pallavi", "charanams", "form"),
    [
        ("viribONi", PALLAVI, ["cirunavvu mOmuna"], "VARNAM"),
        ("viribONi", PALLAVI, ["cirunavvu mOmuna", "cirunavvu mOmuna"], None),
        ("viribONi", PALLAVI, [ANUPALLAVI], None),
        ("viribONi", "viribONi ninnE", ["cirunavvu mOmuna"], None),
        ("tillaanaa", PALLAVI, [ANUPALLAVI], "TILLANA"),
        ("dhIm", "dhIm tana dhiranA nAdru dhru tOm", [ANUPALLAVI], "TILLANA"),
        ("dIna", "dIna tAta nI tAru dAni", [ANUPALLAVI], None),
    ],
)
def test_the_words_tell_a_varnam_or_a_tillana_that_is_headed_as_a_krithi(title, pallavi, charanams, form):
    sections = [("PALLAVI", pallavi), ("ANUPALLAVI", ANUPALLAVI), *(("CHARANAM", it) for it in charanams)]
    assert form_suggested(title, sections) == form


def test_a_krithi_may_have_solkattu_swaras():
    assert form_shown(["PALLAVI", "ANUPALLAVI", "SOLKATTU_SWARA", "CHARANAM"]) == "KRITHI"
