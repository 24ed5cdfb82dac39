import pytest

from services.extractor.tests.reading.helpers import read

STANZAS = {
    "Pallavi": "vAtApi gaNapatiM bhajEhaM\nvAraNAsyaM varapradaM",
    "Anupallavi": "bhUtAdi saMsEvita caraNaM\nbhUta bhautika prapanca bharaNaM",
    "Charanam": "purA kumbhasambhava munivara prapUjitaM\ntrikONa madhyagataM",
}
HEADER = "vAtApi gaNapatim\nRaga: Hamsadhvani\nTala: Adi\n\n"
LYRIC = HEADER + "".join(f"{name}\n{text}\n\n" for name, text in STANZAS.items())
PLAIN = [
    "I worship the lord of Vatapi, who has the face of an elephant.",
    "His feet are served by the spirits, and he bears all the world.",
    "He was worshipped of old by the sage who was born of a pot.",
]
QUOTING = [
    "I worship (bhajEhaM) the lord of Vatapi, who has the face of an elephant (vAraNAsyaM).",
    "His feet are served (saMsEvita) by the spirits, and he bears all the world (prapanca).",
    "He was worshipped (prapUjitaM) by the sage who was born of a pot (kumbhasambhava).",
]


def meanings(text):
    return [(each.section_order, each.text) for each in read(text).meanings]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_meaning_goes_to_the_stanza_whose_words_it_quotes(between):
    assert meanings(f"{LYRIC}Meaning:\n{between.join(QUOTING)}") == [*enumerate(QUOTING, 1)]


def test_a_meaning_goes_to_the_stanza_of_its_letter():
    lettered = "\n".join(f"{letter}: {text}" for letter, text in zip("PAC", PLAIN, strict=True))
    assert meanings(f"{LYRIC}Meaning:\n{lettered}") == [*enumerate(PLAIN, 1)]


@pytest.mark.parametrize("caption", ["", "Meaning: "])
def test_a_translation_after_each_stanza_is_that_stanzas(caption):
    pairs = zip(STANZAS.items(), PLAIN, strict=True)
    text = "".join(f"{name}\n{sung}\n\n{caption}{meant}\n\n" for (name, sung), meant in pairs)
    assert meanings(HEADER + text) == [*enumerate(PLAIN, 1)]


def test_one_translation_after_the_last_stanza_is_the_whole_songs():
    assert meanings(f"{LYRIC}Meaning:\n{' '.join(PLAIN)}") == [(None, " ".join(PLAIN))]


def test_the_lyric_printed_again_is_no_meaning_but_shows_whose_the_next_is():
    pairs = zip(STANZAS.values(), PLAIN, strict=True)
    again = "".join(f"{sung}\n{meant}\n\n" for sung, meant in pairs)
    assert meanings(f"{LYRIC}Meaning:\n{again}") == [*enumerate(PLAIN, 1)]


def test_a_meaning_that_is_printed_twice_is_kept_once_with_its_stanza():
    headed = "".join(f"{name}\n{meant}\n\n" for name, meant in zip(STANZAS, PLAIN, strict=True))
    record = read(f"{LYRIC}Meaning:\n{' '.join(PLAIN)}\n\n{headed}")
    assert [(each.section_order, each.text) for each in record.meanings] == [*enumerate(PLAIN, 1)]
    assert record.confidence_level != "LOW"


def test_a_stanzas_meaning_may_end_with_the_refrains():
    ended = f"{PLAIN[1]}\n{PLAIN[0]}"
    assert meanings(f"{LYRIC}Meaning:\nPallavi\n{PLAIN[0]}\n\nAnupallavi\n{ended}") == [
        (1, PLAIN[0]),
        (2, ended),
    ]


@pytest.mark.parametrize("credit", ["(From Govinda Rao's book)", "Courtesy: Govinda Rao", "by Govinda Rao"])
def test_a_credit_is_kept_beside_the_meaning(credit):
    (meaning,) = read(f"{LYRIC}Meaning:\n{credit}\n{PLAIN[0]}").meanings
    assert (meaning.text, meaning.credit) == (PLAIN[0], credit.strip("()"))


def test_a_glossary_is_a_meaning_though_most_of_it_is_the_lyric():
    glossary = "kumbhasambhava munivara - Agastya\nprapUjitaM: worshipped"
    assert meanings(f"{LYRIC}Meaning:\n{glossary}") == [(3, glossary)]
