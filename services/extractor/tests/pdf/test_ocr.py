"""On real Tesseract."""

import pymupdf
import pytest
from rapidfuzz.distance import Levenshtein

from grantha_carnatic.text.scripts import script_of
from grantha_extractor.formats.document import Unreadable
from grantha_extractor.formats.scans import scanner, tesseract
from services.extractor.tests.pdf.helpers import AKHILANDESVARI, records, with_krithi
from services.extractor.tests.reading.helpers import IN_SCRIPTS, kinds, texts
from tests.support.books import photograph, poor_scan, saved, shaped_page
from tests.support.typesetting import Press

WHOLE = ["PALLAVI", "ANUPALLAVI", "CHARANAM"]


def latin_page(*krithi):
    return pymupdf.open(stream=with_krithi(Press(), *krithi, size=15).pdf())[0]


def scanned(image):
    pdf = pymupdf.open()
    page = pdf.new_page(width=612, height=792)
    page.insert_image(page.rect, stream=saved(image, "PNG"))
    return pdf


@pytest.mark.parametrize("script", IN_SCRIPTS)
def test_the_script_of_an_image_is_detected_and_its_sections_are_read(script):
    lines = IN_SCRIPTS[script]
    (record,) = records(saved(photograph(shaped_page("<br>".join(lines), 18)[0]), "PNG"))
    assert (record.extraction_method, kinds(record)) == ("OCR", WHOLE)
    assert record.confidence_level != "HIGH"
    assert Levenshtein.normalized_distance(" ".join(texts(record, script)), " ".join(lines[1::2])) < 0.25


def test_a_skewed_and_noisy_jpeg_gives_its_header_and_sections():
    (record,) = records(saved(poor_scan(latin_page(), seed=1), "JPEG", quality=75))
    assert (kinds(record), record.tala) == (WHOLE, "adi")


def test_each_frame_of_a_tiff_is_a_page_and_only_those_asked_for_are_read():
    tiff = saved(photograph(latin_page()), "TIFF", photograph(latin_page(AKHILANDESVARI)))
    assert [(record.page_range, record.ragas[0].name) for record in records(tiff, "2")] == [
        ("2", "jujavanti")
    ]


def test_only_the_pages_without_a_text_layer_go_to_ocr():
    pdf = latin_page().parent
    pdf.insert_pdf(scanned(photograph(latin_page(AKHILANDESVARI))))
    assert [(each.extraction_method, kinds(each)) for each in records(pdf.tobytes())] == [
        ("PDF_TEXT", WHOLE),
        ("OCR", WHOLE),
    ]


def test_a_font_with_no_unicode_map_is_read_by_ocr_and_never_as_gibberish():
    pdf = shaped_page("<br>".join(IN_SCRIPTS["devanagari"]), 18)
    pdf.subset_fonts()
    for xref, *_ in pdf[0].get_fonts():
        pdf.xref_set_key(xref, "ToUnicode", "null")
    (record,) = records(pdf.tobytes())
    assert (record.extraction_method, kinds(record)) == ("OCR", WHOLE)
    assert "गणपति" in texts(record, "devanagari")[0]


def test_an_image_past_the_limit_or_cut_short_is_refused_with_the_cause():
    png = saved(photograph(latin_page()), "PNG")
    with pytest.raises(Unreadable, match="GRANTHA_MAX_PIXELS"):
        records(png, max_pixels=1000)
    with pytest.raises(Unreadable, match="cut short"):
        records(png[:3000])


def test_a_missing_language_is_named(monkeypatch):
    monkeypatch.setattr(tesseract, "installed", lambda: {"eng"})
    with pytest.raises(Unreadable, match="tel"):
        records(saved(photograph(shaped_page("<br>".join(IN_SCRIPTS["telugu"]), 18)[0]), "PNG"))


def test_the_setting_is_chosen_once_and_again_for_a_page_in_another_script_or_upside_down(asked):
    latin = photograph(latin_page())
    telugu = photograph(shaped_page("<br>".join(IN_SCRIPTS["telugu"]), 18)[0])
    _, setting = scanner.scan(latin, 1, None)
    assert set(asked) <= {"eng", "san"}
    asked.clear()
    assert (scanner.scan(latin, 2, setting)[1], asked) == (setting, ["eng"])
    assert scanner.scan(telugu, 3, setting)[1][:2] == ("tel", False)
    assert scanner.scan(latin.rotate(180), 4, setting)[1][:2] == ("eng", True)


@pytest.fixture
def asked(monkeypatch):
    """The language of each call of Tesseract."""
    languages = []
    monkeypatch.setattr(
        scanner, "recognise", lambda *it, **how: languages.append(it[1]) or tesseract.recognise(*it, **how)
    )
    return languages


@pytest.mark.parametrize(
    ("script", "language", "untried"), [("devanagari", "san", "tam"), ("kannada", "kan", "mal")]
)
def test_the_trials_for_a_second_language_end_at_the_one_that_reads_it(asked, script, language, untried):
    english = ["This song is in praise of the lord of the hill, and is sung at night"] * 9
    lyric = [f"{line} {line}" for line in IN_SCRIPTS[script][1::2]]
    page, setting = scanner.scan(photograph(shaped_page("<br>".join(english + lyric), 13)[0]), 1, None)
    assert setting == ("eng", False, language)
    assert {script_of(row.text) for row in page.rows} == {"latin", script}
    assert untried not in asked


def test_a_page_of_only_spaces_and_a_rule_is_not_sent_to_ocr(asked):
    pdf = latin_page().parent
    last = pdf.new_page()
    last.insert_text((72, 72), "  ")
    last.draw_rect((72, 80, 520, 81), color=None, fill=0)
    assert [kinds(each) for each in records(pdf.tobytes())] == [WHOLE]
    assert asked == []
