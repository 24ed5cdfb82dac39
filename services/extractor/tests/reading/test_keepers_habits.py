"""Ways of keeping songs that the general reader has to see through."""

import pytest

from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    HEADER,
    KRITHI,
    LYRIC,
    PALLAVI,
    THREE,
    kinds,
    read,
    read_all,
    texts,
    warned,
)

WHOLE = [PALLAVI, ANUPALLAVI, CHARANAM]
ENGLISH = "I bow to the lord whose face is that of an elephant, and who grants all boons."


def names(record):
    return record.title, record.ragas[0].name if record.ragas else None, record.tala, record.composer


@pytest.mark.parametrize("heading", ["${}", ">> \\section {}", "@{}", "== {} ==", "{{ {} }}", "<<{}>>"])
def test_a_sigil_does_not_hide_a_heading(heading):
    stanzas = (f"{heading.format(kind)}\n{text}" for kind, text in zip(THREE, WHOLE, strict=True))
    record = read("\n\n".join(stanzas))
    assert (kinds(record), texts(record)) == (THREE, WHOLE)


def test_a_song_that_is_kept_in_the_comments_of_a_score_is_read():
    record = read("#M29\n" + "".join(f"{{ {line} }}\n" if line else "\n" for line in KRITHI.split("\n")))
    assert (names(record), texts(record)) == (("vAtApi gaNapatim", "Hamsadhvani", "Adi", None), WHOLE)


def test_fields_above_a_program_s_settings_are_the_song_s():
    settings = "".join(f"{name} = 2\n" for name in ("columns", "squeeze", "spacing", "margin", "stretch"))
    record = read(f"title = Vatapi\nraagam = Hamsadhvani\ntaalam = Adi\n{settings}\n{LYRIC}")
    assert (names(record), texts(record)) == (("Vatapi", "Hamsadhvani", "Adi", None), WHOLE)


@pytest.mark.parametrize(
    ("header", "raga", "tala"),
    [
        ("rAgaM haMsadhvani (meLaM 29) Adi tALaM (2 kaLai)", "haMsadhvani", "Adi"),
        ("|| mālavarāgeṇa rūpakatālena gīyate ||", "mālava", "rūpaka"),
        ("Hamsadhvani · Adi", "Hamsadhvani", "Adi"),
    ],
)
def test_a_header_of_one_line_gives_its_raga_and_tala(header, raga, tala):
    assert names(read(f"{header}\n\n{LYRIC}"))[1:3] == (raga, tala)


def test_a_sung_word_that_is_a_label_states_nothing():
    record = read(f"Raga: Todi\n\n{LYRIC}tAla-phalAt api gurum atisarasam\n")
    assert (record.tala, texts(record)[-1]) == (None, f"{CHARANAM}\ntAla-phalAt api gurum atisarasam")


@pytest.mark.parametrize(
    ("credit", "composer"),
    [
        ("Kruti: Muthuswami Dikshitar (Guruguha)", "Muthuswami Dikshitar"),
        ("Muthuswami Dikshitar · a hymn on the remover of obstacles", "Muthuswami Dikshitar"),
        ("கோபால கவிராயர் இயற்றியது", "கோபால கவிராயர்"),
        ("Poet: Gopala Kavirayar", "Gopala Kavirayar"),
    ],
)
def test_a_credit_above_the_song_gives_its_composer(credit, composer):
    assert read(f"{HEADER}{credit}\n\n{LYRIC}").composer == composer


def test_a_composer_whom_only_the_meaning_names_is_not_taken():
    assert read(f"{KRITHI}\nMeaning:\nIn this song Tyagaraja bows to the lord.\n").composer is None


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_first_line_that_nothing_sets_off_is_sung(gap):
    lines = "\n".join(WHOLE).split("\n")
    record = read(gap.join(lines))
    assert "\n".join(texts(record)).split("\n") == lines


def test_an_underlined_line_is_a_title():
    title = "**********\ngaNESa stuti\n^^^^^^^^^^^^\nRaga: Todi\n\n"
    records = read_all(f"{KRITHI}\n{title}pallavi\nmarugElarA O rAghavA\n")
    assert ([it.title for it in records], texts(records[0])) == (["vAtApi gaNapatim", "gaNESa stuti"], WHOLE)


def test_a_translation_after_each_stanza_swallows_nothing():
    record = read(HEADER + "".join(f"\n{stanza}\n\nTranslation\n{ENGLISH}\n" for stanza in WHOLE))
    assert (texts(record), [meaning.text for meaning in record.meanings]) == (WHOLE, [ENGLISH] * 3)


def test_words_that_a_meaning_quotes_are_not_sung_again():
    record = read(f"{KRITHI}\nMeaning:\n{ENGLISH}\n\n{PALLAVI}\n{ENGLISH}\n")
    assert texts(record) == WHOLE


@pytest.mark.parametrize("label", ["{}. ", "{} || ", "{}\n"])
def test_numbers_part_the_stanzas_of_a_song_without_headings(label):
    record = read(HEADER + "".join(f"\n{label.format(n)}{text}\n" for n, text in enumerate(WHOLE, 1)))
    assert (kinds(record)[1:], texts(record)) == (["CHARANAM"] * 2, WHOLE)


def test_a_stanza_above_the_pallavi_keeps_the_rest_of_the_song():
    record = read(f"{HEADER}\n1. {ANUPALLAVI}\n\npallavi\n{PALLAVI}\n\n2. {CHARANAM}\n")
    assert texts(record) == [ANUPALLAVI, PALLAVI, CHARANAM]


def test_a_refrain_s_cue_below_a_stanza_s_number_ends_that_stanza():
    record = read(f"{HEADER}\n{ANUPALLAVI} ||1||\njaya jaya\n\n{CHARANAM} ||2||\njaya jaya\n")
    assert texts(record) == [f"{ANUPALLAVI}\njaya jaya", f"{CHARANAM}\njaya jaya"]


def test_a_pallavi_that_is_written_out_again_is_no_new_section():
    assert kinds(read(f"{KRITHI}\n{PALLAVI}\n")) == THREE


def test_a_composer_s_piece_without_words_is_kept_in_doubt_and_an_exercise_is_not():
    rows = "S R G P | N S | N P ||\nG R S , | R G | R S ||\n"
    record = read(f"{HEADER}Composer: Swathi Thirunal\n\nPallavi\n{rows}\nCharanam\n{rows}")
    assert (record.confidence_level, "no-words" in warned(record)) == ("LOW", True)
    with pytest.raises(Exception, match="no composition"):
        read(f"Sarali varisai 1\nRaga: Mayamalavagowla\nTala: Adi\n\n{rows}")


def test_a_record_of_a_data_set_is_one_song():
    lyric = f"{PALLAVI}\n\nRaga: Todi\n\n{ANUPALLAVI}\n{CHARANAM}".replace("\n", "\\n")
    assert len(read_all(f'[{{"title": "vAtApi", "lyrics": "{lyric}"}}]')) == 1
