import pymupdf
import pytest

from grantha_extractor.formats.pdf.fonts import Fonts
from grantha_extractor.formats.pdf.text_layer import printed_page
from services.extractor.tests.pdf.helpers import (
    AKHILANDESVARI,
    VATAPI,
    krithis_in,
    records,
    rows,
    with_krithi,
    with_lyric,
)
from services.extractor.tests.reading.helpers import IN_SCRIPTS
from tests.support.books import shaped_page
from tests.support.typesetting import Press


def test_tex_accents_join_their_letters_in_title_header_and_lyric():
    data = with_krithi(Press(), AKHILANDESVARI).pdf()
    assert "akhil¯an.d.e´svari" in "".join(pymupdf.open(stream=data)[0].get_text().split())
    assert krithis_in(data) == [AKHILANDESVARI]


@pytest.mark.parametrize("face", ["roman", "bold", "italic"])
@pytest.mark.parametrize("size", [8, 25])
def test_every_letter_of_the_transliteration_is_read_in_any_type(face, size):
    letters = "ā ī ū ṛ ṝ ḷ ē ō ṁ ṃ ḥ ṅ ñ ṭ ḍ ṇ ś ṣ Śrī Īśa Ṛṣi"
    assert rows(Press().line(letters, size, face).pdf()) == [letters]


def test_a_full_stop_is_no_dot_below_and_the_pallavi_after_it_is_found():
    press = Press().line(VATAPI.title, 17).line("rāgaṁ: haṁsadhvani\ttāḷaṁ: ādi")
    data = with_lyric(press.line("In this song he prays to the son of the Mother.")).pdf()
    assert rows(data)[2].endswith("Mother.")
    assert krithis_in(data) == [VATAPI]


@pytest.mark.parametrize(
    ("glyphs", "word"),
    [
        ("pa l_l imatra va", "पल्लवि"),
        ("imatra halfsa tha ta", "स्थित"),
        ("imatra na ma repha la ematra", "निर्मले"),
        ("ka iimatra imatra ta rephaanusvara", "कीर्तिं"),
        ("sa va aamatra repha nna iimatra", "सर्वाणी"),
        ("a aamatra imatra da", "आदि"),
        ("a aamatra ematra ja sa virama", "ओजस्"),
        ("ra aamatra ss_tt subr1 anusvara", "राष्ट्रं"),
        ("ga umatra ru ga umatra ha visarga dbldanda", "गुरुगुहः॥"),
        ("bha ja ematra avagraha ha anusvara", "भजेऽहं"),
        ("ta aamatra lla two eight", "ताळ२८"),
    ],
)
def test_velthuis_devanagari_is_decoded_from_glyph_names(glyphs, word):
    assert rows(Press().line(f"<{glyphs}>").pdf()) == [word]


def test_merged_files_whose_fonts_share_a_name_are_each_decoded_by_their_own():
    merged = pymupdf.open()
    for word in "वातापि गणपतिं", "निखिल लोक":
        merged.insert_pdf(
            pymupdf.open(stream=Press().line(word, 20).lines(f"रागं: तोडि\nपल्लवि\n{word}").pdf())
        )
    assert [record.title for record in records(merged.tobytes())] == ["वातापि गणपतिं", "निखिल लोक"]


@pytest.mark.parametrize(
    ("drawn", "logical"),
    [
        ("ெசன்ன ேதவி ைகலாச ேகாவிந்த", "சென்ன தேவி கைலாச கோவிந்த"),
        ("िनिखल िस्थत भिक्त", "निखिल स्थित भक्ति"),
        ("േദവി െചല്ല േലാക", "ദേവി ചെല്ല ലോക"),
    ],
)
def test_signs_that_are_drawn_before_their_consonant_are_put_after_it(drawn, logical):
    assert rows(Press(indic_as_drawn=True).line(drawn).pdf()) == [logical]
    assert rows(Press(indic_as_drawn=True).line(logical).pdf()) == [logical]


@pytest.mark.parametrize("script", IN_SCRIPTS)
def test_conjuncts_of_opentype_fonts_are_read_without_ocr(script):
    assert rows(shaped_page("<br>".join(IN_SCRIPTS[script])).tobytes()) == list(IN_SCRIPTS[script])


@pytest.mark.parametrize("script", IN_SCRIPTS)
def test_a_page_that_a_browser_printed_is_read_as_it_was_typed(script, page):
    page.set_content(
        f"<p style='font: 15pt/1.8 Noto Sans {script.title()}, Noto Sans'>" + "<br>".join(IN_SCRIPTS[script])
    )
    assert rows(page.pdf()) == list(IN_SCRIPTS[script])


def test_raised_digits_in_tamil_mark_pronunciation_and_stay():
    assert rows(shaped_page("பா<sup>4</sup>வயாமி").tobytes()) == ["பா⁴வயாமி"]


def test_watermarks_hidden_text_and_double_striking_add_nothing():
    press = with_krithi(Press()).line(VATAPI.title, 17, x=72.3, y=72 + 1.7 * 17 + 20)
    press.raw("q 0.7 0.7 -0.7 0.7 300 0 cm").line("nakalu", 40, y=500).raw("Q")
    press.raw("3 Tr").line("adṛśya pada", 12, y=420)
    assert krithis_in(press.pdf()) == [VATAPI]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_page_that_lies_on_its_side_is_read_upright(rotation):
    turned = pymupdf.open()
    page = turned.new_page(width=792, height=792)
    page.show_pdf_page(page.rect, pymupdf.open(stream=with_krithi(Press()).pdf()), rotate=rotation)
    assert krithis_in(turned.tobytes()) == [VATAPI]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_page_that_is_only_shown_turned_is_read_as_it_was_set(rotation):
    pdf = pymupdf.open(stream=with_krithi(Press()).pdf())
    upright = printed_page(pdf[0], Fonts(pdf))
    pdf[0].set_rotation(rotation)
    assert printed_page(pdf[0], Fonts(pdf)) == upright


def test_a_tamil_ra_that_is_drawn_without_its_tail_is_a_ra():
    assert rows(Press(indic_as_drawn=True).line("காவிாி பொிய அவா்").pdf()) == ["காவிரி பெரிய அவர்"]
