import unicodedata

import pytest

from grantha_contracts.rules import Source
from grantha_extractor.songs.assembly import assemble
from grantha_extractor.songs.records import Origin
from grantha_extractor.text.lines import Footnote, Line, Passage, Reader
from services.extractor.tests.reading.helpers import (
    HEADER,
    IN_SCRIPTS,
    KRITHI,
    THREE,
    kinds,
    read,
    scripts,
    texts,
    warned,
)

LATIN = (
    "pallavi",
    "vAtApi gaNapatiM bhajEhaM",
    "anupallavi",
    "bhUtAdi saMsEvita caraNaM",
    "caraNam",
    "purA kumbha sambhava muni vara",
)
SIX = {"latin": LATIN} | IN_SCRIPTS


def printed(versions):
    return HEADER + "\n\n".join("\n".join(lines) for lines in versions)


@pytest.mark.parametrize("script", SIX)
def test_headings_are_known_in_each_script(script):
    record = read("\n".join(SIX[script]))
    assert (kinds(record), texts(record, script)) == (THREE, list(SIX[script][1::2]))


@pytest.mark.parametrize("titled", [False, True])
def test_six_scripts_share_one_structure_and_one_language(titled):
    record = read(printed((script.title(),) * titled + lines for script, lines in SIX.items()) + "\n")
    assert {script: texts(record, script) for script in scripts(record)} == {
        script: list(lines[1::2]) for script, lines in SIX.items()
    }
    assert (kinds(record), warned(record)) == (THREE, {})
    assert len({variant.language for variant in record.lyric_variants}) == 1


def test_scripts_may_alternate_under_one_heading():
    pairs = zip(LATIN[::2], LATIN[1::2], SIX["telugu"][1::2], strict=True)
    record = read(printed(pairs))
    assert (texts(record), texts(record, "telugu")) == (list(LATIN[1::2]), list(SIX["telugu"][1::2]))


def without_charanam_heading(script, cue):
    versions = {name: list(lines) for name, lines in SIX.items()}
    versions[script][3:5] = [versions[script][3] + cue]
    return read(printed(versions.values()))


@pytest.mark.parametrize(("script", "cue"), [("telugu", " (వాతాపి)"), ("latin", " (vAtApi)")])
def test_a_heading_that_one_script_lacks_is_supplied_at_the_refrain(script, cue):
    record = without_charanam_heading(script, cue)
    assert (kinds(record), warned(record)) == (THREE, {})
    assert texts(record, script)[1:] == [SIX[script][3] + cue, SIX[script][5]]


def test_without_a_refrain_the_missing_heading_is_reported_and_no_line_is_lost():
    record = without_charanam_heading("telugu", "")
    assert (kinds(record), list(warned(record))) == (THREE, ["missing-section"])
    assert texts(record, "telugu")[1] == f"{SIX['telugu'][3]}\n{SIX['telugu'][5]}"


TRANSLATION = ("பல்லவி", "யானை முகத்தோனை நான் வணங்குகிறேன்", "சரணம்", "முனிவரால் போற்றப் பெற்றவனே")


@pytest.mark.parametrize("translation", [TRANSLATION, TRANSLATION[1::2]])
def test_a_tamil_translation_after_the_lyric_is_a_meaning(translation):
    record = read(printed([LATIN, SIX["tamil"], translation]))
    assert texts(record, "tamil") == list(SIX["tamil"][1::2])
    assert "\n".join(meaning.text for meaning in record.meanings) == "\n".join(TRANSLATION[1::2])


@pytest.mark.parametrize("title", [(), ("Meaning",)])
def test_a_translation_is_no_variant_even_where_the_lyric_lacks_its_script(title):
    record = read(printed([LATIN, title + TRANSLATION]))
    assert scripts(record) == ["latin"]
    assert TRANSLATION[1] in record.model_dump_json()


def test_a_pronunciation_chart_is_not_lyric():
    record = read(printed([LATIN, ("Tamil", "க2 - kha; க3 - ga", *SIX["tamil"])]))
    assert texts(record, "tamil") == list(SIX["tamil"][1::2])


def test_text_is_stored_in_nfc_with_its_joiners():
    record = read(unicodedata.normalize("NFD", "pallavi\nrakṣa\u00a0 mā\u00adm\u200b"))
    assert texts(record) == ["rakṣa mām"]
    assert texts(read("ಪಲ್ಲವಿ\nಜಗನ್\u200cಮಾತೆ"), "kannada") == ["ಜಗನ್\u200cಮಾತೆ"]


def test_nul_in_a_title_is_cleaned_and_noted():
    record = read(KRITHI.replace("vAtApi gaNapatim", "vAt\0Api"))
    assert (record.title, list(warned(record))) == ("vAtApi", ["characters-removed"])


def assembled(lines, method="PDF_TEXT", **known):
    passage = Passage(Reader("test", "1", method, 0.95, "HIGH"), lines, **known)
    song = assemble(passage, Origin("file:///a", Source(name="a", tier=1), "0", "2024-01-01T00:00:00Z"))
    return song and song.record


def test_ocrs_look_alikes_are_undone():
    record = assembled([Line("पल्लवि:"), Line("गणेशाय नम: ।।"), Line("चरणभ्"), Line("पुरा कुम्भ")], "OCR")
    assert (kinds(record), texts(record, "devanagari")) == (
        ["PALLAVI", "CHARANAM"],
        ["गणेशाय नमः ॥", "पुरा कुम्भ"],
    )


def test_a_footnote_is_placed_by_its_line_and_the_pages_by_the_first_and_last():
    lines = [Line(text, page=42 + at // 4) for at, text in enumerate(LATIN)]
    record = assembled(lines, footnotes=[Footnote("sa\0mbhUta\ud800", lines[5], "sambhava")])
    (reading,) = record.variant_readings
    assert (reading.text, reading.section_order, reading.lemma) == ("sambhUta", 3, "sambhava")
    assert (record.page_range, record.confidence_level) == ("42-43", "HIGH")


def test_much_unplaced_text_lowers_confidence():
    record = assembled([Line(text) for text in (*LATIN, *["This is not the lyric of any song at all."] * 3)])
    assert (record.confidence, record.confidence_level) == (0.55, "LOW")
