"""Ways of keeping songs that the general reader has to see through."""

import pytest

from grantha_carnatic.documents.sources import packaged_rules
from grantha_extractor.extractor import read_document
from grantha_extractor.formats.document import Document, Unreadable
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    HEADER,
    KRITHI,
    LYRIC,
    PALLAVI,
    THREE,
    WHOLE,
    broken,
    kinds,
    read,
    read_all,
    texts,
    warned,
)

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


def test_a_script_s_own_digits_number_its_stanzas():
    stanzas = ["ವಾತಾಪಿ ಗಣಪತಿಂ ಭಜೇಹಂ", "ಭೂತಾದಿ ಸಂಸೇವಿತ ಚರಣಂ", "ಪುರಾ ಕುಂಭ ಸಂಭವ ಮುನಿ ವರ"]
    labelled = zip(("ಪ ||", "೧ ||", "೨."), stanzas, strict=True)
    assert (
        texts(read(HEADER + "".join(f"\n{label} {text}\n" for label, text in labelled)), "kannada") == stanzas
    )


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
    with pytest.raises(Unreadable, match="no composition"):
        read(f"Sarali varisai 1\nRaga: Mayamalavagowla\nTala: Adi\n\n{rows}")


def test_a_record_of_a_data_set_is_one_song():
    lyric = f"{PALLAVI}\n\nRaga: Todi\n\n{ANUPALLAVI}\n{CHARANAM}".replace("\n", "\\n")
    assert len(read_all(f'[{{"title": "vAtApi", "lyrics": "{lyric}"}}]')) == 1


@pytest.mark.parametrize(
    "heading",
    [
        "ചരണങ്ങൾ",
        "ಚರಣ ೧ | Charanam 1",
        "1st Charanam",
        "First Charanam",
        "🎼 Charanam",
        "Charanam Lyrics",
        "Ch 1:",
        "Section: Charanam",
        "Charanam 1 of 1",
        "--- Charanam ---",
        "III. Charanam",
    ],
)
def test_a_heading_is_known_whatever_stands_around_its_name(heading):
    record = read(KRITHI.replace("\ncaraNam\n", f"\n{heading}\n"))
    assert (kinds(record), texts(record), warned(record)) == (THREE, WHOLE, {})


def test_a_heading_that_is_not_known_is_a_doubt():
    record = read(KRITHI.replace("\ncaraNam\n", "\nNext part: Charanam\n"))
    assert (record.confidence_level, warned(record)["missed-heading"]) == ("LOW", "Next part: Charanam")


@pytest.mark.parametrize(
    "header",
    [
        "Raga/Tala: Hamsadhvani/Adi\nComposer: Dikshitar",
        "Composer(s): Dikshitar\nRaga(s): Hamsadhvani\nTala(s): Adi",
        "Ragam Hamsadhvani Talam Adi Composer Dikshitar",
        "This composition of Dikshitar is set in the raga Hamsadhvani and Adi tala, and is sung at the start "
        "of concerts all over the south of India by most musicians.",
    ],
)
def test_fields_are_read_however_they_are_labelled(header):
    assert names(read(f"Vatapi\n{header}\n\n{LYRIC}")) == ("Vatapi", "Hamsadhvani", "Adi", "Dikshitar")


def test_an_unknown_author_is_the_composer_but_in_doubt():
    record = read(f"{HEADER}Author: Gopala Kavirayar\n\n{LYRIC}")
    assert (record.composer, record.confidence_level) == ("Gopala Kavirayar", "LOW")


def test_a_suladi_is_one_song_through_its_talas():
    talas = zip(("Dhruva", "Mathya", "Rupaka"), WHOLE, strict=True)
    record = read("Suladi\nRaga: Nata\n" + "".join(f"\n{tala} tala\n{text}\n" for tala, text in talas))
    assert (record.tala, "\n".join(texts(record))) == ("Dhruva", "\n".join(WHOLE))


@pytest.mark.parametrize("row", ["{} - {}", "{} ({})", "{} = {}", "| {} | {} |"])
def test_a_gloss_beside_each_line_is_its_meaning(row):
    lines = "\n".join(WHOLE).split("\n")
    table = "---\nraga: Todi\n---\n\n| Lyrics | Meaning |\n|---|---|\n" if row[0] == "|" else f"{HEADER}\n"
    glosses = [f"I bow to the {word} lord" for word in "kind wise great brave old young".split()]
    text = table + "\n".join(map(row.format, lines, glosses))
    record = read(text)
    assert "\n".join(texts(record)).split("\n") == lines
    assert "\n".join(each.text for each in record.meanings).split("\n") == glosses


def test_prose_in_the_lyric_s_own_script_is_a_meaning():
    stanzas = ["ವಾತಾಪಿ ಗಣಪತಿಂ ಭಜೇಹಂ\nವಾರಣಾಸ್ಯಂ ವರ ಪ್ರದಂ", "ಭೂತಾದಿ ಸಂಸೇವಿತ ಚರಣಂ\nಭೂತ ಭೌತಿಕ ಪ್ರಪಂಚ ಭರಣಂ"]
    prose = "ಈ ಪದ್ಯದಲ್ಲಿ ಕವಿಯು ಗಣಪತಿಯನ್ನು ಸ್ತುತಿಸುತ್ತಾರೆ ಮತ್ತು ಅವನ ಕೃಪೆಯನ್ನು ಬೇಡುತ್ತಾರೆ."
    record = read(HEADER + "".join(f"\n{text} ||{n}||\n\n{prose}\n" for n, text in enumerate(stanzas, 1)))
    assert texts(record, "kannada") == stanzas


@pytest.mark.parametrize("rows", ["sasa riri gaga mama\npapa dada nini sasa\n", "స రి గ మ\nరి గ మ ప\n"])
def test_an_exercise_in_the_swaras_names_is_no_song(rows):
    with pytest.raises(Unreadable, match="no composition"):
        read(f"Varisai\nRaga: Mayamalavagowla\nTala: Adi\n\n{rows * 2}")


def test_a_description_in_front_matter_may_be_the_header():
    front = "---\ntitle: Vatapi\ndescription: |\n  Raagam: Todi\n  Taalam: Adi\ntags: [Dikshitar]\n---\n"
    record = read(f"{front}\n{LYRIC}")
    assert (names(record), warned(record)) == (("Vatapi", "Todi", "Adi", None), {"missed-field": "Dikshitar"})


def test_names_on_the_title_s_line_are_fields():
    assert names(read(f"Adi vAtApi gaNapatim Hamsadhvani\n\n{LYRIC}")) == names(read(KRITHI))


def test_a_song_that_is_printed_again_in_another_spelling_is_one_song():
    assert texts(read(f"{KRITHI}\nPlainEnglish\n\n{KRITHI.replace('A', 'aa')}")) == WHOLE


def test_a_lyric_whose_lines_alternate_between_two_scripts_keeps_its_first():
    telugu = ["వాతాపి గణపతిం భజేహం", "వారణాస్యం వర ప్రదం శ్రీ", "భూతాది సంసేవిత చరణం", "భూత భౌతిక ప్రపంచ భరణం"]
    pairs = zip(telugu, f"{PALLAVI}\n{ANUPALLAVI}".split("\n"), strict=True)
    assert texts(read("\n".join(map("\n".join, pairs))), "telugu") == ["\n".join(telugu)]


def test_a_lyric_that_a_data_set_holds_in_one_long_line_is_read():
    lyric = " ".join(WHOLE * 4).replace("\n", " ")
    assert texts(read(f'[{{"title": "vAtApi", "lyrics": "{lyric}"}}]')) == [lyric]


def test_latex_s_mathematics_does_not_break_a_row_of_swaras():
    rows = "G & R & S & , & $\\stackrel{*}{S}$ & N & || \\\\\nvA & tA & pi & ga & Na & pa & tim \\\\\n"
    table = f"\\begin{{tabular*}}{{\\textwidth}}{{l r}}\n{rows}\\end{{tabular*}}"
    record = read(
        f"\\documentclass{{book}}\\begin{{document}}\n{HEADER}\npallavi\n\n{table}\\end{{document}}"
    )
    assert texts(record) == ["vA tA pi ga Na pa tim"]


@pytest.mark.parametrize(
    "stanza",
    [
        "Lyrics: {}\nMeaning: I worship the lord, who is kind to all.",
        "Swaram: G , R S N , P ,\nSahityam: {}",
        "S: G , R S N , P , |\nL: {}",
        "Transliteration: {}\nEnglish: I worship the lord, who is kind to all.",
    ],
)
def test_a_label_on_each_row_is_no_part_of_the_lyric(stanza):
    firsts = [text.split("\n")[0] for text in WHOLE]
    stanzas = (f"\n{kind}\n{stanza.format(text)}\n" for kind, text in zip(THREE, firsts, strict=True))
    record = read(HEADER + "".join(stanzas))
    assert (kinds(record), texts(record)) == (THREE, firsts)


def test_the_halves_of_a_varnam_are_not_sung():
    assert texts(read(KRITHI.replace("\ncaraNam\n", "Uttarangam\ncaraNam\n"))) == WHOLE


def test_a_raga_s_list_of_compositions_is_no_song():
    titles = "Vatapi Ganapatim\nRaghunayaka Nee Pada\nGam Ganapate Namo\nJalajakshi Ninnedabasi\n"
    assert read(f"Hamsadhvani\n\nRaga: Hamsadhvani\n\n{titles}").confidence_level == "LOW"
    with pytest.raises(Unreadable, match="no composition"):
        read(f"Hamsadhvani\n\nRaga: Hamsadhvani\n\nCompositions\n\n{titles}")


def saved(name, text):
    return read_document(Document(text.encode(), f"file:///{name}"), packaged_rules())


def test_songs_are_read_from_a_script_s_literals():
    script = f"""import {{ Song }} from './types';
        export const songs: Song[] = [  // add a song by copying one
          {{ id: 1, title: 'v\\u0041t\\u{{41}}pi' + " gaNapatim", raga: "Hamsadhvani", tala: `Adi`,
             audio: require('a.mp3'), lyrics: `{LYRIC}`, }},
        ] as const;"""
    (record,) = saved("songs.ts", script)
    assert (names(record), texts(record)) == (names(read(KRITHI)), WHOLE)
    with pytest.raises(Unreadable, match="not valid JavaScript or TypeScript: see line 2"):
        saved("songs.js", "const a = 1;\nconst songs = [{title: 'vAtApi' lyrics")
    with pytest.raises(Unreadable, match="a program's source"):
        saved("songs.py", f'LYRIC = """{LYRIC}"""')


def test_stanzas_with_ids_for_names_are_one_song():
    verses = (f'<verse name="v{n}"><lines>{broken(text)}</lines></verse>' for n, text in enumerate(WHOLE, 1))
    titles = "<properties><titles><title>vAtApi</title></titles></properties>"
    (record,) = saved("a.xml", f"<song>{titles}<lyrics>{''.join(verses)}</lyrics></song>")
    assert (record.title, texts(record)) == ("vAtApi", WHOLE)


def test_a_tala_s_angas_and_a_misspelt_heading_are_not_sung():
    record = read(KRITHI.replace("anupallavi\n", "Anu Pallvi\nI4 O O\n"))
    assert (kinds(record), texts(record)) == (THREE, WHOLE)


def test_a_post_s_introduction_gives_the_fields_of_its_one_song():
    chat = "I meant to write this post long ago, but was busy with other things. " * 6
    about = "It is by Muthuswami Dikshitar, in raga Hamsadhvani, and is set to Adi tala."
    record = read(f"The story behind vAtApi gaNapatim\n\n{chat}{about}\n\n{LYRIC}")
    assert names(record)[1:] == ("Hamsadhvani", "Adi", "Muthuswami Dikshitar")


def test_an_introduction_that_names_two_ragas_gives_neither():
    record = read(
        f"It is sung in raga Hamsadhvani by some, and in raga Todi by the others. {ENGLISH}\n\n{LYRIC}"
    )
    assert (record.ragas, record.confidence_level) == ((), "LOW")


@pytest.mark.parametrize("stanza", ["{n}: {text}", "{text} !!{n}!!"])
def test_a_number_with_a_colon_or_between_exclamation_marks_labels_its_stanza(stanza):
    stanzas = (stanza.format(n=n, text=text) for n, text in enumerate(WHOLE[1:], 1))
    assert texts(read(f"{HEADER}\npallavi\n{PALLAVI}\n\n" + "\n\n".join(stanzas))) == WHOLE
