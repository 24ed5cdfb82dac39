import pytest

from services.extractor.tests.reading.helpers import (
    HEADER,
    KRITHI,
    LYRIC,
    PALLAVI,
    kinds,
    read,
    texts,
    warned,
)


def headed(lines):
    return read(f"vAtApi\n{lines}\n{LYRIC}")


@pytest.mark.parametrize(
    ("lines", "raga", "tala"),
    [
        ("Raga: Todi — Tala: Adi", "Todi", "Adi"),
        ("Ragam: Sri Ranjani Talam: Misra Chapu", "Sri Ranjani", "Misra Chapu"),
        ("In this song – rAga mohana (tALa miSra cApu), he sings of the Lord.", "mohana", "miSra cApu"),
        ("A song in rAga mohana (tALa miSra cApu), which is sung at dawn.", "mohana", "miSra cApu"),
        ("rAga mohana (tALa miSra cApu)", "mohana", "miSra cApu"),
        ("rāgaṁ: jujāvanti (28)   tāḷaṁ: ādi", "jujāvanti", "ādi"),
        ("रागं: जुजावन्ति (२८) ताळं: आदि", "जुजावन्ति", "आदि"),
        ("रागः श्री\nतालः रूपकम्", "श्री", "रूपकम्"),
        ("ராகம்: தோடி தாளம்: ஆதி", "தோடி", "ஆதி"),
        ("రాగం: తోడి, తాళం: ఆది", "తోడి", "ఆది"),
        ("ರಾಗ - ತೋಡಿ\nತಾಳ - ಆದಿ", "ತೋಡಿ", "ಆದಿ"),
        ("രാഗം : തോടി | താളം : ആദി", "തോടി", "ആദി"),
        ("RAGAM-Gowri Manohari\nThalam: Aadi, 2 kalai", "Gowri Manohari", "Aadi"),
        ("Ragam: Kapi {22nd Mela (Kharaharapriya) Janya Ragam}\nTalam: Adi (2 kalai)", "Kapi", "Adi"),
        (
            "Ragam: Hemavati (58th Mela) a.k.a Simharavam\nTalam: (Chatusra) Dhruva Talam",
            "Hemavati",
            "Chatusra Dhruva",
        ),
        ("rāgam — calanāṭa\nādi tāḷam", "calanāṭa", "ādi"),
        ("rāgam — gauḷa s r m p n s\nmiśra jhaṁpa tāḷam", "gauḷa", "miśra jhaṁpa"),
        ("From: http://example.org/a-raga-todi-\nraga-sri.html\nRaga: Nata\nTala: Adi", "Nata", "Adi"),
        ("Todi Raga - Adi Tala", "Todi", "Adi"),
        ("Ragam:\nSri\nTalam:\nAdi", "Sri", "Adi"),
        ("Raga\nSri\nTala\nAdi", "Sri", "Adi"),
        ("**Raga:** Sri\n**Tala**: Adi", "Sri", "Adi"),
        ("raagam: kaapi\ntaaLam:\nComposer: Tyagaraja", "kaapi", None),
    ],
)
def test_raga_and_tala_are_read_whole_and_without_remarks(lines, raga, tala):
    record = headed(lines)
    assert ([raga.name for raga in record.ragas], record.tala) == ([raga], tala)
    assert record.title == "vAtApi"


@pytest.mark.parametrize(
    ("lines", "mela"),
    [
        ("rāgaṁ: jujāvanti (28)", 28),
        ("रागं: जुजावन्ति (२८)", 28),
        ("Ragam: Todi { 8th Melakartha}", 8),
        ("raagam: kaapi\n22 kharaharapriya janya", 22),
        ("Raga: Nata\nmēḷam 36", 36),
        ("Ragam: Anandabhairavi (20/22nd mela)", None),
        ("Ragam: Todi (99)", None),
    ],
)
def test_a_mela_is_kept_as_the_source_claims_it(lines, mela):
    assert headed(lines).ragas[0].mela == mela


def test_the_scale_is_kept_with_its_raga():
    (raga,) = headed("Ragam: Hamsadhvani\nARO: S R2 G3 P N3 S || AVA: S N3 P G3 R2 S ||").ragas
    assert (raga.arohanam, raga.avarohanam) == ("S R2 G3 P N3 S", "S N3 P G3 R2 S")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Deity: Kamakshi at Kanchipuram", ("Kamakshi", "Kanchipuram", "Kanchipuram")),
        ("Deity: Siva\nTemple: Ekamranatha Temple, Kanchi", ("Siva", "Ekamranatha Temple", "Kanchi")),
        ("Deity: Siva at Kanchi\nTemple: Ekamranatha Temple", ("Siva", "Ekamranatha Temple", "Kanchi")),
        ("Deity: Lord of Tirumala", ("Lord of Tirumala", None, None)),
        ("kshEtra - tiruvArUr", (None, "tiruvArUr", None)),
    ],
)
def test_deity_and_temple_lines_are_read(lines, expected):
    record = headed(f"Raga: Todi — Tala: Adi\n{lines}")
    assert (record.deity, record.temple, record.temple_location) == expected


def test_fields_below_the_lyric_are_not_sung():
    record = read(KRITHI + "\nComposer: Muthuswami Dikshitar\nDeity: Ganapati")
    assert (record.composer, record.deity) == ("Muthuswami Dikshitar", "Ganapati")
    assert texts(record) == texts(read(KRITHI))


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("12. rAga ratna mAlikacE", "rAga ratna mAlikacE"),
        ("Kamalambike (Navavaranam: Dhyana Krithi)", "Kamalambike"),
        ("# Vatapi", "Vatapi"),
        ("Title: Vatapi Ganapatim", "Vatapi Ganapatim"),
        ("17\nmA(y)ammA", "mA(y)ammA"),
        ("Charanam Ayyappa", "Charanam Ayyappa"),
    ],
)
def test_the_title_is_as_printed_without_number_or_remark(line, title):
    record = read(f"{line}\nRaga: Todi\n{LYRIC}")
    assert (record.title, record.ragas[0].name) == (title, "Todi")


def test_a_title_may_share_its_line_with_raga_and_tala():
    record = read(f"vAtApi gaNapatim - rAgaM haMsadhvani - tALaM Adi\n{LYRIC}")
    assert (record.title, record.ragas[0].name, record.tala) == ("vAtApi gaNapatim", "haMsadhvani", "Adi")


def test_what_is_not_stated_is_null_but_for_a_title_from_the_opening_words():
    record = read(LYRIC)
    assert (record.title, record.composer, record.ragas, record.tala) == (
        "vAtApi gaNapatiM bhajEhaM",
        None,
        (),
        None,
    )
    assert record.inferred == {"title": "lyric", "language": "lyric"}


def test_a_one_composer_source_supplies_only_a_composer_that_is_left_out():
    assert read(KRITHI, "guruguha.org").composer == "Muthuswami Dikshitar"
    assert read(KRITHI, "guruguha.org").inferred == {"composer": "source", "language": "lyric"}
    stated = read(f"{HEADER}Composed by Subbarama Dikshitar\n{LYRIC}", "guruguha.org")
    assert (stated.composer, stated.inferred) == ("Subbarama Dikshitar", {"language": "lyric"})


@pytest.mark.parametrize("lines", ["Tyagaraja\nRaga: Todi", "Raga: Todi\nTala: Adi\nKarur Devudu Iyer"])
def test_a_bare_name_is_the_composer_if_it_is_known_or_stands_below_the_tala(lines):
    assert headed(lines).composer in ("Tyagaraja", "Karur Devudu Iyer")


def test_initials_in_a_header_are_no_headings_and_are_reported():
    record = headed("Raga: Todi\nP. P. Narayanaswami\nC. Subramanian")
    assert texts(record)[0] == PALLAVI
    assert warned(record) == {"unplaced-header": "P. P. Narayanaswami\nC. Subramanian"}


def test_a_note_in_the_header_hides_neither_fields_nor_lyric():
    record = headed("Raga: Todi\nNote: also sung in Kamboji\nTala: Adi")
    assert (record.tala, len(kinds(record))) == ("Adi", 3)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (KRITHI, "KRITHI"),
        (f"vAtApi (tAna varNam)\n{LYRIC}", "VARNAM"),
        (f"vAtApi\nForm: Javali\n{LYRIC}", "JAVALI"),
        (f"{KRITHI}ettugada swaram 1\nP , m g r s", "VARNAM"),
        (
            f"pallavi\n{PALLAVI}\n" + "".join(f"svara sAhitya {n}\nnata jana\n" for n in (1, 2, 3)),
            "SWARAJATHI",
        ),
        (f"pallavi\n{PALLAVI}", "UNESTABLISHED"),
    ],
)
def test_the_form_is_the_one_stated_or_else_the_one_that_the_structure_shows(text, form):
    assert read(text).musical_form == form


def test_language_is_apart_from_script():
    telugu = (
        "pallavi\nnanu pAlimpa naDaci vaccitivO\nanupallavi\nvanaja nayana mOmunu jUcuTa jIvanamani nenaruna"
    )
    (variant,) = read(
        telugu + "\ncaraNam\nsurapati nIla maNi nibha tanuvutO karamuna Sara kOdaNDa"
    ).lyric_variants
    assert (variant.language, variant.script) == ("te", "latin")
    assert read(KRITHI).lyric_variants[0].language == "sa"
    assert headed("Language: KannaDa").lyric_variants[0].language == "kn"


@pytest.mark.parametrize(
    ("line", "composer"),
    [
        ("kOvai subri", "kOvai subri"),
        ("Composer: guhan", "guhan"),
        ("guhan", None),
        ("lakshmi krishna", None),
        ("raghavendra", None),
    ],
)
def test_a_bare_name_is_the_composers_unless_it_could_be_sung(line, composer):
    assert headed(f"{line}\n{HEADER}").composer == composer


@pytest.mark.parametrize(
    ("lines", "tala", "kalai", "nadai"),
    [
        ("Raga: Todi\nTala: Adi (2 kalai)", "Adi", 2, None),
        ("Raga: Todi\nTala: Adi\nNadai: Tisra", "Adi", None, 3),
        ("Todi - Adi - tisra gati", "Adi", None, 3),
        ("Todi ragam, Adi talam (2 kalai)", "Adi", 2, None),
        ("Raga: Todi\nTala: Eka (Tisra jati)", "Eka - Tisra jati", None, None),
        ("Raga: Todi\nTala: Triputa - Khandam", "Triputa - Khandam", None, None),
        ("Raga: Todi\nTala: Rupakam (Misra Chapu)", "Rupakam", None, None),
    ],
)
def test_a_tala_keeps_its_jati_kalai_and_nadai(lines, tala, kalai, nadai):
    record = headed(lines)
    assert (record.tala, record.kalai, record.nadai) == (tala, kalai, nadai)


def test_a_form_that_only_the_words_suggest_is_marked_as_inferred_and_yields_to_a_stated_one():
    lyric = "Pallavi\nviribONi ninnE kOri marulu konnadirA\nAnupallavi\nsarasuDau dakShiNa dvAraka sAmi\n"
    song = f"viribONi\n{HEADER}\n{{}}{lyric}Charanam\ncirunavvu mOmuna"
    suggested, stated = read(song.format("")), read(song.format("Form: Padam\n"))
    assert (suggested.musical_form, suggested.inferred["musicalForm"]) == ("VARNAM", "lyric")
    assert (stated.musical_form, "musicalForm" in stated.inferred) == ("PADAM", False)


def test_a_raga_that_returns_is_listed_again_but_not_one_that_goes_on():
    passages = (
        f"Charanam {at}\nRaga: {raga}\n{PALLAVI}"
        for at, raga in enumerate(["Todi", "Sama", "sAma", "Todi"], 1)
    )
    record = read("\n".join(["vAtApi", "Raga: Ragamalika", *passages]))
    assert [(it.order, it.name, it.section) for it in record.ragas] == [
        (1, "Todi", 1),
        (2, "Sama", 2),
        (3, "Todi", 4),
    ]
