"""Scans and PDFs in no layout that a reader knows, on real Tesseract."""

import pymupdf
import pytest
from PIL import Image, ImageOps

from grantha_extractor.formats.progress import listening
from grantha_extractor.formats.scans.scanner import Scanner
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


def test_only_the_pages_asked_for_are_scanned_and_progress_is_told(monkeypatch):
    book, seen, told = pymupdf.open(), [], []
    for _ in range(6):
        book.insert_pdf(scanned(photograph(latin_page())))
    read = Scanner.read
    monkeypatch.setattr(
        Scanner, "read", lambda self, image, number: seen.append(number) or read(self, image, number)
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
