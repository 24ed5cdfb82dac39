import pytest

from grantha_extractor.formats.document import Unreadable
from services.extractor.tests.pdf.helpers import (
    AKHILANDESVARI,
    VATAPI,
    as_krithi,
    krithis_in,
    records,
    with_krithi,
    with_lyric,
)
from services.extractor.tests.reading.helpers import warned
from tests.support.books import anthology, krithis
from tests.support.typesetting import Press

BOTH = [VATAPI, AKHILANDESVARI]
ENTRIES = krithis(9)


@pytest.fixture(scope="module")
def book():
    """Its compositions start on pages 4 to 10, 12 and 13."""
    return anthology(ENTRIES)


@pytest.mark.parametrize("script", ["latin", "devanagari"])
def test_an_anthology_gives_its_compositions_and_nothing_of_preface_contents_index_or_ornaments(script):
    entries = krithis(60, script)
    found = records(anthology(entries, script), source="guruguha.org")
    assert [as_krithi(record) for record in found] == entries == krithis_in(anthology(entries, script))
    assert {(r.extraction_method, r.confidence_level, r.warnings) for r in found} == {
        ("PDF_TEXT", "HIGH", ())
    }


def test_a_composition_that_spans_pages_has_their_range(book):
    assert [record.page_range for record in records(book)] == [*"456789", "10-11", "12", "13"]


@pytest.mark.parametrize(("size", "face"), [(17, "roman"), (17, "bold"), (12, "bold"), (12, "roman")])
def test_compositions_that_share_a_page_are_parted_whatever_the_type_of_their_titles(size, face):
    press = Press()
    for krithi in BOTH:
        with_krithi(press, krithi, title_size=size, title_face=face)
    assert [(as_krithi(record), record.page_range) for record in records(press.pdf())] == [
        (krithi, "1") for krithi in BOTH
    ]


def test_two_columns_are_read_one_after_the_other():
    press = with_krithi(Press())
    press.y = 72
    assert krithis_in(with_krithi(press, AKHILANDESVARI, x=330).pdf()) == BOTH


@pytest.mark.parametrize("size", [17, 12])
def test_a_title_at_the_foot_of_a_page_keeps_the_composition_on_the_next(size):
    press = with_krithi(Press()).line(AKHILANDESVARI.title, size, "bold", y=680).new_page()
    with_lyric(press.line("rāgaṁ: jujāvanti\ttāḷaṁ: ādi", 12), AKHILANDESVARI)
    assert [(as_krithi(record), record.page_range) for record in records(press.pdf())] == [
        (VATAPI, "1"),
        (AKHILANDESVARI, "1-2"),
    ]


def test_running_heads_and_page_numbers_are_no_lyric():
    press = Press()
    for number in range(3):
        press.new_page().line("saṅgīta kṛti mālā", 9, y=40).line(f"Page {number + 1} of 3", 9, y=760)
        if number == 0:
            press.line(VATAPI.title, 17).line("rāgaṁ: haṁsadhvani\ttāḷaṁ: ādi")
        press.line(["pallavi", "anupallavi", "caraṇam"][number]).lines([*VATAPI.sections.values()][number])
    (record,) = records(press.pdf())
    assert (as_krithi(record), record.page_range, record.warnings) == (VATAPI, "2-4", ())


def test_footnotes_become_readings_of_the_word_and_section_that_call_them():
    marked = AKHILANDESVARI.sections | {"CHARANAM": "lambodara guruguha pūjite\nvaraśailarājanute^1 śārade"}
    press = with_krithi(Press(), AKHILANDESVARI._replace(sections=marked))
    (record,) = records(press.line("^1 varaśailarājasute", 9, y=720).line("17", y=765, centred=True).pdf())
    assert as_krithi(record) == AKHILANDESVARI
    assert [(each.text, each.lemma, each.section_order) for each in record.variant_readings] == [
        ("varaśailarājasute", "varaśailarājanute", 3)
    ]


def test_a_stray_word_before_the_raga_is_reported_and_costs_no_confidence():
    header = Press().line(VATAPI.title, 17).line("num rāgaṁ: haṁsadhvani\ttāḷaṁ: ādi")
    (record,), (clean,) = records(with_lyric(header).pdf()), records(with_krithi(Press()).pdf())
    assert (as_krithi(record), warned(record)) == (VATAPI, {"unplaced-header": "num"})
    assert record.confidence == clean.confidence


def test_what_follows_the_closing_ornament_is_reported_and_is_no_lyric():
    press = with_krithi(Press().line(f"1\t{VATAPI.title}", 17))
    (record,) = records(press.ornament().line("śubham astu").pdf())
    assert (as_krithi(record), warned(record)) == (VATAPI, {"afterword": "śubham astu"})


def test_wrapped_links_and_remarks_in_a_header_are_no_lyric():
    press = Press().line(VATAPI.title, 17).lines("Ragam: haṁsadhvani\nTalam: ādi")
    press.lines("Class: https://example.org/watch?v=\n8CErPxegJs")
    press.lines(
        "[Note – this is not the raga in which it is found in all the books. I learnt it in\nHamsadhvani]"
    )
    assert krithis_in(with_lyric(press).pdf()) == [VATAPI]


@pytest.mark.parametrize(
    ("pages", "chosen"),
    [("5", [1]), ("1-5", [0, 1]), ("10", [6]), ("11-12", [7]), ("4,9-", [0, 5, 6, 7, 8]), ("13-999", [8])],
)
def test_a_selection_gives_the_compositions_that_start_in_it_each_to_its_end(book, pages, chosen):
    assert krithis_in(book, pages) == [ENTRIES[at] for at in chosen]


def test_a_selection_of_front_matter_or_of_a_composition_s_tail_gives_none(book):
    assert records(book, "1-3") == records(book, "11") == []


def test_a_selection_past_the_end_says_where_the_book_ends(book):
    with pytest.raises(Unreadable, match="ends at page 14"):
        records(book, "20-30")
