"""Scans and PDFs in no layout that a reader knows, on real Tesseract."""

import pymupdf
import pytest
from PIL import Image, ImageOps

from grantha_extractor.formats.progress import listening
from grantha_extractor.formats.scans import queue, scanner, slips, tesseract
from services.extractor.tests.pdf.helpers import AKHILANDESVARI, VATAPI, krithis_in, records
from services.extractor.tests.pdf.test_ocr import WHOLE, latin_page, scanned
from services.extractor.tests.reading.helpers import IN_SCRIPTS, kinds, texts
from tests.support.books import anthology, krithis, photograph, saved, shaped_page

TAMIL = [
    "பல்லவி",
    "அலைபாயுதே கண்ணா என் மனம் மிக அலைபாயுதே",
    "உன் ஆனந்த மோகன வேணுகானமதில்",
    "அனுபல்லவி",
    "நிலை பெயராது சிலை போலவே நின்று",
    "நேரமாவதறியாமலே மிக விநோதமான முரளீதரா",
]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_scan_is_read_upright(degrees):
    (record,) = records(saved(photograph(latin_page()).rotate(degrees, expand=True), "PNG"))
    assert (kinds(record), record.tala) == (WHOLE, "adi")


def test_two_columns_are_read_one_after_the_other():
    sheet = Image.new("L", (2000, 1500), 255)
    for left, krithi in ((0, VATAPI), (1000, AKHILANDESVARI)):
        image = photograph(latin_page(krithi))
        sheet.paste(image.crop(image.point(lambda shade: shade < 128).getbbox()), (left + 120, 200))
    assert [(each.ragas[0].name[:3], kinds(each)) for each in records(saved(sheet, "PNG"))] == [
        ("ham", WHOLE),
        ("juj", WHOLE),
    ]


def test_an_english_header_is_read_above_a_lyric_in_another_script():
    lines = ["Raga: Hamsadhvani", "Tala: Adi", *IN_SCRIPTS["kannada"]]
    (record,) = records(saved(photograph(shaped_page("<br>".join(lines), 18)[0]), "PNG"))
    assert (record.ragas[0].name, record.tala, len(texts(record, "kannada"))) == ("Hamsadhvani", "Adi", 3)


def test_a_short_english_header_is_read_between_lines_of_devanagari():
    lines = ["वातापि गणपतिं", "Raga: Hamsadhvani", "Tala: Adi", *IN_SCRIPTS["devanagari"]]
    (record,) = records(saved(photograph(shaped_page("<br>".join(lines), 14)[0]), "PNG"))
    assert (record.ragas[0].name, record.tala, kinds(record)) == ("Hamsadhvani", "Adi", WHOLE)


def test_the_language_and_the_way_up_are_chosen_once_and_each_page_is_read_once(monkeypatch):
    page, calls = photograph(shaped_page("<br>".join(TAMIL), 16)[0]).rotate(180), []

    def recognise(image, language, **options):
        calls.append((language, image.size == page.size))
        return tesseract.recognise(image, language, **options)

    monkeypatch.setattr(scanner, "recognise", recognise)
    assert kinds(records(saved(page, "TIFF", page, page))[0])[:2] == WHOLE[:2]
    assert (calls.count(("tam", True)), calls.count(("san", False)), calls.count(("san", True))) == (3, 2, 0)


def test_a_later_page_may_be_in_another_script_and_upside_down():
    tamil = photograph(shaped_page("<br>".join(TAMIL), 16)[0]).rotate(180)
    page, setting = scanner.scan(tamil, 2, scanner.ScanSetting("eng"))
    assert (setting.language, setting.is_flipped, page.rows[0].text) == ("tam", True, TAMIL[0])


@pytest.mark.parametrize(
    ("seen", "swaras"),
    [
        ("Ip, dpm |grge,mi[grgs,t.,s gm]", "| p, dpm | grg,m | grgs,,s gm |"),
        ("3. *SDSN NDD.M, IM,PMMR", "SDSN NDDM, | M,PMMR"),
        ("giri, nidhi, siddhi, priti", None),
        ("Aro: S R2 G3 M1 P D2 N3 S", None),
        ("sri rama, sri rama, sri rama, rama", None),
    ],
)
def test_a_garbled_row_of_swaras_is_known_for_one(seen, swaras):
    assert slips.as_swaras(seen) == swaras


def test_a_lyric_in_a_legacy_font_is_read_from_the_print():
    pdf = pymupdf.open()
    page = pdf.new_page(width=612, height=792)
    page.insert_image(
        page.rect, stream=saved(photograph(shaped_page("<br>".join(IN_SCRIPTS["devanagari"]), 18)[0]), "PNG")
    )
    codes = "Raga: Hamsadhvani\npallavi\negk x.kifra eulk Lejkfe\nanupallavi\nifrr ikou lhrk jke"
    page.insert_text((72, 90), codes, render_mode=3)
    (record,) = records(pdf.tobytes())
    assert (record.extraction_method, record.lyric_variants[0].script) == ("OCR", "devanagari")


def test_only_the_pages_asked_for_are_scanned_and_progress_is_told(monkeypatch):
    book, seen, told = pymupdf.open(), [], []
    for _ in range(6):
        book.insert_pdf(scanned(photograph(latin_page())))
    monkeypatch.setattr(
        queue, "scan", lambda image, n, known: seen.append(n) or scanner.scan(image, n, known)
    )
    with listening(lambda *progress: told.append(progress)):
        assert [each.page_range for each in records(book.tobytes(), "3-4")] == ["3", "4"]
    assert (sorted(seen), told) == ([3, 4], [(1, 2), (2, 2)])


def test_a_glyph_that_the_text_layer_loses_is_read_from_the_print():
    pdf = shaped_page("<br>".join(TAMIL), 13)
    pdf.subset_fonts()
    for xref, *_ in pdf[0].get_fonts():
        unicode_map = int(pdf.xref_get_key(xref, "ToUnicode")[1].split()[0])
        pdf.update_stream(unicode_map, pdf.xref_stream(unicode_map).replace(b"<0bae>", b"<0041>"))
    assert "ம" not in pdf[0].get_text()
    (record,) = records(pdf.tobytes())
    assert record.confidence_level != "HIGH"
    assert texts(record, "tamil")[0].splitlines()[0] == TAMIL[1]


def test_a_typeset_anthology_is_known_without_its_sources_name():
    book = anthology(krithis(30))
    assert krithis_in(book) == krithis_in(book, source="guruguha.org") == krithis(30)


def test_light_print_on_a_dark_page_is_read():
    (record,) = records(saved(ImageOps.invert(photograph(latin_page())), "PNG"))
    assert (kinds(record), record.tala) == (WHOLE, "adi")


def test_a_scan_of_a_typeset_anthology_is_known_without_its_sources_name():
    book = anthology(krithis(2))
    page = pymupdf.open(stream=book)[records(book)[0].first_page - 1]
    scan = saved(photograph(page), "PNG")
    (unnamed,), (named,) = records(scan), records(scan, source="guruguha.org")
    assert (unnamed.reader_version, unnamed.lyric_variants) == (named.reader_version, named.lyric_variants)
