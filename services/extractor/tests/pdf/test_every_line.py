"""Each row of each page is in the draft, where checks and marks can see it."""

from collections import Counter

import pymupdf

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.marks import Marking
from grantha_extractor.draft import draft_of
from grantha_extractor.formats.document import Document
from grantha_extractor.formats.pdf.fonts import Fonts
from grantha_extractor.formats.pdf.text_layer import printed_pages
from grantha_extractor.settings import ExtractorSettings
from services.extractor.tests.pdf.helpers import AKHILANDESVARI, VATAPI, as_krithi, with_krithi
from services.extractor.tests.pdf.test_notation_tables import with_table
from services.extractor.tests.reading.helpers import proofreader
from tests.support.books import anthology, krithis
from tests.support.typesetting import Press


def words_lost(data, pages=None):
    """The printed words, with their pages, that the draft lacks."""
    pdf, selection = pymupdf.open(stream=data), Pages.parse(pages)
    draft = draft_of(Document(data, "file:///book", pages=selection), packaged_rules(), ExtractorSettings())
    rows = [
        row for page in printed_pages(list(pdf), Fonts(pdf)) for row in page.rows if row.page in selection
    ]
    printed, drafted = (
        Counter((it.page, word) for it in lines for word in it.text.split()) for lines in (rows, draft.lines)
    )
    return list(printed - drafted)


def test_a_book_of_no_known_layout_keeps_its_contents_running_heads_and_ornaments():
    press = Press().lines("\n".join(f"kīrtana of the south . . . . {n}" for n in range(2, 8)))
    for n, krithi in enumerate([VATAPI, AKHILANDESVARI, VATAPI], 2):
        press.new_page().line("saṅgīta kṛti mālā", 9, y=40).line(str(n), 9, y=760, centred=True)
        with_krithi(press, krithi).ornament()
    assert words_lost(press.pdf()) == words_lost(press.pdf(), "1") == words_lost(press.pdf(), "3") == []


def test_an_anthology_keeps_its_preface_lists_numbered_headings_and_page_numbers():
    assert words_lost(anthology(krithis(9))) == []


def test_a_book_of_notation_keeps_the_tables_that_repeat_its_verse():
    press = with_table(
        with_krithi(Press()).line("pallavi", 12, gap=20), ["vā tā pi ga ṇa", "bha je haṁ vā ra"]
    )
    assert words_lost(press.pdf()) == []


def test_a_mark_on_a_typeset_song_does_not_bring_its_furniture_into_the_lyric():
    reader = proofreader(anthology(krithis(3)))
    header = next(line for line in reader.draft.lines if line.text.startswith("rāgaṁ"))
    marked = reader.proof(
        Marking(marks=[reader.mark(Marking(), header.at, "raga", krithis(1)[0].raga)])
    ).records
    assert [as_krithi(each).sections for each in marked] == [each.sections for each in krithis(3)]
