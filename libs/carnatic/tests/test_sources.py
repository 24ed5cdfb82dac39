import pytest

from grantha_carnatic.documents.pages import Pages
from grantha_carnatic.documents.sources import packaged_rules, source_of

BLOG = "https://guru-guha.blogspot.in/a.html"


@pytest.mark.parametrize(
    ("url", "requested", "canonical", "name", "tier"),
    [
        ("https://www.karnatik.com/c1.shtml", None, None, "karnatik.com", 4),
        ("file:///book.pdf", "guruguha.org", None, "guruguha.org", 1),
        ("file:///book.pdf", None, None, "unknown", 5),
        ("file:///saved.html", "guruguha.org", BLOG, "guru-guha.blogspot.com", 5),
        ("https://lyrics.example/a", None, "https://guruguha.org/a", "lyrics.example", 5),
    ],
)
def test_a_document_gets_no_higher_tier_than_it_can_show(url, requested, canonical, name, tier):
    source = source_of(packaged_rules(), url, requested, canonical)
    assert (source.name, source.tier) == (name, tier)


def test_pages_are_read_as_people_write_them():
    assert [page for page in range(12) if page in Pages.parse("2, 4–5,10-")] == [2, 4, 5, 10, 11]


@pytest.mark.parametrize("text", ["", "0", "5-3", "1,,2", "one", "-4"])
def test_what_is_no_selection_of_pages_is_refused(text):
    with pytest.raises(ValueError, match="such as"):
        Pages.parse(text)


def test_changed_rules_have_another_version_and_equal_ones_the_same():
    rules = packaged_rules()
    assert rules.version == rules.but().version != rules.but(authority=()).version
