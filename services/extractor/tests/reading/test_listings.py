from grantha_contracts.events.fetching import Listing
from grantha_extractor.listings import contradictions, with_listings
from services.extractor.tests.reading.helpers import KRITHI, LYRIC, read


def test_a_row_fills_what_the_page_leaves_out_and_says_so():
    (record,) = with_listings([read(LYRIC)], [Listing(by="manifest", title="vAtApi", raga="Hamsadhvani")])
    assert (record.title, record.ragas[0].name) == ("vAtApi", "Hamsadhvani")
    assert record.inferred == {"title": "manifest", "ragas": "manifest", "language": "lyric"}


def test_a_row_that_contradicts_the_page_is_flagged_and_the_page_stands():
    (record,) = with_listings([read(KRITHI)], [Listing(by="index", title="Vaataapi", raga="Todi")])
    assert record.ragas[0].name == "Hamsadhvani"
    assert contradictions([record]) == ("The index gives the raga Todi, but the document gives Hamsadhvani",)


def test_another_spelling_is_no_contradiction():
    listing = Listing(by="index", title="Vaathaapi Ganapathim Bhaje", raga="hamsadhwani")
    assert contradictions(with_listings([read(KRITHI)], [listing])) == ()
