import random
from contextlib import suppress
from importlib.resources import files

import pymupdf
import pytest
from hypothesis import given, settings, strategies as st

from grantha_extractor.formats.document import Unreadable
from services.extractor.tests.pdf.helpers import VATAPI, krithis_in, records, with_krithi
from services.extractor.tests.reading.helpers import read_all
from tests.support.books import anthology, krithis
from tests.support.typesetting import Press

PRESS = with_krithi(Press())


@pytest.fixture(autouse=True)
def _without_tesseract(monkeypatch, tmp_path):
    """Nothing here may need OCR."""
    monkeypatch.setenv("PATH", str(tmp_path))


def test_the_bundled_sample_is_read_from_its_text_layer():
    sample = files("grantha_cli") / "samples" / "guruguha.org" / "two-krithis.pdf"
    assert [record.extraction_method for record in records(sample.read_bytes())] == ["PDF_TEXT"] * 2


def test_a_blank_page_needs_no_ocr():
    assert krithis_in(with_krithi(Press().new_page()).new_page().pdf()) == [VATAPI]


def test_a_pdf_that_needs_a_password_says_so():
    with pytest.raises(Unreadable, match="needs a password"):
        records(PRESS.pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret", owner_pw="own"))


def test_a_pdf_that_is_encrypted_but_opens_without_a_password_is_read():
    assert krithis_in(PRESS.pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="own")) == [VATAPI]


@pytest.mark.parametrize("share", [0.01, 0.5, 0.95])
def test_a_download_that_was_cut_short_is_refused_and_not_read_in_part(share):
    data = anthology(krithis(3))
    with pytest.raises(Unreadable, match="download or save it again"):
        records(data[: int(share * len(data))])


def test_a_whole_pdf_with_a_wrong_index_is_read():
    assert krithis_in(b"\n\n\n" + PRESS.pdf().replace(b"startxref\n", b"startxref\n9")) == [VATAPI]


def test_a_pdf_of_too_many_pages_is_refused_with_the_setting_to_raise():
    with pytest.raises(Unreadable, match=r"3 pages, past the limit of 2 \(GRANTHA_MAX_PAGES\)"):
        records(Press().new_page().new_page().pdf(), max_pages=2)


def test_a_pdf_of_prose_holds_no_composition():
    with pytest.raises(Unreadable, match="no composition"):
        read_all(Press().line("Minutes of the meeting", 17).line("It was held on the first of May.").pdf())


@pytest.mark.parametrize("script", ["latin", "devanagari"])
def test_a_corrupted_pdf_is_read_or_refused_and_never_crashes_the_reader(script):
    data = pymupdf.open(stream=anthology(krithis(1, script), script)).tobytes(expand=255)
    dice = random.Random(3)
    found = 0
    for _ in range(20):
        broken = bytearray(data)
        for at in dice.sample(range(20, len(data)), 12):
            broken[at] = dice.randrange(256)
        with suppress(Unreadable):
            found += len(records(bytes(broken)))
    assert found


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.text("kāṇpaśrīgmu ", max_size=20), st.sampled_from([8, 12, 20])), max_size=6))
def test_no_line_below_a_header_is_lost_without_a_warning(lines):
    press = with_krithi(Press())
    words = [f"zy{'x' * at}z" for at in range(len(lines))]
    for word, (text, size) in zip(words, lines, strict=True):
        press.line(f"{word} {text}", size)
    kept = "".join(record.model_dump_json() for record in records(press.pdf()))
    assert [word for word in ["trikoṇa", *words] if word not in kept] == []
