import pytest

from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    HEADER,
    KRITHI,
    LYRIC,
    PALLAVI,
    THREE,
    WHOLE,
    kinds,
    read,
    read_all,
    texts,
    warned,
)


@pytest.mark.parametrize(
    "labels",
    [
        ("P ", "A ", "C1 "),
        ("P: ", "A: ", "C 1 "),
        ("P\n", "A\n", "C\n"),
        ("P. ", "AP. ", "Ch. "),
        ("1pallavi\n", "Anu Pallavi:\n", "caraNam 13\n"),
        ("Pallavi: ", "Anupallavi - ", "Charanam-1: "),
        ("pallavi ", "anupallavi ", "caraNam "),
        ("[Pallavi]\n", "[Anupallavi]\n", "[Charanam II]\n"),
        ("(pallavi)\n", "(anupallavi)\n", "(caraNam)\n"),
        ("## Pallavi\n", "**Anupallavi**\n", "CHARANAMS\n1. "),
        ("pallavi\n", "pnupallavi\n", "1\n"),
        ("Pallavi:\n", "Anupallavi:\n", "Charanam:\nC1 "),
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_every_way_of_labelling_gives_the_same_sections(labels, between):
    record = read(HEADER + between.join(label + text for label, text in zip(labels, WHOLE, strict=True)))
    assert (kinds(record), texts(record), warned(record)) == (THREE, WHOLE, {})


def test_letters_label_sections_in_indic_scripts():
    record = read("प. रावे हिमगिरि\nस्व3. काम पालिनि\nस्व4(A). कामितार्थ\nस्व4(B). बिरुदु महिलो")
    assert kinds(record) == ["PALLAVI", *["SWARA_SAHITYA"] * 3]
    assert [section.label for section in record.sections] == ["प", "स्व3", "स्व4(A)", "स्व4(B)"]
    assert kinds(read("ప. వాతాపి\nచ1. పురా కుంభ\nచ2. మురారి")) == ["PALLAVI", "CHARANAM", "CHARANAM"]


def test_bare_numbers_continue_a_series_and_a_page_number_does_not():
    record = read(
        f"pallavi\n{PALLAVI}\nsvara sAhitya 1\nnata jana\n2\nmada matta\n17\nmahisha\n3.kAma pAlini"
    )
    assert texts(record)[1:] == ["nata jana", "mada matta\nmahisha", "kAma pAlini"]
    assert set(kinds(record)[1:]) == {"SWARA_SAHITYA"}
    assert warned(record) == {"unplaced-text": "17"}


@pytest.mark.parametrize(
    "lines",
    [
        "A daya rAdA",
        "padma-\ncaraNam bhajE",
        "padma-\ncaraNam",
        "caraNa kamalamula",
        "pallava padE\nsvara rAga laya",
        "pallavi pADuvOm",
        "sharaNam",
        "mOhana rAgam",
        "rAga ratna mAlikacE",
        "tamizh\nantara",
        "madhyama kAla priyE",
    ],
)
def test_lines_that_look_like_labels_are_lyric(lines):
    record = read(f"{HEADER}pallavi\n{PALLAVI}\nanupallavi\nbhUtAdi\n{lines}\ncaraNam\n{CHARANAM}")
    assert (kinds(record), texts(record)[1]) == (THREE, f"bhUtAdi\n{lines}")


def test_a_tamil_letter_with_its_pronunciation_digit_is_lyric():
    assert texts(read("ப. ராம நாம\nப 4 ர\nச1. ஸீதா"), "tamil") == ["ராம நாம\nப 4 ர", "ஸீதா"]


def test_a_lyric_line_may_start_with_the_letter_of_a_label():
    record = read("P rAma nannu\nA daya rAdA\n\nA cIma lO brahma\n\nC1 tappulu lEni\nA vELa")
    assert texts(record) == ["rAma nannu\nA daya rAdA", "cIma lO brahma", "tappulu lEni\nA vELa"]


def test_a_wrapped_last_word_is_lyric_where_headings_stand_after_a_gap():
    assert texts(read(f"{KRITHI}vandita\ncaraNam\nbhajE"))[2:] == [f"{CHARANAM}\nvandita\ncaraNam\nbhajE"]


@pytest.mark.parametrize("label", ["(madhyama kAla sAhityam)", "Madhyamakalam:", "( madhyamakālasāhityam)"])
def test_a_madhyamakala_passage_belongs_to_its_section(label):
    record = read(f"{KRITHI}{label}\nkarAmbuja pASa")
    section = record.lyric_variants[0].sections[-1]
    assert (kinds(record), section.text, section.madhyamakala_line) == (
        THREE,
        f"{CHARANAM}\nkarAmbuja pASa",
        2,
    )


def test_a_section_may_be_all_madhyamakala():
    record = read(f"pallavi\n{PALLAVI}\ncaraNam\n(madhyamakAlam)\n{CHARANAM}")
    assert texts(record) == [PALLAVI, CHARANAM]


@pytest.mark.parametrize(
    "cue",
    [
        "pallavi",
        "(pallavi)",
        f"pallavi\n{PALLAVI}",
        "Pallavi: vAtApi ...",
        "Pallavi & Anupallavi",
        "(ciTTa swaram)",
    ],
)
def test_a_repeated_pallavi_is_a_cue_and_no_section(cue):
    record = read(f"pallavi\n{PALLAVI}\nanupallavi\n{ANUPALLAVI}\n{cue}\ncaraNam\n{CHARANAM}\n{cue}")
    assert (kinds(record), texts(record), warned(record)) == (THREE, WHOLE, {})


def test_unnumbered_charanams_between_cues_are_all_kept():
    record = read(f"{KRITHI}pallavi\n{PALLAVI}\ncaraNam\nmurAri pramukha\npallavi\n{PALLAVI}")
    assert texts(record) == [*WHOLE, "murAri pramukha"]


def test_a_compound_label_is_split_where_its_lines_show_and_else_reported():
    split = read(f"Pallavi & Anupallavi\n{PALLAVI}\n\n{ANUPALLAVI}\nCharanam\n{CHARANAM}")
    assert (kinds(split), texts(split)) == (THREE, WHOLE)
    whole = read(f"Pallavi & Anupallavi\n{PALLAVI}\n{ANUPALLAVI}\nCharanam\n{CHARANAM}")
    assert texts(whole) == [f"{PALLAVI}\n{ANUPALLAVI}", CHARANAM]
    assert "compound-heading" in warned(whole)


@pytest.mark.parametrize(
    "label", ["samaṣṭicaraṇam", "Anupallavi (Samashti Charanam)", "Anupallavi / Samashti Charanam"]
)
def test_a_samashti_charanam_is_one_section(label):
    record = read(f"pallavi\n{PALLAVI}\n{label}\n{CHARANAM}")
    assert (kinds(record), warned(record)) == (["PALLAVI", "SAMASHTI_CHARANAM"], {})


@pytest.mark.parametrize("title", ["Word Division\n", "Meaning:\n", "Notation\n", ""])
def test_the_lyric_printed_again_is_one_copy(title):
    assert texts(read(f"{KRITHI}\n{title}{LYRIC.replace('bhajEhaM', 'bhajE-ahaM')}")) == WHOLE


def test_notation_after_the_lyric_adds_no_section():
    rows = "G ; R ; | S , n p ||\nvA tA pi"
    record = read(f"{KRITHI}Pallavi\n{PALLAVI}\n{rows}\nAnupallavi\n{rows}\nChittaswaram\n{rows}")
    assert (texts(record), list(warned(record))) == (WHOLE, ["notation-skipped"])


def test_a_meaning_may_follow_each_section():
    record = read(
        f"Pallavi\n{PALLAVI}\nMeaning: I worship the lord of Vatapi.\nAnupallavi\n{ANUPALLAVI}\n"
        f"Meaning:\nHis feet are served by all.\nCharanam\n{CHARANAM}\n"
        f"Meaning - He was worshipped by the sage."
    )
    assert texts(record) == WHOLE
    assert [(meaning.section_order, meaning.text[:4]) for meaning in record.meanings] == [
        (1, "I wo"),
        (2, "His "),
        (3, "He w"),
    ]


def test_meanings_under_the_sections_labels_are_not_lyric():
    record = read(f"{KRITHI}Meaning (by a friend):\ncaraNam: O Ganapati!\ncaraNam 2: Worshipped long ago.")
    assert texts(record) == WHOLE
    assert [meaning.section_order for meaning in record.meanings] == [None, 3]


def test_footnote_marks_go_and_their_readings_are_kept():
    record = read(
        f"{KRITHI.replace('muni', '1muni').replace('vAraNAsyaM', 'vAraNAsyaM²')}Variations:\n"
        f"1 – muni vara – munivarya."
    )
    assert texts(record) == WHOLE
    (reading,) = record.variant_readings
    assert (reading.section_order, reading.lemma, reading.text) == (3, "muni vara", "munivarya")


def test_refrain_cues_sandhi_brackets_and_swara_numbers_stay():
    record = read("pallavi\nmA(y)ammA (rAvE)\nchittaswaram\nS R2 G3 P N3 S")
    assert texts(record) == ["mA(y)ammA (rAvE)", "S R2 G3 P N3 S"]


def test_one_stanza_without_a_heading_is_a_pallavi():
    record = read(HEADER + PALLAVI)
    assert (kinds(record), texts(record), warned(record)) == (["PALLAVI"], [PALLAVI], {})


def test_a_pallavi_whose_heading_is_missing_is_not_lost():
    assert texts(read(KRITHI.replace("\npallavi\n", "\n"))) == WHOLE


def test_stanzas_without_headings_are_told_by_their_gaps_or_else_doubted():
    record = read(HEADER + "\n\n".join(WHOLE))
    assert (texts(record), list(warned(record))) == (WHOLE, ["by-gaps"])
    record = read(f"{HEADER}{PALLAVI}\n\n{ANUPALLAVI}")
    assert (list(warned(record)), record.confidence_level) == (["stanza-break"], "LOW")


def test_prose_among_the_lyric_is_reported_and_not_sung():
    notice = "This page was typed from the book of 1904."
    record = read(f"{KRITHI}{notice}")
    assert (texts(record), warned(record)) == (WHOLE, {"unplaced-text": notice})


def ragas(record):
    return [(raga.order, raga.name, raga.section, raga.line) for raga in record.ragas]


@pytest.mark.parametrize(
    "heading", ["{} rāgaḥ", "1. {} rAgaM", "Raga: {}", "(rAgam {})", "viloma - {} rAgaM"]
)
def test_a_ragamalika_keeps_its_ragas_in_order_with_their_places(heading):
    sri, arabhi, gauri = map(heading.format, ("SrI", "Arabhi", "gauri"))
    record = read(
        f"SrI viSvanAtham\nRaga: rāgamālikā\nTala: Adi\npallavi\n{sri}\nSrI viSvanAtham\n{arabhi}\n"
        f"Srita jana\n"
        f"{gauri}\nanupallavi\nSrI viSAlAkshI\nvilomam\n{sri}\nSrIpura nivAsam"
    )
    assert ragas(record) == [(1, "SrI", 1, 0), (2, "Arabhi", 1, 1), (3, "gauri", 2, 0), (4, "SrI", 2, 1)]
    assert texts(record) == ["SrI viSvanAtham\nSrita jana", "SrI viSAlAkshI\nSrIpura nivAsam"]


def test_a_ragamalika_may_have_no_section_headings():
    record = read("mAdhavO\nरागं: रागमालिका ताळं: रूपकम्\nनाट रागः\nमाधवो मां पातु\nगौळ रागः\nगोविन्दं नमाम्यहं")
    assert ragas(record) == [(1, "नाट", 1, 0), (2, "गौळ", 1, 1)]
    assert texts(record, "devanagari") == ["माधवो मां पातु\nगोविन्दं नमाम्यहं"]


def test_a_raga_named_after_a_heading_is_known_by_its_scale():
    record = read(
        "bhAvayAmi\nraagam: saavEri (raagamaalika)\npallavi\nsaavEri\nbhAvayAmi raghurAmam\n"
        "caraNam 1 dhanyaasi\n8 hanumatODi janya\nAa: S G2 M1 P N2 S\nvihitAbhishEkam\n"
        "caraNam 2\nmOhanam\nvitata daNDaka"
    )
    assert ragas(record) == [(1, "saavEri", 1, 0), (2, "dhanyaasi", 2, 0), (3, "mOhanam", 3, 0)]
    assert (record.ragas[1].mela, record.ragas[1].arohanam) == (8, "S G2 M1 P N2 S")
    assert texts(record) == ["bhAvayAmi raghurAmam", "vihitAbhishEkam", "vitata daNDaka"]


def test_a_header_may_list_a_ragamalikas_ragas():
    record = read(f"x\nRaga: Ragamalika (Saveri, Mohanam, Saveri)\n{LYRIC}")
    assert [raga.name for raga in record.ragas] == ["Saveri", "Mohanam", "Saveri"]


@pytest.mark.parametrize("between", ["", "\n", "\n-----\n\n"])
def test_a_file_of_several_compositions_gives_a_record_for_each(between):
    others = [
        "Sakti sahita\nRaga: Sankarabharanam\nTala: Eka\nSakti sahita gaNapatim\nSankarAdi sEvitam\n",
        "2. mahA gaNapatim\nComposer: Dikshitar\nRaga: Nata\npallavi\nmahA gaNapatim manasA smarAmi\n",
        f"vAtApi - rAga kalyANi - tALa Adi\npallavi\n{PALLAVI}\ncaraNam\nSambhO mahAdEva\n",
    ]
    records = read_all(between.join([KRITHI, *others, KRITHI]))
    titles = ["vAtApi gaNapatim", "Sakti sahita", "mahA gaNapatim", "vAtApi", "vAtApi gaNapatim"]
    assert [record.title for record in records] == titles
    assert [len(record.sections) for record in records] == [3, 1, 1, 2, 3]
    assert (texts(records[0]), texts(records[1])) == (WHOLE, ["Sakti sahita gaNapatim\nSankarAdi sEvitam"])


def test_two_works_of_one_title_and_raga_stay_two():
    other = "pallavi\nvAtApi gaNapatiM bhajEhaM\nvinAyakaM\ncaraNam\nSambhO mahAdEva Sankara girijA ramaNa"
    assert [len(record.sections) for record in read_all(f"{KRITHI}\n{HEADER}{other}")] == [3, 2]


def test_a_note_between_the_header_and_the_pallavi_hides_neither():
    record = read(f"{HEADER}Dikshitar\nNote: it is also sung in another tala\n\n{LYRIC}")
    assert (record.composer, texts(record)) == ("Dikshitar", WHOLE)
